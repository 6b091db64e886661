"""A measured motor-learning experiment: one schedule, and one or more people's adaptation."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from contextmem.core import checks
from contextmem.core.arrays import Floats
from contextmem.data.subject import MAX_SUBJECTS
from contextmem.data.tables import MISSING, Table, plain
from contextmem.spatial.settings import MAX_TRIALS

CHANNEL_WORDS = ("c", "channel", "clamp")


class ReachColumns(NamedTuple):
    schedule: str
    measures: Sequence[str]  # One a person (wide), or just one beside `person` (long).
    person: str | None = None
    cue: str | None = None


class Reaches(NamedTuple):
    """In the file's units."""

    schedule: Floats  # (trials,), NaN on a channel trial
    cues: list[str | None] | None
    measured: pd.DataFrame  # Trials by people.
    notes: list[str]

    @property
    def size(self) -> float:
        """The largest perturbation, which the model takes as 1."""
        return float(np.nan_to_num(np.abs(self.schedule)).max()) or 1.0

    @property
    def seems_opposite(self) -> bool:
        return bool(np.nansum(self.measured.mean(axis=1) * self.schedule) < 0)

    def adaptation(self, scale: float, opposite: bool) -> pd.DataFrame:
        """On the model's scale, given the measure's value at full adaptation."""
        return self.measured / checks.number("scale", scale, 1e-9, 1e9) * (-1 if opposite else 1)


def suggest_reach_columns(table: Table) -> ReachColumns:
    def named(pattern: str) -> str | None:
        return next((name for name in table.header if re.search(pattern, plain(name))), None)

    schedule = named("schedule|perturb|rotation|field|force") or next(filter(None, table.header))
    person, cue = named(r"^(subject|participant|person|ppt|id)(_?(id|name|nr))?$"), named("^cue")
    aside = r"^(block|trial(_.*)?|phase|time|session|index|unnamed.*|)$"
    rest = [
        n
        for n in table.header
        if n not in (schedule, person, cue) and not re.match(aside, plain(n))
    ]
    measures = [name for name in rest if np.isfinite(table.numbers(name)[0]).any()]
    return ReachColumns(schedule, measures[-1:] if person else measures, person, cue)


def read_reaches(table: Table, columns: ReachColumns) -> Reaches:
    if not columns.measures or (columns.person and len(columns.measures) > 1):
        raise ValueError(
            "Choose one adaptation column for each person, or just one with a person column"
        )
    order = [name for name in ("block", "trial") if table.has(name, "trial")]
    read = {
        name: table.numbers(name) for name in (columns.schedule, *columns.measures, *order[-1:])
    }
    values = pd.DataFrame({name: numbers for name, (numbers, _) in read.items()}, table.row_numbers)
    is_channel = table.text(columns.schedule).str.lower().isin(CHANNEL_WORDS)
    used = values.notna().any(axis=1) | is_channel
    for name, (_, words) in read.items():
        for row in words.index[used[words.index]]:
            if not (name == columns.schedule and is_channel[row]):
                raise table.error(row, name, "is not a number")
    unused = [row for row in values.index[~used] if not table.is_blank(row)]

    rows = values[used]
    if rows[list(columns.measures)].isna().all(axis=None):
        raise ValueError(f"{table.source} has no numbers in its adaptation columns")
    people = table.text(columns.person)[used] if columns.person else pd.Series("", rows.index)
    trials = _trial_order(table, rows, people, order)
    if trials.nunique() > MAX_TRIALS or max(people.nunique(), len(columns.measures)) > MAX_SUBJECTS:
        raise ValueError(
            f"{table.source} is past the limit of {MAX_TRIALS:,} trials or {MAX_SUBJECTS} people"
        )

    measured = rows[list(columns.measures)].set_axis(trials).sort_index()
    if columns.person:
        measured = rows[columns.measures[0]].set_axis([trials, people]).unstack()
    schedule = _shared(table, columns.schedule, rows[columns.schedule].fillna(np.inf), trials)
    cues = None
    if columns.cue:
        labels = _shared(table, columns.cue, table.text(columns.cue)[used], trials)
        cues = [None if label.lower() in MISSING else label for label in labels]
    notes = table.notes + table.left_out(unused, "with no numbers")
    return Reaches(schedule.replace(np.inf, np.nan).to_numpy(), cues, measured, notes)


def _trial_order(
    table: Table, rows: pd.DataFrame, people: pd.Series, order: list[str]
) -> pd.Series:
    """Each row's place in the experiment. Trial numbers may start again in each block."""
    if not order:
        return people.groupby(people).cumcount()
    if (unnumbered := rows["trial"].isna()).any():
        raise table.error(unnumbered.idxmax(), "trial", "is not a trial number")
    keys = pd.DataFrame({"trial": rows["trial"]})
    if "block" in order and keys.assign(person=people).duplicated().any():
        numbers = pd.Series(table.numbers("block")[0], table.row_numbers)[rows.index]
        named = table.text("block")[rows.index].factorize()[0]
        keys.insert(0, "block", numbers if numbers.notna().all() else named)
    if (twice := keys.assign(person=people).duplicated()).any():
        raise table.error(twice.idxmax(), "trial", "appears twice for one person")
    return keys.groupby(list(keys.columns)).ngroup()


def _shared(table: Table, column: str, values: pd.Series, trials: pd.Series) -> pd.Series:
    by_trial = values.groupby(trials)
    if (differs := values != by_trial.transform("first")).any():
        raise table.error(
            differs.idxmax(), column, "differs between people: load one schedule at a time"
        )
    return by_trial.first()
