"""A visitor's named groups of people, kept in their browser."""

import json
import secrets
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple

import streamlit as st

from contextmem.core.errors import InputError
from contextmem.tables.people import Member, numbered_name
from contextmem.ui import link
from contextmem.ui.browser_store import Item, store, wait_for_texts

FORMAT = 1
MAX_NAME = 60
DAMAGED = "Some data in this browser is damaged, or from a later version, and is left out."


class Saved(NamedTuple):
    """One person in the store."""

    key: str
    added: int
    group: str
    name: str
    source: str  # The group and name that they were first saved under, as GROUP/NAME.
    is_simulated: bool = False
    size: int = 0
    member: Any = None  # Only once a page has asked the browser for their data.


class _Reading(NamedTuple):
    """The store as it was last read, so that nobody is parsed twice."""

    people: dict[tuple[str, str, bool], Saved | None]  # By key, revision and wholeness.
    groups: dict[str, dict[str, Saved]]


@dataclass(frozen=True)
class Groups(Generic[Member]):
    """One model's. Each person is JSON: format, added, group, name, source and, last, data."""

    kind: str
    as_data: Callable[[Member], dict[str, Any]]
    from_data: Callable[[dict[str, Any], str, str], Member]  # The data, the name and the group.
    link_names: Callable[[Saved], dict[str, str]]  # The settings that would choose this person.

    def listed(self) -> dict[str, dict[str, Saved]]:
        """Who is in each group, without waiting for anyone's data."""
        return self._reading().groups

    def everyone(self) -> list[Saved]:
        return [saved for people in self.listed().values() for saved in people.values()]

    def damaged(self) -> list[str]:
        return [key for (key, *_), saved in self._reading().people.items() if not saved]

    def members(self, group: str, name: str | None = None) -> dict[str, Member]:
        """The group, or one of it. The page waits here for the browser to send them."""
        chosen = self._chosen(group, name)
        wait_for_texts([saved.key for saved in chosen])
        return {saved.name: saved.member for saved in chosen}

    def save(self, groups: Mapping[str, Mapping[str, Member]]) -> list[str]:
        """Add these, or replace those of the same name. Returns the keys of those that it wrote."""
        texts: dict[str, str | None] = {}
        for group, members in groups.items():
            had = self.listed().get(group, {})
            for name, member in members.items():
                key = f"{self.kind}/{secrets.token_hex(8)}"
                added = time.time_ns() + len(texts)
                saved = had.get(name) or Saved(key, added, group, name, f"{group}/{name}")
                is_stored = name in had and store().state_of([saved.key]) == "saved"
                if not (is_stored and saved.member is member):
                    text = self._text(saved._replace(member=member))
                    if not (is_stored and text == store().get(saved.key)):
                        texts[saved.key] = text
        store().change(texts)
        return list(texts)

    def remove(self, group: str, name: str | None = None) -> None:
        erase(saved.key for saved in self._chosen(group, name))

    def rename(self, group: str, name: str | None, new_name: str) -> None:
        """Rename one member, or with no `name` the group. It may wait, as `members` does."""
        new_name = checked_name(new_name)
        if new_name in (self.listed() if name is None else self.listed()[group]):
            raise InputError(f"The name {new_name} is taken.")
        self.members(group, name)
        renamed = [
            saved._replace(group=new_name) if name is None else saved._replace(name=new_name)
            for saved in self._chosen(group, name)
        ]
        store().change({saved.key: self._text(saved) for saved in renamed})

    def _chosen(self, group: str, name: str | None) -> list[Saved]:
        people = self.listed().get(group, {}).values()
        return [saved for saved in people if name in (None, saved.name)]

    def _text(self, saved: Saved) -> str:
        about = {field: getattr(saved, field) for field in ("added", "group", "name", "source")}
        record = {"format": FORMAT, **about, "data": self.as_data(saved.member)}
        return json.dumps(record, separators=(",", ":"))

    def _reading(self) -> _Reading:
        earlier = st.session_state.get(f"read_{self.kind}", _Reading({}, {}))
        items = {
            (key, item.revision, item.is_whole): item
            for key, item in store().items(f"{self.kind}/").items()
        }
        if items.keys() == earlier.people.keys():
            return earlier
        people = {
            which: earlier.people[which] if which in earlier.people else self._read(which[0], item)
            for which, item in items.items()
        }
        reading = _Reading(people, _by_group(filter(None, people.values())))
        st.session_state[f"read_{self.kind}"] = reading
        self._follow_renamings(earlier, reading)
        if any(not saved and which not in earlier.people for which, saved in people.items()):
            link.notify(DAMAGED)
        return reading

    def _follow_renamings(self, earlier: _Reading, now: _Reading) -> None:
        """Whoever is chosen stays chosen, even if another tab renamed them."""
        settings = link.settings()
        chosen = dict(settings)
        before = {each.key: each for people in earlier.groups.values() for each in people.values()}
        for saved in (each for people in now.groups.values() for each in people.values()):
            was = before.get(saved.key, saved)
            if (was.group, was.name) != (saved.group, saved.name):
                old, new = (
                    self.link_names(each) | {f"adding_{self.kind}": each.group}
                    for each in (was, saved)
                )
                settings.update({key: new[key] for key in old if chosen.get(key) == old[key]})

    def _read(self, key: str, item: Item) -> Saved | None:
        try:
            record = json.loads(item.text or "")
            if record["format"] != FORMAT:
                return None
            group = str(record["group"])
            name = str(record["name"])
            return Saved(
                key,
                int(record["added"]),
                group,
                name,
                str(record.get("source", f"{group}/{name}")),
                bool(record["data"].get("simulated")),
                item.size,
                self.from_data(record["data"], name, group) if item.is_whole else None,
            )
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
            return None


def _by_group(people: Iterable[Saved]) -> dict[str, dict[str, Saved]]:
    groups: dict[str, dict[str, Saved]] = {}
    for saved in sorted(people, key=lambda saved: (saved.added, saved.key)):
        group = groups.setdefault(saved.group, {})
        if saved.name in group:  # Two tabs added this name at once.
            name = numbered_name(saved.name, group)
            saved = saved._replace(
                name=name, member=saved.member and replace(saved.member, name=name)
            )
        group[saved.name] = saved
    return groups


def erase(keys: Iterable[str]) -> None:
    store().change(dict.fromkeys(keys))


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 1 <= len(name) <= MAX_NAME:
        raise InputError(f"A name needs 1 to {MAX_NAME} characters.")
    return name
