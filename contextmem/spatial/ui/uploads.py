"""Bringing dot-experiment files to the Data page: suggest, preview, confirm."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from contextmem.core.errors import InputError
from contextmem.spatial.data.circle import Circle
from contextmem.spatial.data.dots_from_table import NeedsColumns
from contextmem.spatial.data.layouts import (
    ANGLE_UNITS,
    CARTESIAN,
    OTHER_ROLES,
    POLAR,
    Layout,
    published_layout,
    suggest_columns,
)
from contextmem.spatial.data.loading import Loaded, NeedsCircle, read_files
from contextmem.tables.file_cells import File
from contextmem.tables.table import read_tables
from contextmem.ui.computing import compute
from contextmem.ui.uploading import READING, choose_column

MAX_UPLOAD_BYTES = 60 * 2**20
ROLE_LABELS = dict(
    zip(
        (*CARTESIAN, *POLAR, *OTHER_ROLES),
        (
            *("Studied x", "Studied y", "Response x", "Response y"),
            *("Studied radius", "Studied angle", "Response radius", "Response angle"),
            *("Subject", "Trial order", "Block", "Prediction horizon"),
        ),
        strict=True,
    )
)


class Survey(NamedTuple):
    columns: list[str]
    suggested: dict[str, str]
    angles: str | None  # A guess, if the table looks polar.
    ready: Loaded | None  # If the files need no questions.


def read_upload(files: list[File], key: str) -> tuple[Loaded, bool]:
    """The subjects in `files`, and whether the visitor had to be asked how to read them."""
    size = sum(len(file.content) for file in files)
    if size > MAX_UPLOAD_BYTES:
        raise InputError(f"Add at most {MAX_UPLOAD_BYTES // 2**20} MB of files at a time.")
    survey = compute(partial(_survey, files), READING)
    if survey.ready:
        return survey.ready, False

    st.caption("Check which column is which. Nothing is used until you confirm.")
    layout = _ask_for_columns(survey, key)
    circle = compute(partial(_proposed_circle, files, layout), READING)
    layout = _ask_for_circle(layout, circle, f"{key}{circle}")
    return compute(partial(read_files, files, layout), READING), True


def _survey(files: list[File]) -> Survey:
    table = read_tables(files[0])[0]
    columns = list(dict.fromkeys(filter(None, table.header)))
    suggested = suggest_columns(table)
    angles = None
    if "theta" in suggested:
        beyond_a_turn = (np.abs(table.numbers(suggested["theta"])[0]) > 7).any()
        angles = "degrees" if beyond_a_turn else "radians"
    plainly_ours = published_layout(table) or all(role == name for role, name in suggested.items())
    try:
        return Survey(columns, suggested, angles, read_files(files) if plainly_ours else None)
    except (NeedsColumns, NeedsCircle):
        return Survey(columns, suggested, angles, None)


def _ask_for_columns(survey: Survey, key: str) -> Layout:
    systems = {None: "x and y", "degrees": "Polar, degrees", "radians": "Polar, radians"}
    options = [None, *ANGLE_UNITS]
    angles = st.radio(
        "Coordinates",
        options,
        options.index(survey.angles),
        systems.__getitem__,
        horizontal=True,
        key=f"system{key}",
    )
    axes = POLAR if angles else CARTESIAN
    columns = {}
    for row in (axes, OTHER_ROLES):
        for cell, role in zip(st.columns(4), row, strict=True):
            with cell:
                columns[role] = choose_column(
                    ROLE_LABELS[role], survey.columns, survey.suggested.get(role), role + key
                )
    if not (columns[axes[0]] and columns[axes[1]]):
        raise InputError(
            f"Choose the columns for {ROLE_LABELS[axes[0]]} and {ROLE_LABELS[axes[1]]}."
        )
    return Layout(columns, angles=angles)


def _proposed_circle(files: list[File], layout: Layout) -> Circle | None:
    """None if the data fits as it stands."""
    try:
        read_files(files, layout)
    except NeedsCircle as error:
        return error.proposal
    return None


def _ask_for_circle(layout: Layout, proposal: Circle | None, key: str) -> Layout:
    if proposal:
        st.caption(
            "As they stand, these dots do not fit a circle of radius 1. This circle is a guess "
            "from their range: correct it if you know the real one."
        )
    x, y, radius = proposal or (0.0, 0.0, 1.0)
    cells = st.columns(4, vertical_alignment="bottom")
    polar = layout.angles is not None
    x = cells[0].number_input("Centre x", value=x, format="%g", key=f"cx{key}", disabled=polar)
    y = cells[1].number_input("Centre y", value=y, format="%g", key=f"cy{key}", disabled=polar)
    radius = cells[2].number_input("Radius", 1e-9, value=radius, format="%g", key=f"r{key}")
    y_down = cells[3].toggle("y points down", key=f"down{key}", help="As with screen pixels.")
    return replace(layout, centre=(x, y), radius=radius, y_down=y_down)
