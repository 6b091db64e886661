"""Whose each row is, and where it comes in their experiment."""

import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.tables.limits import MAX_SUBJECTS
from contextmem.tables.questions import Question, could_fill
from contextmem.tables.roles import LIKELY, Roles
from contextmem.tables.table import Table
from contextmem.tables.writing import unguarded

SUMMARY = (
    r"(?:grand )?(?:total|sum|mean|average|avg|median|sd|std|stdev|sem?|variance|min|max|count|n)"
)


# A date, a time, or any measurement.
DATE = r"\d{1,4}[-/._ ](\d\d?|[A-Za-z]{3,9})[-/._ ]\d{1,4}(\D.*)?|\d+:\d\d.*|[+-]?\d*[.,]\d+"
ABOUT_A_PERSON = r"age|date|day|time|rt|sex|gender|handedness|practice"


def summary_rows(table: Table, columns: Roles) -> pd.Index:
    """Rows that sum up the others. Someone with trials of their own may be called Sum."""
    if "trial" in columns:
        unnumbered = ~table.text(columns["trial"]).str.contains(r"\d")
        unnumbered |= table.text(columns["trial"]).str.contains(rf"(?i)\b{SUMMARY}\b")
        if "subject" in columns:  # A last row of means or totals has one for the trials too.
            names = table.text(columns["subject"])
            is_first_trial = table.text(columns["trial"]).isin(["0", "1"])
            unnumbered |= _lone_labels(names) & ~is_first_trial
        places = np.flatnonzero(unnumbered)[-5000:]
        cells = pd.Series(
            [" ".join(column[place][:40] for column in table.body[:40]) for place in places],
            dtype="str",
        )
        return table.row_numbers[places[cells.str.contains(rf"(?i)\b{SUMMARY}\b").to_numpy(bool)]]
    labels = pd.Series(table.body[0], table.row_numbers, "str").str.strip()
    if "subject" in columns:
        labels = table.text(columns["subject"])
    return labels.index[_lone_labels(labels)]


def _lone_labels(labels: pd.Series) -> pd.Series:
    is_summary = labels.str.fullmatch(rf"(?i){SUMMARY}:?")
    repeated = labels[is_summary].duplicated(keep=False).reindex(labels.index, fill_value=False)
    return is_summary & ~repeated & (not is_summary.all())


def names_of(table: Table, rows: pd.Index, column: str | None) -> pd.Series:
    if column:
        names = table.text(column)[rows]
        if names.nunique() > MAX_SUBJECTS:
            raise InputError(f"{table.source} is past the limit of {MAX_SUBJECTS} subjects")
        if (named := names != "").all():
            return unguarded(names)
        if named.any():
            raise table.error(named.idxmin(), column, "is empty: every row needs its subject")
    return pd.Series(table.name, rows)


def check_people(roles: Roles, rows: pd.Index) -> None:
    """Running people together would give a wrong answer with no sign of it."""
    table = roles.table
    named = roles.spare(LIKELY["subject"]) if roles.is_open("subject") else []
    if roles.is_open("subject"):
        role, what, within = "subject", "people", pd.Series("", rows)
    elif "subject" in roles and "trial" not in roles and roles.is_open("group"):
        # Two groups may number their people alike. With trial numbers, those would come twice.
        role, what, within = "group", "groups", table.text(roles["subject"])[rows]
    else:
        return
    stretches = (within != within.shift()).sum()
    if (role == "group" and stretches == within.nunique()) or any(
        table.text(name)[rows].nunique() == 1 for name in named
    ):
        return
    trials = table.text(roles["trial"])[rows] if "trial" in roles else None
    asides = roles.spare(ABOUT_A_PERSON)
    for name in dict.fromkeys([*named, *roles.spare()]):
        if len(set(table.sample(name))) > 100 and name not in named:
            continue
        cells = table.text(name)[rows]
        splits = name in named or (name not in asides and _splits(cells, trials))
        if splits and cells.groupby(within).nunique().max() > 1:
            problem = f"{table.source}: {name} ({some_of(cells.unique(), 3)}) may tell {what} apart"
            problem += ", unless it has another role, such as block" * (name not in named)
            raise could_fill(problem, {role: [name]}, f"No column tells {what} apart")


def _splits(cells: pd.Series, trials: pd.Series | None) -> bool:
    """Whether each value has one stretch of rows, or one share of every trial number."""
    sizes = cells.value_counts()
    if len(sizes) < 2 or sizes.median() < 3 or "" in sizes.index:
        return False
    if sizes.index.str.fullmatch(DATE).any():
        return False
    if (
        trials is not None
        and pd.to_numeric(trials, errors="coerce").dropna().is_monotonic_increasing
    ):
        shortest = 20  # Under trial numbers that run on, shorter stretches are blocks.
    elif trials is not None and trials.duplicated().any() and 3 * sizes.min() > sizes.max():
        return bool(
            pd.concat([cells, trials], axis=1).duplicated().mean() < trials.duplicated().mean() / 2
        )
    else:
        shortest = 3
    period = len(sizes)
    takes_turns = trials is None and (cells == cells.shift(period))[period:].all()
    is_in_stretches = (cells != cells.shift()).sum() == period
    has_names = sizes.index.str.contains("[A-Za-z]").all()
    return sizes.median() >= shortest and (is_in_stretches or (takes_turns and has_names))


def check_order(roles: Roles) -> None:
    table = roles.table
    for name in roles.spare(LIKELY["trial"])[:1] * roles.is_open("trial"):
        order = pd.Series(table.numbers(name)[0], table.row_numbers)
        people = table.text(roles["subject"]) if "subject" in roles else np.zeros(len(order))
        if (order.groupby(people).diff() < 0).any():
            problem = f"{table.source}: {name} may put the trials in another order than the rows"
            raise could_fill(problem, {"trial": [name]}, "The rows are in the order studied")


def lookalikes(table: Table, names: Iterable[str]) -> list[str]:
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


def numbered_through(
    roles: Roles,
    names: pd.Series,
    trials: pd.Series,
    stages: Sequence[str],
    counted: pd.Series,
    by_number: bool = False,
) -> tuple[pd.Series, list[str]]:
    """Trial numbers that do not start again in each of the `stages`, such as blocks, and a note.

    Only the `counted` rows are trials. The others refer to one, and get NaN if it is not there.
    Stages come in the file's order, unless that is shuffled or they are known to go `by_number`.
    """
    table = roles.table
    rows = pd.DataFrame({"name": names.factorize()[0], "trial": trials})
    twice = rows[counted].duplicated()
    if not twice.any():
        return trials, []
    rows = rows[rows["name"].isin(rows.loc[twice.index[twice], "name"])]
    counted = counted[rows.index]
    labels = pd.DataFrame({stage: table.text(stage)[rows.index] for stage in stages}, rows.index)
    labels = labels.mask(labels == "").groupby(rows["name"]).ffill().fillna("").add_prefix("in ")
    keys = _stage_keys(rows, labels, counted, by_number)
    # A label may come round again, but not if another column shows these to be different people.
    labelled = rows.join(labels)[counted]
    telling = _column_that_tells_apart(roles, labelled)
    repeats = (labelled if telling else keys[counted]).duplicated()
    if repeats.any():
        row = repeats.idxmax()
        first = (rows[counted] == rows.loc[row]).all(axis=1).idxmax()
        problem = (
            f"{table.source}, rows {first} and {row}: subject {names[row]} has trial "
            f"{trials[row]:.0f} twice"
        )
        if not telling:
            raise InputError(problem)
        problem += f", and {telling} tells them apart"
        raise Question(problem, "Give it its role, as in {}", {"columns": {"ROLE": [telling]}})
    order = keys.groupby(list(keys.columns)).ngroup()
    numbers = order[counted].groupby(keys["name"]).rank()
    if by_number:  # The same for everyone, so that a missing row leaves a gap.
        numbers = keys[counted].groupby(list(keys.columns[1:])).ngroup() + 1
    renumbered = trials.astype(float)
    renumbered[keys.index] = order.map(pd.Series(numbers.to_numpy(), order[counted]))
    return renumbered, [f"{table.source}: trial numbers start again, so they are numbered through."]


def _stage_keys(
    rows: pd.DataFrame, labels: pd.DataFrame, counted: pd.Series, by_number: bool
) -> pd.DataFrame:
    """Name, stage and trial, as numbers that sort into order, if that can be told."""
    if labels.columns.empty:
        return rows
    numbers = labels.apply(pd.to_numeric, errors="coerce")
    are_numbers = numbers.notna().all(axis=None)
    changes = (labels != labels.groupby(rows["name"]).shift()).any(axis=1)
    stretch = changes.groupby(rows["name"]).cumsum()
    steps = rows["trial"][counted].groupby([rows["name"], stretch]).diff()
    is_in_order = steps.notna().any() and not (steps <= 0).any()
    if is_in_order and not (by_number and are_numbers):
        numbers = stretch.rename("stretch")
    elif not are_numbers:
        return rows  # Words have no order of their own.
    return pd.concat([rows["name"], numbers, rows["trial"]], axis=1)


def _column_that_tells_apart(roles: Roles, rows: pd.DataFrame) -> str | None:
    for column in roles.spare() if rows.duplicated().sum() > 1 else ():
        cells = roles.table.text(column)[rows.index]
        if 4 * cells.nunique() <= len(rows) and not rows.assign(cell=cells).duplicated().any():
            return column
    return None
