"""The subjects a visitor can see: the server's, and their own, which nobody else can."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st
from cachetools import LRUCache, cached

from contextmem.core.errors import InputError
from contextmem.core.paths import SAMPLE_DATA
from contextmem.core.wording import some_of
from contextmem.spatial.data import published, saving
from contextmem.spatial.data.defaults import DATA_VARIABLE, named_layout
from contextmem.spatial.data.demonstrations import demonstration_subjects
from contextmem.spatial.data.game import saved_game
from contextmem.spatial.data.loading import read_files
from contextmem.spatial.data.subject import Subject, describe, label_of, what_is_missing
from contextmem.tables.files import files_at
from contextmem.tables.people import numbered_name, oddities
from contextmem.ui import link
from contextmem.ui.browser_store import store, wait_until_open
from contextmem.ui.computing import compute
from contextmem.ui.controls import Choice
from contextmem.ui.groups import Groups, Saved
from contextmem.ui.reruns import slow_button
from contextmem.ui.text import note


def _link_names(saved: Saved) -> dict[str, str]:
    names = dict.fromkeys(("subject", "subject_b", "fitted"), key_in(saved.group, saved.name))
    return names | {"versus": f"group/{saved.group}"}


GROUPS = Groups("dots", saving.as_data, saving.from_data, _link_names)
GAME_KEY = "contextmem-game"  # A class's game has its code after this.
OWN_GAME = "Your game"


@cached(LRUCache(4), condition=threading.Condition())  # The launch and a first visitor both ask.
def _served(path: str | None, fetched: tuple[Path, ...]) -> tuple[dict[str, Subject], str]:
    """Subjects with the default source first, and any trouble in reading them."""
    subjects: dict[str, Subject] = {}
    trouble = ""
    sources: list[str | Sequence[Path] | None] = [
        path,
        fetched,
        [SAMPLE_DATA],
        *([each] for each in sorted(SAMPLE_DATA.glob("*/*.csv"))),
    ]
    for source in filter(None, sources):
        try:
            loaded = read_files(files_at(source), named_layout() if source == path else None)
        except InputError as error:
            trouble = f"{DATA_VARIABLE} could not be loaded: {error.for_command()}"
            continue
        have = {(each.origin, each.space) for each in subjects.values() if each.origin != "own"}
        for subject in loaded.members().values():
            if (subject.origin, subject.space) not in have:
                name = numbered_name(subject.name, subjects)
                subjects[name] = replace(subject, name=name)
    return subjects, trouble


def _served_now() -> tuple[dict[str, Subject], str]:
    return _served(os.environ.get(DATA_VARIABLE), tuple(published.fetched()))


def opening_group() -> list[Subject]:
    """The group that a new visitor sees."""
    first, *others = _served_now()[0].values()
    return [first, *(each for each in others if group_key(each) == group_key(first))]


def opening_subject(group: Sequence[Subject]) -> Subject:
    """The paper's figures are of subject 4."""
    return next((each for each in group if (each.origin, each.name) == ("real", "4")), group[0])


def served() -> dict[str, Subject]:
    if "served" not in st.session_state:
        subjects, trouble = _served_now()
        st.session_state["served"] = subjects
        if trouble:
            link.notify(trouble)
    return st.session_state["served"]


def key_of(subject: Subject) -> str:
    """What a link calls this subject."""
    return key_in(subject.group, subject.name)


def key_in(group: str, name: str) -> str:
    return f"{group}/{name}" if group not in ("", OWN_GAME) else name


def _own_games() -> Iterator[Subject]:
    """They are apart from every uploaded group."""
    for item in store().items(GAME_KEY).values():
        with suppress(InputError):  # Play says that it is damaged.
            yield from (replace(each, group=OWN_GAME) for each in saved_game(item.text).subjects)


def _offered(demonstrations: bool) -> dict[str, Subject | Saved]:
    """Uploads are only listed: their data stays in the browser until they are chosen."""
    own: list[Subject | Saved] = [*_own_games(), *GROUPS.everyone()]
    by_key = {key_in(each.group, each.name): each for each in own}
    return {**(demonstration_subjects() if demonstrations else {}), **served(), **by_key}


def subject_called(key: str) -> Subject:
    found = _offered(demonstrations=True)[key]
    return (
        GROUPS.members(found.group, found.name)[found.name] if isinstance(found, Saved) else found
    )


def subject_choice(demonstrations: bool = False, key: str = "subject") -> Choice:
    subjects = _offered(demonstrations)
    if key not in link.settings() and st.query_params.get(key, "") not in ("", *subjects):
        wait_until_open()
    if "/" in (chosen := link.settings().get(key, "")) and chosen not in subjects:
        link.notify(f"{chosen} is no longer in this browser, so another subject is shown.")
    start = opening_subject(group_called(group_key(next(iter(served().values()))))).name
    labels = {name: _in_the_menu(subject) for name, subject in subjects.items()}
    gone = "that data is not in this browser. Add it on Data or Play"
    return Choice(key, "Subject", start, None, labels, unknown=gone)


def _in_the_menu(who: Subject | Saved) -> str:
    label = label_of(who.name, who.is_simulated) if isinstance(who, Saved) else who.label
    return f"{label} · {who.group}" if who.group else label


def choose_subject(demonstrations: bool = False) -> Subject:
    return subject_called(subject_choice(demonstrations).show())


def select(subject: Subject) -> None:
    link.settings()["subject"] = key_of(subject)


def group_of(subject: Subject) -> list[Subject]:
    """Their group or, for the server's subjects, everyone of the same origin and space."""
    if subject.group or subject.title:
        saved = GROUPS.listed().get(subject.group, {}).get(subject.name)
        is_upload = saved and saved.member is subject
        return list(GROUPS.members(subject.group).values()) if is_upload else [subject]
    return group_called(group_key(subject))


def group_key(subject: Subject) -> str:
    """What a link calls this subject's group."""
    return f"group/{subject.group}" if subject.group else f"{subject.origin}-{subject.space.name}"


def group_called(key: str) -> list[Subject]:
    if key.startswith("group/"):
        return list(GROUPS.members(key.removeprefix("group/")).values())
    return [subject for subject in served().values() if group_key(subject) == key]


def group_labels() -> dict[str, str]:
    """Of every group of several people, by key."""
    keys = dict.fromkeys(map(group_key, served().values()))
    labels = {key: describe(group) for key in keys if len(group := group_called(key)) > 1}
    for name, people in GROUPS.listed().items():
        is_simulated = all(each.is_simulated for each in people.values())
        labels[f"group/{name}"] = name + " (simulated)" * is_simulated
    return labels


def introduce_group(group: Sequence[Subject]) -> None:
    """Every analysis of a group starts by saying who is in it."""
    names = [subject.name for subject in group]
    note(f"Computed from {describe(group)}: {some_of(names, 12)}. {what_is_missing(group)}")
    if len(names) > 12:
        st.expander("Everyone in the group").text(", ".join(names))
    note(" ".join(oddities(dict(zip(names, group, strict=True)))))


def offer_real_data(always: bool = False) -> None:
    """A button that fetches the real subjects if need be, and switches to them."""
    have = any(subject.origin == "real" for subject in served().values())
    if have and not always:
        return

    def use_them() -> None:
        if not have:
            compute(partial(_fetch), "Downloading")
            del st.session_state["served"]
        select(opening_subject([each for each in served().values() if each.origin == "real"]))

    label = "Use the real subjects" if have else "Get the real subjects"
    about = "The eight people of Robbins, Hemmer & Tang (2014), from the authors' repository."
    slow_button(label, "real_data", use_them, icon=":material/download:", help=about)


def _fetch() -> None:
    published.fetch()
