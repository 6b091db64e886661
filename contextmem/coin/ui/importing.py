"""What the import flow needs to know about reaches: their roles, their units and their preview."""

from collections.abc import Callable, Mapping

import streamlit as st

from contextmem.coin.data.loading import read_files
from contextmem.coin.data.person import Person, as_data, from_data
from contextmem.coin.data.reach_columns import (
    USUAL,
    ReachLayout,
    has_reaches,
    suggest_reach_columns,
)
from contextmem.coin.figures.reach_plots import preview
from contextmem.tables.batches import Loaded
from contextmem.tables.files import File
from contextmem.tables.questions import Question
from contextmem.tables.table import Table, plain
from contextmem.ui.groups import Groups
from contextmem.ui.importing import Answers, Importer, choose_columns

GROUPS = Groups("reaches", as_data, from_data)
ROLES = {role: role.capitalize() for role in USUAL if role != "adaptation"}
SIGNS = {
    None: "Work it out from the data",
    True: "Opposite to the perturbation",
    False: "The same as the perturbation",
}


def _has_trials(table: Table) -> bool:
    return has_reaches(ReachLayout(), table)


def _is_own_format(table: Table) -> bool:
    return table.has("perturbation", "adaptation") and set(map(plain, table.columns)) <= set(USUAL)


def _guess(table: Table) -> Answers:
    guess = suggest_reach_columns(table)
    columns = {role: names if role == "adaptation" else names[0] for role, names in guess.items()}
    return {"columns": columns, "scale": None, "opposite": None}


def _form(
    columns: list[str], start: Answers, key: str, _attempt: Callable[[Answers], object]
) -> Answers:
    chosen = choose_columns(ROLES, columns, start["columns"], key)
    label = "Adaptation: one column, or one for each person"
    measures = st.multiselect(
        label, columns, start["columns"].get("adaptation"), key=f"measures_{key}"
    )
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
    return {"columns": chosen | {"adaptation": measures}, "scale": scale, "opposite": signs[sign]}


def _read(file: File, answers: Answers | None, group: Mapping[str, Person]) -> Loaded[Person]:
    if answers and not (answers["columns"]["perturbation"] and answers["columns"]["adaptation"]):
        raise Question("Choose the columns for the perturbation and the adaptation")
    return read_files([file], ReachLayout(**answers or {}), group)


REACH_IMPORTER = Importer(GROUPS, _has_trials, _is_own_format, _guess, _form, _read, preview)
