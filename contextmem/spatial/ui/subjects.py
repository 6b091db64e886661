"""The subjects a visitor can see: the server's, and their own, which nobody else can."""

import os
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import streamlit as st

from contextmem.core.errors import InputError
from contextmem.core.paths import SAMPLE_DATA
from contextmem.spatial.data import published
from contextmem.spatial.data.defaults import DATA_VARIABLE, named_layout
from contextmem.spatial.data.demonstrations import demonstration_subjects
from contextmem.spatial.data.loading import read_paths
from contextmem.spatial.data.subject import Subject, describe, under_free_name
from contextmem.tables.limits import MAX_SUBJECTS
from contextmem.ui import link
from contextmem.ui.controls import Choice
from contextmem.ui.text import refuse

MAX_OWN_TRIALS = 250_000  # Bounds the memory that one visitor can hold.


@lru_cache(maxsize=4)
def _served(path: str | None, fetched: tuple[Path, ...]) -> tuple[dict[str, Subject], str]:
    """Subjects with the default source first, and any trouble in reading them."""
    subjects: dict[str, Subject] = {}
    trouble = ""
    sources: list[str | Sequence[Path] | None] = [path, fetched, [SAMPLE_DATA]]
    for source in filter(None, sources):
        try:
            loaded = read_paths(
                source, named_layout() if source == path else None
            ).subjects.values()
        except InputError as error:
            trouble = f"{DATA_VARIABLE} could not be loaded: {error}"
            continue
        origins = {subject.origin for subject in subjects.values()} - {"own"}
        _add_to(subjects, [subject for subject in loaded if subject.origin not in origins])
    return subjects, trouble


def _add_to(subjects: dict[str, Subject], more: Iterable[Subject]) -> list[Subject]:
    added = []
    for subject in more:
        added.append(under_free_name(subject, subjects))
        subjects[added[-1].name] = added[-1]
    return added


def own() -> dict[str, Subject]:
    return st.session_state.setdefault("own_subjects", {})


def available() -> dict[str, Subject]:
    if "served" not in st.session_state:
        served, trouble = _served(os.environ.get(DATA_VARIABLE), tuple(published.fetched()))
        # Subjects fetched in mid-visit give way to names that the visitor already uses.
        merged = dict(own())
        st.session_state["served"] = {s.name: s for s in _add_to(merged, served.values())}
        if trouble:
            link.notify(trouble)
    return st.session_state["served"] | own()


def add(subjects: Iterable[Subject]) -> list[Subject]:
    """Keep these for this visitor, renamed where a name is taken, and select the first."""
    added = _add_to(available(), subjects)
    kept = [*own().values(), *added]
    if len(kept) > MAX_SUBJECTS or sum(len(subject.studied) for subject in kept) > MAX_OWN_TRIALS:
        raise InputError(
            f"The app holds at most {MAX_SUBJECTS} subjects and {MAX_OWN_TRIALS:,} trials for "
            "one visitor. Remove some, or use the command line."
        )
    own().update({subject.name: subject for subject in added})
    subject_choice().set(added[0].name)
    return added


def subject_choice(demonstrations: bool = False) -> Choice:
    subjects = offered(demonstrations)
    first = next(iter(st.session_state["served"].values()))
    start = "4" if first.origin == "real" and "4" in subjects else first.name
    labels = {name: subject.label for name, subject in subjects.items()}
    gone = "that data is not here. Add it on Data or Play"
    return Choice("subject", "Subject", start, None, labels, unknown=gone)


def offered(demonstrations: bool) -> dict[str, Subject]:
    return (demonstration_subjects() if demonstrations else {}) | available()


def choose_subject(demonstrations: bool = False) -> Subject:
    return offered(demonstrations)[subject_choice(demonstrations).show()]


def group_of(subject: Subject) -> list[Subject]:
    """Everyone from the same source as `subject`: groups never mix real, simulated and own data."""
    if subject.title:
        return [subject]
    source = own() if subject.name in own() else st.session_state["served"]
    return [other for other in source.values() if other.origin == subject.origin]


def choose_group() -> list[Subject]:
    """A group, chosen by way of one of its subjects, so that the choice carries between pages."""
    group = group_of(choose_subject())
    st.caption(f"Analysing {describe(group)}.")
    return group


def offer_real_data(always: bool = False) -> None:
    """A button that fetches the real subjects if need be, and switches to them."""
    have = any(subject.origin == "real" for subject in available().values())
    if have and not always:
        return
    label = "Use the real subjects" if have else "Get the real subjects"
    about = "The eight people of Robbins, Hemmer & Tang (2014), from the authors' repository."
    if st.button(label, icon=":material/download:", help=about):
        if not have:
            try:
                with st.spinner("Downloading"):
                    published.fetch()
            except InputError as error:
                refuse(error)
                return
            del st.session_state["served"]
        real = [name for name, subject in available().items() if subject.origin == "real"]
        subject_choice().set("4" if "4" in real else real[0])
        st.rerun()
