"""Whether a table's columns can be read as they were named, or somebody must be asked first."""

import numpy as np
import pandas as pd

from contextmem.core.wording import some_of
from contextmem.spatial.data.layouts import CARTESIAN, OTHER_ROLES, Layout, suggest_columns
from contextmem.tables.questions import NeedsColumns, Question
from contextmem.tables.table import Table


def check_columns(
    table: Table, layout: Layout, columns: dict[str, str], axes: tuple[str, ...]
) -> list[str]:
    for column in columns.values():
        table.text(column)
    suggested = suggest_columns(table)
    if axes[0] not in columns or axes[1] not in columns:
        unknown = {role: "COLUMN" for role in axes[:2] if not suggested.keys() & {role, "r"}}
        raise NeedsColumns(
            f"{table.source} has no columns named {axes[0]} and {axes[1]}; its columns "
            f"are {some_of(table.columns, 12)}",
            suggested | unknown,
        )
    if mixed := sorted(columns.keys() - {*axes, *OTHER_ROLES}):
        raise NeedsColumns(
            f"{table.source}: {mixed[0]} cannot be mixed with {axes[0]} and {axes[1]}"
        )
    if (axes[2] in columns) != (axes[3] in columns):
        raise NeedsColumns(f"{table.source} needs both {axes[2]} and {axes[3]}, or neither")
    if (
        axes == CARTESIAN
        and "x" not in layout.columns
        and suggested.get("x_resp") == table.column_for("x")
    ):
        raise NeedsColumns(
            f"{table.source}: either {suggested['x']} or x could be the studied dot", suggested
        )

    unused = unused_suggestions(table, layout)
    # Running people together, or in the wrong order, would give a wrong answer with no sign of it.
    if "subject" in unused and len(set(table.text(unused["subject"])) - {""}) > 1:
        raise NeedsColumns(f"{table.source} seems to hold several subjects", unused)
    if "trial" in unused:
        order = pd.Series(table.numbers(unused["trial"])[0], table.row_numbers)
        people = table.text(columns["subject"]) if "subject" in columns else np.zeros(len(order))
        if (order.groupby(people).diff() < 0).any():
            raise NeedsColumns(f"{table.source} seems to be out of trial order", unused)
        del unused["trial"]
    ignored = ", ".join(f"{column} (perhaps {role})" for role, column in unused.items())
    return [f"{table.source}: these columns were not used: {ignored}."] if unused else []


def unused_suggestions(table: Table, layout: Layout) -> dict[str, str]:
    columns = layout.resolve(table)
    return {
        role: column
        for role, column in suggest_columns(table).items()
        if role not in (*columns, *layout.columns, "session") and column not in columns.values()
    }


def check_angles(table: Table, layout: Layout, column: str, angles: pd.Series) -> list[str]:
    if layout.angles is None:
        raise Question(
            f"{table.source} is polar", "Give --angles degrees or radians (angles= in Python)"
        )
    if layout.angles == "radians" and angles.abs().median() > 4 * np.pi:
        raise table.error(angles.abs().idxmax(), column, "looks like degrees, not radians")
    is_small = layout.angles == "degrees" and len(angles) > 9 and angles.abs().max() < 7
    return (
        [f"{table.source}: every angle is under 7 degrees. Are they radians?"] if is_small else []
    )
