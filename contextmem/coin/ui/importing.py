"""What the import flow needs to know about reaches: their roles, their units and their preview."""

from functools import partial

import streamlit as st

from contextmem.coin.data.feedback import may_be_a_code, usual_absences
from contextmem.coin.data.loading import read_files
from contextmem.coin.data.person import Person, as_data, from_data
from contextmem.coin.data.reach_columns import (
    USUAL,
    ReachLayout,
    has_reaches,
    suggest_reach_columns,
)
from contextmem.coin.figures.reach_plots import preview
from contextmem.tables.files import File
from contextmem.tables.people import Loaded
from contextmem.tables.roles import Roles
from contextmem.tables.table import Table
from contextmem.ui.groups import Groups, Saved
from contextmem.ui.importing import Answers, Form, Importer, choose_columns
from contextmem.ui.text import literal


def _link_names(saved: Saved) -> dict[str, str]:
    return {"group": saved.group, "person": saved.name}


GROUPS = Groups("reaches", as_data, from_data, _link_names)
ROLES = {role: role.capitalize() for role in USUAL if role != "adaptation"}
SIGNS = {
    None: "Work it out from the data",
    True: "Opposite to the perturbation",
    False: "The same as the perturbation",
}


def _guess(table: Table) -> Answers:
    return {"columns": suggest_reach_columns(table), "scale": None, "opposite": None}


def _form(form: Form) -> Answers:
    start = form.start
    key = form.key
    chosen = choose_columns(ROLES, form)
    chosen |= choose_columns(
        {"adaptation": "Adaptation: one column, or one for each person"}, form, True
    )
    no_feedback = _tick_values(form, chosen)
    left, right = st.columns(2)
    scale = left.number_input(
        "The measure at full adaptation",
        1e-9,
        1e9,
        start["scale"],
        format="%g",
        key=f"scale_{key}",
        placeholder="The perturbation's size",
    )
    signs = list(SIGNS)
    sign = right.selectbox(
        "The measure's sign",
        range(3),
        signs.index(start["opposite"]),
        lambda place: SIGNS[signs[place]],
        f"sign_{key}",
    )
    return {"columns": chosen, "scale": scale, "opposite": signs[sign], "no_feedback": no_feedback}


def _tick_values(form: Form, chosen: Answers) -> list[str] | None:
    """Of the feedback column, and codes in place of a perturbation. None until one is ticked."""
    column = chosen["feedback"] or chosen["perturbation"]
    flags = form.values.get(chosen["feedback"], [])
    codes = filter(may_be_a_code, form.values.get(chosen["perturbation"], []))
    values = list(dict.fromkeys([*flags, *codes]))
    if not values:
        return None
    usual = usual_absences(column, flags)
    ticked = [each for each in form.start.get("no_feedback") or usual or () if each in values]
    picked = st.pills(
        literal(f"Which values of {column} mean no feedback?"),
        values,
        selection_mode="multi",
        default=ticked,
        format_func=lambda value: literal(value or "(empty)"),
        key=f"absent_{form.key}_{column}",
    )
    return picked or ([] if usual else None)


def _read(file: File, answers: Answers, into: Loaded[Person]) -> Loaded[Person]:
    return read_files([file], ReachLayout(**answers), into)


REACH_IMPORTER = Importer(
    GROUPS,
    partial(has_reaches, ReachLayout()),
    partial(Roles, given={}, usual=USUAL),
    _guess,
    _form,
    _read,
    preview,
)
