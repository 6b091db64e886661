"""What the import flow needs to know about dots: their roles, their space and their preview."""

from functools import partial

import numpy as np
import streamlit as st

from contextmem.spatial.data.circle import Circle, NeedsCircle, circle_around
from contextmem.spatial.data.layouts import (
    ALONG,
    CARTESIAN,
    POLAR,
    SAME_ROW,
    Layout,
    has_dots,
    suggest_columns,
)
from contextmem.spatial.data.loading import read_files
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.runs.plots import preview
from contextmem.spatial.ui.subjects import GROUPS
from contextmem.tables.files import File
from contextmem.tables.people import Loaded
from contextmem.tables.questions import Question
from contextmem.tables.roles import Roles, columns_like, listed
from contextmem.tables.table import Table
from contextmem.ui.importing import Answers, Form, Importer, choose_columns
from contextmem.ui.text import note

XY_LABELS = ("Studied x", "Studied y", "Response x", "Response y")
POLAR_LABELS = ("Studied radius", "Studied angle", "Response radius", "Response angle")
DESIGN = {
    "subject": "Subject",
    "group": "Group",
    "trial": "Trial order",
    "block": "Block",
    "session": "Session",
    "episode": "Episode",
    "horizon": "Horizon",
}
ALONG_LABELS = ("Value", "Response", "Prediction before it", "Prediction after it")
SYSTEMS = {
    "": "x and y",
    "degrees": "Polar, degrees",
    "radians": "Polar, radians",
    "line": "Line",
    "ring": "Ring",
}
CIRCULAR = r"theta|angle|ori\w*|colou?r|hue|direction"


def _usual_roles(table: Table) -> Roles:
    return Layout().resolve(table)[0]


def _guess(table: Table) -> Answers:
    columns = suggest_columns(table)
    if "value" in columns:
        is_circular = columns_like(columns["value"], CIRCULAR)
        return {"columns": columns, "period" if is_circular else "limits": None}
    angles = None
    if "theta" in columns:
        beyond_a_turn = (np.abs(table.numbers(columns["theta"][0])[0]) > 7).any()
        angles = "degrees" if beyond_a_turn else "radians"
    return {"columns": columns, "angles": angles}


def _form(form: Form) -> Answers:
    start = form.start
    systems = list(SYSTEMS)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        system = st.radio(
            "Coordinates",
            systems,
            systems.index(_system_of(start)),
            SYSTEMS.__getitem__,
            f"system_{form.key}",
            horizontal=True,
            label_visibility="collapsed",
        )
        has_lists = any(len(listed(names)) > 1 for names in start["columns"].values())
        about = "Such as one mouse for each block. On each row, whichever is filled counts."
        several = st.toggle("Merge columns", has_lists, f"several_{form.key}", about)
    if system in ("line", "ring"):
        labels = dict(zip((*ALONG, *SAME_ROW), ALONG_LABELS, strict=True))
    elif system:
        labels = dict(zip(POLAR, POLAR_LABELS, strict=True))
    else:
        labels = dict(zip(CARTESIAN, XY_LABELS, strict=True))
    answers = {"columns": choose_columns(labels, form, several) | choose_columns(DESIGN, form)}
    if system == "line":
        return answers | {"limits": _ask_for_limits(form)}
    if system == "ring":
        return answers | {"period": _ask_for_period(form)}
    return _with_circle(form, answers | {"angles": system or None})


def _system_of(answers: Answers) -> str:
    if "limits" in answers:
        return "line"
    return "ring" if "period" in answers else answers["angles"] or ""


def _ask_for_limits(form: Form) -> list[float | None]:
    ends = zip(("low", "high"), form.start.get("limits") or (None, None), strict=True)
    return [
        cell.number_input(f"The line's {end} end", value=start, format="%g", key=end + form.key)
        for cell, (end, start) in zip(st.columns(2), ends, strict=True)
    ]


def _ask_for_period(form: Form) -> float | None:
    return st.number_input(
        "Period",
        1e-9,
        1e9,
        form.start.get("period"),
        format="%g",
        key=f"period{form.key}",
        placeholder="Such as 180 for orientations, or 360 for colours",
    )


def _with_circle(form: Form, answers: Answers) -> Answers:
    start = form.start
    angles = answers["angles"]
    circle, is_a_guess = _starting_circle(form, answers)
    key = f"{form.key}_{circle}"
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


def _starting_circle(form: Form, answers: Answers) -> tuple[Circle, bool]:
    """And whether it is only a guess. A remembered one may be from another screen."""
    start = form.start
    if "centre" not in start or (start["centre"], start["radius"]) == ([0, 0], 1):
        doubt = form.attempt(answers)
        return (doubt.proposal, True) if isinstance(doubt, NeedsCircle) else ((0, 0, 1), False)
    x, y = start["centre"]
    known = f"The centre ({x:g}, {y:g}) and radius {start['radius']:g} are remembered from before"
    result = form.attempt(answers | {name: start[name] for name in ("centre", "radius")})
    proposal = result.proposal if isinstance(result, NeedsCircle) else None
    if isinstance(result, Loaded) and result.latest:
        radii = np.linalg.norm(result.latest.studied, axis=1)
        if (radii > 1.02).mean() > 0.01 or (len(radii) >= 20 and radii.max() < 0.5):
            proposal = circle_around(
                result.latest.studied * start["radius"] + (x, y), bool(answers["angles"])
            )
    misfit = ", but they do not fit these dots, so this centre is a new guess"
    note(f"{known}{misfit * bool(proposal)}. Check both against your screen.")
    return proposal or (x, y, start["radius"]), bool(proposal)


def _read(file: File, answers: Answers, into: Loaded[Subject]) -> Loaded[Subject]:
    if answers.get("radius", 1) is None:
        raise Question(
            "Enter the circle's real radius, and check its centre, which is a guess from the dots"
        )
    if None in answers.get("limits", ()):
        raise Question("Enter the two ends of the line, in the file's units")
    if answers.get("period", 1) is None:
        raise Question("Enter the ring's period, in the file's units. It is never guessed")
    return read_files([file], Layout(**answers), into)


DOT_IMPORTER = Importer(
    GROUPS, partial(has_dots, Layout()), _usual_roles, _guess, _form, _read, preview
)
