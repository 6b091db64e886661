"""What the import flow needs to know about dots: their roles, their circle and their preview."""

from collections.abc import Callable, Mapping

import numpy as np
import streamlit as st

from contextmem.spatial.data.circle import NeedsCircle
from contextmem.spatial.data.column_checks import unused_suggestions
from contextmem.spatial.data.layouts import (
    CARTESIAN,
    POLAR,
    Layout,
    has_dots,
    published_layout,
    suggest_columns,
)
from contextmem.spatial.data.loading import read_files
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.figures.dot_plots import preview
from contextmem.spatial.ui.subjects import GROUPS
from contextmem.tables.batches import Loaded
from contextmem.tables.files import File
from contextmem.tables.questions import Question
from contextmem.tables.table import Table
from contextmem.ui.importing import Answers, Importer, choose_columns

XY_LABELS = ("Studied x", "Studied y", "Response x", "Response y")
POLAR_LABELS = ("Studied radius", "Studied angle", "Response radius", "Response angle")
DESIGN = {
    "subject": "Subject",
    "trial": "Trial order",
    "block": "Block",
    "session": "Session",
    "horizon": "Horizon",
}
SYSTEMS = {"": "x and y", "degrees": "Polar, degrees", "radians": "Polar, radians"}


def _has_trials(table: Table) -> bool:
    return has_dots(Layout(), table)


def _is_own_format(table: Table) -> bool:
    is_plain = table.has("x", "y") and unused_suggestions(table, Layout()).keys() <= {"trial"}
    return is_plain or bool(published_layout(table))


def _guess(table: Table) -> Answers:
    columns = suggest_columns(table)
    angles = None
    if "theta" in columns:
        beyond_a_turn = (np.abs(table.numbers(columns["theta"])[0]) > 7).any()
        angles = "degrees" if beyond_a_turn else "radians"
    return {"columns": columns, "angles": angles}


def _form(
    columns: list[str], start: Answers, key: str, attempt: Callable[[Answers], object]
) -> Answers:
    systems = list(SYSTEMS)
    angles = st.radio(
        "Coordinates",
        systems,
        systems.index(start["angles"] or ""),
        SYSTEMS.__getitem__,
        f"system_{key}",
        horizontal=True,
        label_visibility="collapsed",
    )
    positions = (
        zip(POLAR, POLAR_LABELS, strict=True) if angles else zip(CARTESIAN, XY_LABELS, strict=True)
    )
    answers = {
        "columns": choose_columns(dict(positions) | DESIGN, columns, start["columns"], key),
        "angles": angles or None,
    }

    circle = (*start["centre"], start["radius"]) if "radius" in start else (0, 0, 1)
    doubt = attempt(answers)
    is_a_guess = False
    if "radius" not in start and isinstance(doubt, NeedsCircle):
        circle = doubt.proposal
        is_a_guess = True
    key = f"{key}_{circle}"
    cells = st.columns(4, vertical_alignment="bottom")
    centre = [
        cell.number_input(
            f"Centre {axis}", value=float(value), format="%g", key=axis + key, disabled=bool(angles)
        )
        for cell, axis, value in zip(cells, "xy", circle, strict=False)
    ]
    radius = cells[2].number_input(
        "Radius",
        1e-9,
        1e9,
        None if is_a_guess else float(circle[2]),
        format="%g",
        key=f"r{key}",
        placeholder=f"{circle[2]:g} or more",
    )
    y_down = cells[3].toggle(
        "y points down", start.get("y_down", False), f"down{key}", help="As with screen pixels."
    )
    return answers | {"centre": centre, "radius": radius, "y_down": y_down}


def _read(file: File, answers: Answers | None, group: Mapping[str, Subject]) -> Loaded[Subject]:
    if answers and not all(list(answers["columns"].values())[:2]):
        raise Question("Choose the columns for the studied position")
    if answers and answers.get("radius", 1) is None:
        raise Question(
            "These dots do not fill a circle of radius 1. Enter the real radius, and check the "
            "centre, which is a guess from their range"
        )
    return read_files([file], Layout(**answers or {}), group)


DOT_IMPORTER = Importer(GROUPS, _has_trials, _is_own_format, _guess, _form, _read, preview)
