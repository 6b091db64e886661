"""Reading values on a line or a ring: which one it is, and whether the table agrees."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.spatial.data.layouts import ALONG, SAME_ROW, SPACE_COLUMNS, Layout, suggest_columns
from contextmem.spatial.data.questions import FEWEST_TO_JUDGE, unless_meant
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.model.spaces import Line, Ring, Space
from contextmem.tables.questions import Question, could_fill
from contextmem.tables.roles import Roles
from contextmem.tables.table import MISSING_CODES, Table

ANSWERS = ("response", *SAME_ROW)


def space_of(roles: Roles, layout: Layout, values: pd.DataFrame, notes: list[str]) -> Space:
    """`values` has each role's numbers, in the file's units. A period is never guessed."""
    table = roles.table
    if layout.limits is not None:
        return Line(*layout.limits)
    stimuli = values["value"][~values["value"].isin(MISSING_CODES)].dropna()
    seen = f"{table.source}: {some_of(roles.named.get('value', ['value']))} runs from "
    seen += f"{stimuli.min():g} to {stimuli.max():g}"
    if layout.period is None and table.has(*SPACE_COLUMNS):
        return _exported_space(table)
    if layout.period is None:
        remedy = "Give {} for a line's two ends, or {} for a ring, such as 180 for orientations"
        raise Question(
            f"{seen}, but on a line or a ring?", remedy, {"limits": ...}, {"period": ...}
        )
    span = stimuli.max() - stimuli.min()
    if span > 1.02 * layout.period and not layout.as_is:
        raise unless_meant(f"{seen}, which is more than the period of {layout.period:g}")
    if len(stimuli) >= 50 and span <= 0.51 * layout.period:
        notes.append(f"{seen}, at most half of the ring. Is its period really {layout.period:g}?")
    low = -layout.period / 2 if stimuli.min() < -0.01 * layout.period else 0.0
    return Ring(low, low + layout.period)


def _exported_space(table: Table) -> Space:
    kinds = {Line.name: Line, Ring.name: Ring}
    names = set(table.text("space")) - {""}
    ends = np.column_stack([table.numbers(column)[0] for column in SPACE_COLUMNS[1:]])
    ends = pd.DataFrame(ends).dropna().drop_duplicates().to_numpy()
    if len(names) == 1 and names <= kinds.keys() and 1 <= len(ends) <= 2:
        spaces = [kinds[min(names)](*each) for each in ends]
        if str(spaces[0]) == str(spaces[-1]):
            return spaces[0]
    raise InputError(
        f"{table.source}: {some_of(SPACE_COLUMNS)} must describe one line or one ring, on every row"
    )


def positions_along(space: Space, numbers: Floats) -> Floats:
    """(rows, 1). NaN where there is none, or a code such as -999 that lies beyond the space."""
    is_beyond = np.abs(numbers - (space.low + space.high) / 2) > 1.5 * space.unit
    known = np.where(np.isin(numbers, MISSING_CODES) & is_beyond, np.nan, numbers)
    is_huge = np.abs(known) > 1e9 * space.unit  # Left unwrapped, so that it is refused.
    return np.where(is_huge, known / space.unit, space.in_model_units(known))[:, None]


def check_answers_are_named(roles: Roles) -> None:
    """With no answer of any kind, a column that is named like one has probably been overlooked."""
    guess = suggest_columns(roles.table)
    spare = [name for role in ANSWERS for name in guess.get(role, []) if name in roles.unused]
    if spare and all(map(roles.is_open, ANSWERS)):
        problem = f"{roles.table.source}: {some_of(spare)} may hold responses or predictions"
        problem += f", whose roles are {', '.join(ANSWERS)}"
        raise could_fill(problem, {"response": spare[:1]}, "There are no responses")


def check_limits(roles: Roles, subjects: Sequence[Subject]) -> None:
    """A few strays are ordinary data."""
    for subject in subjects:
        kinds = subject.studied, subject.recalled, subject.predictions.position
        for what, points in zip(("values", "responses", "predictions"), kinds, strict=True):
            count = np.isfinite(points).sum()
            outside = (np.abs(points) > 1.1).sum()
            if outside > max(1, 0.1 * count) or outside == count > 0:
                raise Question(
                    f"{roles.table.source}, subject {subject.name}: {outside:,} of {count:,} "
                    f"{what} lie beyond the limits of {subject.space.low:g} and "
                    f"{subject.space.high:g}",
                    "Give {} in the file's units",
                    {"limits": ...},
                )


def check_timing(roles: Roles, space: Space, rows: pd.DataFrame) -> None:
    """A prediction follows a jump in the values on its own row only if it was made after it."""
    for role, other in (SAME_ROW, SAME_ROW[::-1]):
        if role not in roles:
            continue
        ordered = rows[rows["horizon"] == 0].sort_values(["subject", "trial"])
        steps = ordered.groupby(["subject", "episode"], dropna=False)[[ALONG[0], role]].diff()
        jumps, moves = space.wrapped(steps.to_numpy()).T
        size = np.abs(jumps[:-1])
        is_known = np.isfinite(size + moves[:-1] + moves[1:])
        if is_known.sum() < 3 * FEWEST_TO_JUDGE:
            continue
        large = np.flatnonzero(is_known & (size > np.quantile(size[is_known], 0.8)))
        at_once, later = (
            (moves[large + delay] * jumps[large]).sum() / ((jumps[large] ** 2).sum() or 1)
            for delay in (0, 1)
        )
        seems = {
            "prediction_after": at_once > max(0.25, later),
            "prediction_before": later > 0.2 and at_once < 0.15 * later,
        }
        if seems[other]:
            raise unless_meant(
                f"{roles.table.source}: {some_of(roles.named[role])} seems to have been made "
                f"{other.removeprefix('prediction_')} the value on its row",
                {"columns": {role: None, other: roles.named[role]}},
            )
