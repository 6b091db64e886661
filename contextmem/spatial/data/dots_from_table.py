"""A table's rows as dots and predictions, with an account of the rows left out."""

import numpy as np
import pandas as pd

from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.spatial.data.layouts import ALONG, ANGLE_UNITS, POLAR, SAME_ROW, Layout
from contextmem.spatial.data.line_and_ring import check_answers_are_named, positions_along, space_of
from contextmem.spatial.data.questions import check_positions_are_named, check_unused_columns
from contextmem.spatial.data.separate_rows import with_responses_joined
from contextmem.spatial.model.spaces import DISC, Space
from contextmem.tables.design import (
    check_order,
    check_people,
    lookalikes,
    names_of,
    numbered_through,
    summary_rows,
)
from contextmem.tables.questions import Question
from contextmem.tables.roles import Roles
from contextmem.tables.table import MISSING, MISSING_CODES, Table

MAX_COORDINATE = 1e6


def read_rows(
    table: Table, layout: Layout, columns: Roles, axes: tuple[str, ...], notes: list[str]
) -> tuple[Space, pd.DataFrame]:
    """The space, and the usable rows in its own columns and the model's units, by row number."""
    check_positions_are_named(columns, axes)
    summaries = summary_rows(table, columns)
    values = _numbers(table, columns, axes, summaries)
    if axes == POLAR:
        role = "theta" if "theta" in columns else "theta_resp"
        notes += _check_angles(table, layout, columns[role], values[role])
    check_people(columns, values.index[values[list(axes)].notna().any(axis=1)])
    check_order(columns)
    check_unused_columns(columns, axes, values, layout)

    if axes == ALONG:
        check_answers_are_named(columns)
        space = space_of(columns, layout, values, notes)
        read = [positions_along(space, values[role].to_numpy()) for role in (*ALONG, *SAME_ROW)]
    else:
        space = DISC
        pairs = np.split(values[list(axes)].to_numpy().T, 2)
        read = [
            *(_positions(layout, pair, axes == POLAR) for pair in pairs),
            values[list(SAME_ROW)],
        ]
    names = (*space.axes, *space.response_axes)
    rows = pd.DataFrame(np.hstack(read), values.index, (*names, *SAME_ROW))
    dot = space.axes[0]
    response = space.response_axes[0]

    is_spoilt = rows[response].isna() & values[list(axes[space.dims :])].notna().any(axis=1)
    if is_spoilt.any():
        notes.append(
            f"{table.source}: half a response, or a code such as -999, counts as no response "
            f"(row {some_of(values.index[is_spoilt], 6)})."
        )
    rows = rows.assign(trial=values["trial"], horizon=values["horizon"].fillna(0))
    for role in ("block", "episode"):
        labels = table.text(columns[role]) if role in columns else pd.Series("", rows.index)
        rows[role] = labels.mask(labels.str.lower().isin(MISSING))
    if rows["block"].equals(rows["episode"]):  # A model that is told them cannot be scored on them.
        rows["block"] = np.nan
    rows = with_responses_joined(table, rows, columns, space)

    is_prediction = rows["horizon"] != 0
    has_dot = rows[dot].notna()
    has_response = rows[response].notna()
    notes += table.left_out(rows.index[~is_prediction & ~has_dot], "with no studied position")
    notes += table.left_out(
        rows.index[is_prediction & ~has_response], "with a horizon but no answer"
    )
    notes += table.left_out(summaries, "of totals or means")
    rows = rows[np.where(is_prediction, has_response, has_dot)]
    if rows.empty:
        wanted = some_of(repr(columns[role]) for role in axes if role in columns)
        raise InputError(f"{table.source} has no row with numbers in {wanted}")
    _check_values(table, rows, columns, dict(zip(axes, names, strict=True)))

    rows["subject"] = names_of(table, rows.index, columns.get("subject"))
    is_dot = rows["horizon"] == 0
    if rows["trial"].isna().all() and not is_dot.any():
        raise Question(
            columns.lacking("the trial that each prediction follows"),
            "Give {}",
            {"columns": {"trial": ["COLUMN"]}},
        )
    if rows["trial"].isna().all():
        rows["trial"] = is_dot.groupby(rows["subject"]).cumsum()
    else:
        stages = [columns[role] for role in ("session", "episode", "block") if role in columns]
        rows["trial"], renumbered = numbered_through(
            columns, rows["subject"], rows["trial"], stages, is_dot
        )
        notes += renumbered
    notes += lookalikes(table, rows["subject"].unique())
    return space, rows


def _check_angles(table: Table, layout: Layout, column: str, angles: pd.Series) -> list[str]:
    if layout.angles is None:
        units = ({"angles": each} for each in ANGLE_UNITS)
        raise Question(f"{table.source} is polar", "Give {} or {}", *units)
    if layout.angles == "radians" and angles.abs().median() > 4 * np.pi:
        raise table.error(angles.abs().idxmax(), column, "looks like degrees, not radians")
    is_small = layout.angles == "degrees" and len(angles) > 9 and angles.abs().max() < 7
    return [f"{table.source}: every angle is under 7 degrees. Are they radians?"] * bool(is_small)


def _numbers(
    table: Table, columns: Roles, axes: tuple[str, ...], summaries: pd.Index
) -> pd.DataFrame:
    halves: dict[str, int] = {}  # One column may hold both halves of a position.
    for pair in (axes[:2], axes[2:]) * (axes != ALONG):
        if columns.named.get(pair[0]) == columns.named.get(pair[1]):
            halves |= {pair[0]: 0, pair[1]: 1}
    roles = (*axes, *SAME_ROW, "trial", "horizon")
    read = {
        role: table.numbers(columns[role], halves.get(role)) for role in roles if role in columns
    }
    values = pd.DataFrame({role: numbers for role, (numbers, _) in read.items()}, table.row_numbers)
    values = values.reindex(columns=roles).drop(summaries)

    # Text in a row with no coordinates is an instruction. Beside coordinates it is a mistake.
    with_numbers = values.index[values[[*axes, *SAME_ROW]].notna().any(axis=1)]
    for role, (_, words) in read.items():
        mistakes = words.index.intersection(with_numbers)
        if role in halves and values[role].isna().all():
            mistakes = words.index
        if len(mistakes):
            wanted = "a pair of numbers, such as [0.1, 0.2]" if role in halves else "a number"
            raise table.error(mistakes[0], columns[role], f"is not {wanted}")
    return values


def _positions(layout: Layout, pair: Floats, polar: bool) -> Floats:
    """NaN where either coordinate is missing, or is a code such as -999 that no position has."""
    points = layout.to_circle(pair[0], pair[1], polar)
    is_code = np.isin(pair, MISSING_CODES)
    coded = (is_code.any(axis=0) & (np.hypot(*points.T) > 1.5)) | (is_code[1] & polar)
    points[coded | np.isnan(points).any(axis=1)] = np.nan
    return points


def _check_values(table: Table, rows: pd.DataFrame, columns: Roles, axes: dict[str, str]) -> None:
    """`axes` has the column of `rows` that each role became."""
    problems = {
        "trial": (
            ~rows["trial"].between(-1e15, 1e15) | (rows["trial"] % 1 != 0),
            "is not a whole trial number",
        ),
        "horizon": (
            ~rows["horizon"].between(0, 1e6) | (rows["horizon"] % 1 != 0),
            "is not a whole number of trials ahead",
        ),
    }
    for role, axis in (axes | {role: role for role in SAME_ROW}).items():
        problems[role] = rows[axis].abs() > MAX_COORDINATE, "is too far out to be a position"
    for role, (wrong, problem) in problems.items():
        if role in columns and wrong.any():
            raise table.error(wrong.idxmax(), columns[role], problem)
