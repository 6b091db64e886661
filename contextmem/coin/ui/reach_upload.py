"""Bringing a measured experiment to the Motor learning page."""

from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from contextmem.coin.data.reaches import (
    REACH_TEMPLATE,
    ReachColumns,
    read_reaches,
    suggest_reach_columns,
)
from contextmem.coin.data.schedules import Schedule
from contextmem.core.errors import InputError
from contextmem.tables.file_cells import File
from contextmem.tables.table import read_tables
from contextmem.ui.computing import compute
from contextmem.ui.downloads import download
from contextmem.ui.text import note, refuse
from contextmem.ui.uploading import FILE_TYPES, READING, choose_column


class Measured(NamedTuple):
    schedule: Schedule
    adaptation: pd.DataFrame


def measured_experiment() -> Measured | None:
    """The last experiment that this visitor loaded. A bad file leaves it in place."""
    with st.expander("Your file", expanded=True):
        count = st.session_state.setdefault("reach_uploads", 0)
        upload = st.file_uploader(
            "A column for the schedule, empty or NA on channel trials, and one for each person's "
            "adaptation. Long tables, with a person column, work too.",
            FILE_TYPES,
            key=f"reach_file{count}",
        )
        if upload:  # Kept here, because the uploader forgets its file on another page.
            st.session_state["reach_file"] = File(upload.name, upload.getvalue()), upload.file_id
        if "reach_file" not in st.session_state:
            download("Template", "motor-template.csv", REACH_TEMPLATE)
            return None
        try:
            st.session_state["measured"] = _confirm(*st.session_state["reach_file"])
        except InputError as error:
            refuse(error)
        st.button("Remove it", on_click=_forget)
    return st.session_state.get("measured")


def _forget() -> None:
    st.session_state.pop("measured", None)
    del st.session_state["reach_file"]
    st.session_state["reach_uploads"] += 1


def _confirm(file: File, key: str) -> Measured:
    def kept(name: str) -> dict[str, Any]:
        return {"key": name + key, "persist_state": "session"}

    table, *other_sheets = compute(partial(read_tables, file), READING)
    guess = suggest_reach_columns(table)
    names = list(dict.fromkeys(filter(None, table.header)))
    with st.container(horizontal=True):
        schedule = st.selectbox("Schedule", names, names.index(guess.schedule), **kept("schedule"))
        person = choose_column(
            "Person (long tables)", names, guess.person, f"person{key}", "session"
        )
        cue = choose_column("Cue", names, guess.cue, f"cue{key}", "session")
    measures = st.multiselect("Adaptation", names, guess.measures, **kept("measures"))
    reaches = read_reaches(table, ReachColumns(schedule, measures, person, cue))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = "Full adaptation, in the file's units"
        size = reaches.size
        scale = st.number_input(label, value=size, format="%g", **kept(f"scale{size}"))
        label = "Opposite in sign to the schedule"
        guessed = reaches.seems_opposite
        opposite = st.toggle(label, guessed, **kept(f"sign{guessed}"))
    sheets = "Only the first sheet is read." * bool(other_sheets)
    note(" ".join([f"Showing {file.name}.", *reaches.notes, sheets]))
    return Measured(
        Schedule(reaches.schedule / size, reaches.cues), reaches.adaptation(scale, opposite)
    )
