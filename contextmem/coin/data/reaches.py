"""A measured motor-learning experiment: one schedule, and one or more people's adaptation."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from contextmem.core import checks
from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.tables.limits import MAX_SUBJECTS, MAX_TRIALS
from contextmem.tables.roles import suggest_design_columns
from contextmem.tables.table import MISSING, MISSING_CODES, Table, plain

CHANNEL_WORDS = ("c", "channel", "clamp")
NULL_WORDS = ("null", "none", "baseline")  # No perturbation, which is not the same as no error.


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
    def named(patterns: str, among: Sequence[str]) -> str | None:
        found = (n for pattern in patterns.split() for n in among if re.search(pattern, plain(n)))
        return next(found, None)

    names = list(filter(None, table.header))
    roles = suggest_design_columns(table)
    schedule = named("schedule perturb rotation field force", names) or names[0]
    cue = named("^cue", names)
    # In a wide table, subject_1 and subject_2 are measures.
    person = None if re.search(r"\d", roles.get("subject", "")) else roles.get("subject")
    aside = r"^(block|trial(_.*)?|phase|time|session|index|unnamed.*)$"
    taken = schedule, person, cue, roles.get("trial")
    rest = [name for name in names if name not in taken and not re.match(aside, plain(name))]
    measures = [name for name in rest if np.isfinite(table.numbers(name)[0]).any()]
    if person and measures:
        measures = [named("adapt reach hand angle dev comp", measures) or measures[-1]]
    return ReachColumns(schedule, measures, person, cue)


def read_reaches(table: Table, columns: ReachColumns) -> Reaches:
    if not columns.measures or (columns.person and len(columns.measures) > 1):
        raise InputError(
            "Choose one adaptation column for each person, or just one with a person column"
        )
    trial = suggest_design_columns(table).get("trial")
    numeric = filter(None, (columns.schedule, *columns.measures, trial))
    read = {name: table.numbers(name) for name in numeric}
    values = pd.DataFrame({name: numbers for name, (numbers, _) in read.items()}, table.row_numbers)
    written = table.text(columns.schedule).str.lower()
    is_channel = written.isin(CHANNEL_WORDS)
    is_null = written.isin(NULL_WORDS)
    values.loc[is_null, columns.schedule] = 0
    used = values.notna().any(axis=1) | is_channel
    for name, (_, words) in read.items():
        for row in words.index[used[words.index]]:
            if not (name == columns.schedule and (is_channel[row] or is_null[row])):
                raise table.error(row, name, "is not a number")
    unused = [row for row in values.index[~used] if not table.is_blank(row)]

    rows = values[used]
    if rows[list(columns.measures)].isna().all(axis=None):
        raise InputError(f"{table.source} has no numbers in its adaptation columns")
    people = table.text(columns.person)[used] if columns.person else pd.Series("", rows.index)
    if columns.person and (nameless := people == "").any():
        raise table.error(nameless.idxmax(), columns.person, "is empty: every row needs its person")
    trials = _trial_order(table, rows, people, trial)
    if trials.nunique() > MAX_TRIALS or max(people.nunique(), len(columns.measures)) > MAX_SUBJECTS:
        raise InputError(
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
    if (codes := measured.isin(MISSING_CODES)).any(axis=None):
        notes.append(f"{table.source}: codes such as -999 count as missing.")
    if trial and len(skips := np.flatnonzero(np.diff(np.unique(rows[trial])) > 1)):
        last = np.unique(rows[trial])[skips[0]]
        notes.append(
            f"{table.source}: trials are missing after {last:g}; the model skips them too."
        )
    return Reaches(schedule.replace(np.inf, np.nan).to_numpy(), cues, measured.mask(codes), notes)


def _trial_order(
    table: Table, rows: pd.DataFrame, people: pd.Series, trial: str | None
) -> pd.Series:
    """Each row's place in the experiment. Trial numbers may start again in each block."""
    if not trial:
        return people.groupby(people).cumcount()
    if (unnumbered := rows[trial].isna()).any():
        raise table.error(unnumbered.idxmax(), trial, "is not a trial number")
    keys = pd.DataFrame({"trial": rows[trial]})
    block = suggest_design_columns(table).get("block")
    if block and keys.assign(person=people).duplicated().any():
        numbers = pd.Series(table.numbers(block)[0], table.row_numbers)[rows.index]
        named = table.text(block)[rows.index].factorize()[0]
        keys.insert(0, "block", numbers if numbers.notna().all() else named)
    if (twice := keys.assign(person=people).duplicated()).any():
        raise table.error(twice.idxmax(), trial, "appears twice for one person")
    return keys.groupby(list(keys.columns)).ngroup()


def _shared(table: Table, column: str, values: pd.Series, trials: pd.Series) -> pd.Series:
    by_trial = values.groupby(trials)
    if (differs := values != by_trial.transform("first")).any():
        raise table.error(
            differs.idxmax(), column, "differs between people: load one schedule at a time"
        )
    return by_trial.first()


REACH_TEMPLATE = """trial,perturbation,example_1,example_2
1,0,0.5,-1.2
2,30,1.1,0.4
3,30,8.9,NA
4,channel,12.3,10.8
"""
