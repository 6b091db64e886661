"""A visitor's named groups of people, kept in their browser."""

import json
import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple

import streamlit as st

from contextmem.core.errors import InputError
from contextmem.tables.batches import Member
from contextmem.ui import link
from contextmem.ui.browser_store import store

FORMAT = 1
MAX_NAME = 60


class _Saved(NamedTuple):
    key: str
    added: int
    group: str
    member: Any


@dataclass(frozen=True)
class Groups(Generic[Member]):
    """One model's. Each member is saved as JSON: format, added, group, name and its data."""

    kind: str
    as_data: Callable[[Member], dict[str, Any]]
    from_data: Callable[[dict[str, Any], str, str], Member]  # The data, the name and the group.

    def all(self) -> dict[str, dict[str, Member]]:
        groups: dict[str, dict[str, Member]] = {}
        for saved in self._saved():
            groups.setdefault(saved.group, {})[saved.member.name] = saved.member
        return groups

    def save(self, group: str, members: Mapping[str, Member], only: bool = False) -> None:
        """Add these, or replace those of the same name. With `only`, remove the others."""
        had = {saved.member.name: saved for saved in self._saved() if saved.group == group}
        left_out = [saved.key for name, saved in had.items() if only and name not in members]
        texts: dict[str, str | None] = dict.fromkeys(left_out)
        for place, (name, member) in enumerate(members.items()):
            new = _Saved(f"{self.kind}/{secrets.token_hex(8)}", time.time_ns() + place, group, None)
            saved = had.get(name, new)
            if saved.member is not member:
                texts[saved.key] = self._text(saved._replace(member=member), name)
        store().change(texts)

    def remove(self, group: str, name: str | None = None) -> None:
        store().change(
            {
                saved.key: None
                for saved in self._saved()
                if saved.group == group and name in (None, saved.member.name)
            }
        )

    def rename(self, group: str, name: str | None, new_name: str) -> None:
        """Rename one member, or with no `name` the group."""
        new_name = checked_name(new_name)
        if new_name in (self.all() if name is None else self.all()[group]):
            raise InputError(f"The name {new_name} is taken.")
        theirs = [saved for saved in self._saved() if saved.group == group]
        if name is None:
            store().change(
                {
                    each.key: self._text(each._replace(group=new_name), each.member.name)
                    for each in theirs
                }
            )
        else:
            store().change(
                {
                    each.key: self._text(each, new_name)
                    for each in theirs
                    if each.member.name == name
                }
            )

    def _text(self, saved: _Saved, name: str) -> str:
        about = {"format": FORMAT, "added": saved.added, "group": saved.group, "name": name}
        return json.dumps(about | {"data": self.as_data(saved.member)}, separators=(",", ":"))

    def _saved(self) -> list[_Saved]:
        earlier = st.session_state.get(f"read_{self.kind}", {})
        read = {
            revision: earlier[revision] if revision in earlier else self._read(key, text or "")
            for key, (revision, text) in store().items(f"{self.kind}/").items()
        }
        st.session_state[f"read_{self.kind}"] = read
        return sorted(filter(None, read.values()), key=lambda saved: saved.added)

    def _read(self, key: str, text: str) -> _Saved | None:
        try:
            record = json.loads(text)
            if record["format"] == FORMAT:
                member = self.from_data(record["data"], str(record["name"]), str(record["group"]))
                return _Saved(key, int(record["added"]), str(record["group"]), member)
        except (KeyError, TypeError, ValueError):
            pass
        link.notify(
            "Some data in this browser is damaged, or from a later version, and is left out."
        )
        return None


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 1 <= len(name) <= MAX_NAME:
        raise InputError(f"A name needs 1 to {MAX_NAME} characters.")
    return name
