"""A table's rows as dots and predictions, with an account of the rows left out."""

import unicodedata
from collections.abc import Iterable
from pathlib import PurePath

import numpy as np
import pandas as pd

from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.spatial.data.layouts import CARTESIAN, OTHER_ROLES, POLAR, Layout, suggest_columns
from contextmem.tables.table import MISSING, MISSING_CODES, Table
from contextmem.tables.writing import FORMULA_START

MAX_COORDINATE = 1e6
SUMMARIES = ("total", "sum", "mean", "average")


class NeedsColumns(InputError):
    """The table is sound, but the reader has to be told which column is which."""


def read_rows(table: Table, layout: Layout) -> tuple[pd.DataFrame, list[str]]:
    """Usable rows, in the project's columns and coordinates and by row number, and notes."""
    columns = layout.resolve(table)
    axes = POLAR if "r" in columns or "theta" in columns else CARTESIAN
    notes = table.notes + _check_columns(table, layout, columns, axes)

    numeric = [role for role in (*axes, "trial", "horizon") if role in columns]
    read = {role: table.numbers(columns[role]) for role in numeric}
    values = pd.DataFrame({role: read[role][0] for role in numeric}, index=table.row_numbers)
    values = values.reindex(columns=[*axes, "trial", "horizon"])

    # Text in a row with no coordinates is an instruction. Beside coordinates it is a mistake.
    has_numbers = values[list(axes)].notna().any(axis=1)
    for role in numeric:
        if len(mistakes := read[role][1].index.intersection(values.index[has_numbers])):
            raise table.error(mistakes[0], columns[role], "is not a number")
    if axes == POLAR:
        _check_angles(table, layout, columns["theta"], values["theta"])
        if layout.angles == "degrees" and len(values) > 9 and values["theta"].abs().max() < 7:
            notes.append(f"{table.source}: every angle is under 7 degrees. Are they radians?")

    points = values[list(axes)].to_numpy().T
    studied, responses = (_positions(layout, pair, axes == POLAR) for pair in np.split(points, 2))
    has_dot = np.isfinite(studied[:, 0])
    has_response = np.isfinite(responses[:, 0])
    if len(unusable := values.index[has_dot & ~has_response & np.isfinite(points[2:]).any(axis=0)]):
        notes.append(
            f"{table.source}: half a response, or a code such as -999, counts as no response "
            f"(row {some_of(unusable, 6)})."
        )
    rows = pd.DataFrame(np.hstack([studied, responses]), values.index, CARTESIAN)
    rows = rows.assign(trial=values["trial"], horizon=values["horizon"].fillna(0))

    is_prediction = rows["horizon"] != 0
    no_dot = [row for row in rows.index[~is_prediction & ~has_dot] if not table.is_blank(row)]
    notes += table.left_out(no_dot, "with no studied position")
    notes += table.left_out(
        rows.index[is_prediction & ~has_response], "with a horizon but no answer"
    )
    rows = rows[np.where(is_prediction, has_response, has_dot)]
    if rows.empty:
        raise InputError(
            f"{table.source} has no row with numbers in {columns[axes[0]]!r} and "
            f"{columns[axes[1]]!r}"
        )
    _check_values(table, rows, columns, axes)
    blocks = table.text(columns["block"]) if "block" in columns else pd.Series("", rows.index)
    blocks = blocks.mask(blocks.str.lower().isin(MISSING))
    rows = rows.assign(subject=_names(table, rows, columns), block=blocks)
    totals = rows.index[rows["subject"].str.lower().isin(SUMMARIES)] if "subject" in columns else []
    notes += table.left_out(totals, "that sum up the others")
    return rows.drop(totals), notes + _lookalikes(table, rows["subject"].unique())


def _positions(layout: Layout, pair: Floats, polar: bool) -> Floats:
    """NaN where either coordinate is missing, or is a code such as -999 that no position has."""
    points = layout.to_circle(pair[0], pair[1], polar)
    is_code = np.isin(pair, MISSING_CODES)
    coded = (is_code.any(axis=0) & (np.hypot(*points.T) > 1.5)) | (is_code[1] & polar)
    points[coded | np.isnan(points).any(axis=1)] = np.nan
    return points


def _lookalikes(table: Table, names: Iterable[str]) -> list[str]:
    """A slip in typing a name would split one person in two."""
    alike: dict[str, list[str]] = {}
    for name in names:
        bare = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        alike.setdefault(bare, []).append(name)
    return [
        f"{table.source}: {some_of(spellings)} are read as different subjects."
        for spellings in alike.values()
        if len(spellings) > 1
    ]


def _check_columns(
    table: Table, layout: Layout, columns: dict[str, str], axes: tuple[str, ...]
) -> list[str]:
    for column in columns.values():
        table.text(column)
    suggested = suggest_columns(table)
    if axes[0] not in columns or axes[1] not in columns:
        guess = suggested | {
            role: "COLUMN" for role in axes[:2] if not suggested.keys() & {role, "r"}
        }
        raise NeedsColumns(
            f"{table.source} has no columns named {axes[0]} and {axes[1]}. {_advice(guess)}"
        )
    if mixed := sorted(columns.keys() - {*axes, *OTHER_ROLES}):
        raise NeedsColumns(
            f"{table.source}: {mixed[0]} cannot be mixed with {axes[0]} and {axes[1]}"
        )
    if columns[axes[0]] == columns[axes[1]]:
        raise NeedsColumns(f"{table.source}: {axes[0]} and {axes[1]} need different columns")
    if (axes[2] in columns) != (axes[3] in columns):
        raise NeedsColumns(f"{table.source} needs both {axes[2]} and {axes[3]}, or neither")
    unused = {
        role: column
        for role, column in suggested.items()
        if role not in columns and role not in layout.columns and column not in columns.values()
    }
    # Running people together, or in the wrong order, would give a wrong answer with no sign of it.
    if "subject" in unused and len(set(table.text(unused["subject"])) - {""}) > 1:
        raise NeedsColumns(f"{table.source} seems to hold several subjects. {_advice(unused)}")
    if "trial" in unused and (np.diff(table.numbers(unused["trial"])[0]) < 0).any():
        raise NeedsColumns(f"{table.source} seems to be out of trial order. {_advice(unused)}")
    return [f"{table.source}: some columns were not used. {_advice(unused)}"] if unused else []


def _advice(columns: dict[str, str]) -> str:
    flags = ",".join(f"{role}={column}" for role, column in columns.items())
    return f"Say which column is which, perhaps --columns {flags} (columns= in Python)"


def _check_angles(table: Table, layout: Layout, column: str, angles: pd.Series) -> None:
    if layout.angles is None:
        raise NeedsColumns(
            f"{table.source} is polar: give --angles degrees or radians (angles= in Python)"
        )
    if layout.angles == "radians" and angles.abs().median() > 4 * np.pi:
        raise table.error(
            angles.abs().idxmax(), column, "looks like degrees, but angles is radians"
        )


def _check_values(
    table: Table, rows: pd.DataFrame, columns: dict[str, str], axes: tuple[str, ...]
) -> None:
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
    for role, axis in zip(axes, CARTESIAN, strict=True):
        problems[role] = (
            rows[axis].abs() > MAX_COORDINATE,
            "is too far from the circle to be a position",
        )
    for role, (wrong, problem) in problems.items():
        if role in columns and wrong.any():
            raise table.error(wrong.idxmax(), columns[role], problem)


def _names(table: Table, rows: pd.DataFrame, columns: dict[str, str]) -> pd.Series | str:
    if "subject" in columns:
        names = table.text(columns["subject"])[rows.index]
        if (named := names != "").all():
            return names.str.replace(f"^'({FORMULA_START})", r"\1", regex=True)
        if named.any():
            raise table.error(
                named.idxmin(), columns["subject"], "is empty: every row needs its subject"
            )
    file, _, sheet = table.source.partition(", sheet ")
    return sheet or PurePath(file).stem
