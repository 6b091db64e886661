"""Bringing a measured experiment to the Motor learning page."""

from typing import NamedTuple

import pandas as pd
import streamlit as st

from contextmem.coin.schedules import Schedule
from contextmem.data.grids import File
from contextmem.data.reaches import ReachColumns, read_reaches, suggest_reach_columns
from contextmem.data.tables import read_tables
from contextmem.ui.text import note, refuse
from contextmem.ui.uploads import FILE_TYPES, choose_column


class Measured(NamedTuple):
    schedule: Schedule
    adaptation: pd.DataFrame


def measured_experiment() -> Measured | None:
    """The last experiment that this visitor loaded. A bad file leaves it in place."""
    with st.expander("Your file", expanded=True):
        upload = st.file_uploader(
            "A column for the schedule, empty or NA on channel trials, and one for each person's "
            "adaptation. Long tables, with a person column, work too.",
            FILE_TYPES,
        )
        if upload:
            try:
                st.session_state["measured"] = _confirm(
                    File(upload.name, upload.getvalue()), upload.file_id
                )
            except ValueError as error:
                refuse(error)
    return st.session_state.get("measured")


def _confirm(file: File, key: str) -> Measured:
    table, *other_sheets = read_tables(file)
    guess, names = suggest_reach_columns(table), list(dict.fromkeys(filter(None, table.header)))
    with st.container(horizontal=True):
        schedule = st.selectbox(
            "Schedule", names, names.index(guess.schedule), key=f"schedule{key}"
        )
        person = choose_column("Person (long tables)", names, guess.person, f"person{key}")
        cue = choose_column("Cue", names, guess.cue, f"cue{key}")
    measures = st.multiselect("Adaptation", names, guess.measures, key=f"measures{key}")
    reaches = read_reaches(table, ReachColumns(schedule, measures, person, cue))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        scale = st.number_input(
            "Full adaptation, in the file's units", 1e-6, 1e6, reaches.size, format="%g"
        )
        opposite = st.toggle("Opposite in sign to the schedule", reaches.seems_opposite)
    note(" ".join([*reaches.notes, "Only the first sheet is read." * bool(other_sheets)]).strip())
    return Measured(
        Schedule(reaches.schedule / reaches.size, reaches.cues), reaches.adaptation(scale, opposite)
    )
