"""From files to subjects. The app, the library and the command all read through here."""

import hashlib
import warnings
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from contextmem.core.arrays import Ints
from contextmem.core.errors import InputError
from contextmem.core.turns import checkpoint
from contextmem.spatial.data.circle import check_circle
from contextmem.spatial.data.dots_from_table import read_rows
from contextmem.spatial.data.layouts import (
    AS_IS,
    GAME_COLUMNS,
    RESULT_COLUMNS,
    SAME_ROW,
    Layout,
    has_dots,
    published_layout,
)
from contextmem.spatial.data.line_and_ring import check_limits, check_timing
from contextmem.spatial.data.published import PUBLISHED_FILES
from contextmem.spatial.data.questions import check_responses
from contextmem.spatial.data.subject import SIMULATED_PREFIX, Origin, Predictions, Subject
from contextmem.spatial.model.spaces import DISC, Space
from contextmem.tables.files import File, Source, files_at
from contextmem.tables.limits import MAX_PREDICTIONS, MAX_TRIALS
from contextmem.tables.people import Loaded
from contextmem.tables.questions import remedies_keeping
from contextmem.tables.reading import each_table
from contextmem.tables.roles import Given
from contextmem.tables.table import Table


def load(
    path: Source,
    *,
    columns: Given | None = None,
    centre: tuple[float, float] | None = None,
    radius: float | None = None,
    y_down: bool = False,
    angles: str | None = None,
    as_is: bool = False,
    group: str | None = None,
    limits: tuple[float, float] | None = None,
    period: float | None = None,
) -> dict[str, Subject]:
    """Read subjects, by name, from a CSV, TSV, JSON or Excel file, a folder, a list or a DataFrame.

    `columns` maps roles (x, y, x_resp, y_resp, subject, trial, block, session, episode, horizon,
    group; or r, theta, r_resp and theta_resp, with `angles` "degrees" or "radians") to a column, a
    list of columns to merge, or None. `centre` and `radius` place the circle in the file's units.
    A line needs its `limits` and a ring its `period`, and their roles are value, response,
    prediction_before and prediction_after. `as_is` takes responses that do not follow the dots.
    With a group column, subjects are called GROUP/NAME, unless `group` picks one. Rows left out
    become warnings.
    """
    layout = Layout(columns or {}, centre, radius, y_down, angles, as_is, limits, period)
    with remedies_keeping(layout.columns):
        loaded = read_files(files_at(path), layout)
    for note in loaded.notes:
        warnings.warn(note, stacklevel=2)
    return loaded.members(group)


def read_files(
    files: Iterable[File], layout: Layout | None = None, into: Loaded[Subject] | None = None
) -> Loaded[Subject]:
    """The files' subjects, with their predictions joined."""
    loaded = into or Loaded()
    layout = layout or Layout()
    loose: list[tuple[Table, str, Space, dict[str, _Part]]] = []
    tables = each_table(files, partial(has_dots, layout), layout.columns, loaded.notes)
    for file, group, table in tables:
        own_layout = (layout == Layout() and published_layout(table)) or layout
        roles, axes = own_layout.resolve(table)
        space, rows = read_rows(table, own_layout, roles, axes, loaded.notes)
        _check_one_space(table, space, loaded.groups.get(group, {}).values())
        parts = dict(_by_subject(space, rows))
        # The authors keep predictions in a file of their own.
        apart = {name: part for name, part in parts.items() if (part.horizon > 0).all()}
        loose += [(table, group, space, apart)] * bool(apart)
        is_published = hashlib.sha256(file.content).hexdigest() in PUBLISHED_FILES.values()
        subjects = [
            _subject(table, name, space, part, is_published, loaded.notes)
            for name, part in parts.items()
            if name not in apart
        ]
        if space == DISC:
            check_circle(roles, subjects, own_layout)
        else:
            check_limits(roles, subjects)
        is_our_export = table.has(AS_IS) or table.has(*GAME_COLUMNS) or table.has(*RESULT_COLUMNS)
        if not (layout.as_is or is_our_export):
            check_responses(roles, subjects, loaded.notes)
            check_timing(roles, space, rows)
        loaded.add(group, subjects, table)
    for table, group, space, apart in loose:
        _join_predictions(loaded, group, table, space, apart)
    return loaded.finished()


def _check_one_space(table: Table, space: Space, others: Collection[Subject]) -> None:
    for other in list(others)[:1]:
        if str(other.space) != str(space):
            raise InputError(
                f"{table.source} has {space}, but {other.name} has {other.space}. They cannot "
                "share a group, so add or load them separately, under another group's name"
            )


class _Part(NamedTuple):
    """One subject's rows of one table, in file order."""

    row: np.ndarray
    trial: np.ndarray
    horizon: np.ndarray
    block: np.ndarray
    studied: np.ndarray
    response: np.ndarray
    episode: np.ndarray
    same_row: np.ndarray  # The predictions made before and after the row's value.


def _by_subject(space: Space, rows: pd.DataFrame) -> Iterator[tuple[str, _Part]]:
    whole = _Part(
        rows.index.to_numpy(),
        rows["trial"].to_numpy(),
        rows["horizon"].to_numpy(),
        rows["block"].factorize()[0],
        rows[list(space.axes)].to_numpy(),
        rows[list(space.response_axes)].to_numpy(),
        rows["episode"].groupby(rows["subject"]).ffill().factorize()[0],
        rows[list(SAME_ROW)].to_numpy(),
    )
    for name, places in rows.groupby("subject", sort=False).indices.items():
        checkpoint()
        yield name, _Part(*(column[places] for column in whole))


def _subject(
    table: Table, name: str, space: Space, part: _Part, is_published: bool, notes: list[str]
) -> Subject:
    dots = np.flatnonzero(part.horizon == 0)
    if len(dots) > MAX_TRIALS:
        raise InputError(
            f"{table.source}: {name} has {len(dots):,} trials; the limit is {MAX_TRIALS:,}"
        )
    dots = dots[np.argsort(part.trial[dots], kind="stable")]
    trials = part.trial[dots].astype(np.int64)
    blocks = pd.factorize(np.where(part.block[dots] < 0, np.nan, part.block[dots]))[0] + 1
    origin: Origin = "simulated" if name.startswith(SIMULATED_PREFIX) else "own"
    return Subject(
        name,
        part.studied[dots],
        part.response[dots],
        blocks,
        trials,
        _predictions(table, name, trials, _with_same_row(part, dots), notes),
        "real" if is_published else origin,
        space=space,
        episodes=part.episode[dots],
    )


def _with_same_row(part: _Part, dots: Ints) -> _Part:
    """With a row of its own for each prediction that shares one. `dots` are the rows, in order."""
    before, after = part.same_row[dots].T
    # One made before a value follows the value before that, if they are in the same episode.
    before = np.where(np.diff(part.episode[dots]) == 0, before[1:], np.nan)
    answers = np.r_[after, before]
    if not (made := np.isfinite(answers)).any():
        return part
    added = _Part(*(column[np.r_[dots, dots[:-1]][made]] for column in part))
    gaps = np.diff(part.trial[dots])  # A longer one than usual has lost a value.
    horizons = np.r_[np.ones(len(dots)), np.ceil(gaps / gaps.min(initial=np.inf))][made]
    added = added._replace(horizon=horizons, response=answers[made, None])
    return _Part(*map(np.concatenate, zip(part, added, strict=True)))


def _predictions(
    table: Table, name: str, trials: Ints, part: _Part, notes: list[str]
) -> Predictions:
    asked = part.horizon > 0
    if asked.sum() > MAX_PREDICTIONS:
        raise InputError(
            f"{table.source}: {name} has {asked.sum():,} predictions; the limit is "
            f"{MAX_PREDICTIONS:,}"
        )
    known = asked & np.isin(part.trial, trials)
    notes += table.left_out(
        list(part.row[asked & ~known]), "of predictions after a trial that is not there"
    )
    after = np.searchsorted(trials, part.trial[known]) + 1
    return Predictions.of_rows(np.column_stack([after, part.horizon[known], part.response[known]]))


def _join_predictions(
    loaded: Loaded[Subject], group: str, table: Table, space: Space, apart: dict[str, _Part]
) -> None:
    subjects = loaded.groups[group]
    if not subjects or (subjects.keys().isdisjoint(apart) and not loaded.n_people):
        raise InputError(
            f"{table.source} has no studied dots, and its predictions belong to nobody here"
        )
    added = {}
    corrected = []
    for name, part in apart.items():
        if f"{name} (2)" in subjects:
            raise InputError(
                f"{table.source} has predictions by {name}, but two subjects have that name"
            )
        if not (subject := subjects.get(name)):
            loaded.notes += table.left_out(
                list(part.row), f"of predictions by {name}, who has no studied dots"
            )
            continue
        if str(space) != str(subject.space):
            raise InputError(f"{table.source} has predictions by {name}, who saw {subject.space}")
        if space != subject.space:  # The same ring, with its seam in another place.
            answers = subject.space.in_model_units(space.in_file_units(part.response))
            part = part._replace(response=answers)
        new = _predictions(table, name, subject.trials, part, loaded.notes)
        joined, n_replaced = subject.predictions.updated_by(new)
        if len(joined.after) > MAX_PREDICTIONS:
            raise InputError(
                f"{table.source} takes {name} past the limit of {MAX_PREDICTIONS:,} predictions"
            )
        corrected += [name] * bool(n_replaced)
        added[name] = len(joined.after) - len(subject.predictions.after) + n_replaced
        if added[name]:
            subjects[name] = replace(subject, predictions=joined)
    loaded.confirm_replacing(corrected, table)
    loaded.n_predictions += sum(added.values())
