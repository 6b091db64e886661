"""From files to subjects. The app, the library and the command all read through here."""

import hashlib
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from contextmem.core.errors import InputError
from contextmem.core.turns import checkpoint
from contextmem.spatial.data.circle import check_circle
from contextmem.spatial.data.dots_from_table import read_rows
from contextmem.spatial.data.layouts import Layout, has_dots, published_layout
from contextmem.spatial.data.published import PUBLISHED_FILES
from contextmem.spatial.data.subject import SIMULATED_PREFIX, Origin, Predictions, Subject
from contextmem.tables.batches import Loaded, each_table, free_name, oddities, twin_of
from contextmem.tables.files import File, Source, files_at
from contextmem.tables.limits import MAX_PREDICTIONS, MAX_TRIALS
from contextmem.tables.table import Table


def load(
    path: Source,
    *,
    columns: Mapping[str, str | None] | None = None,
    centre: tuple[float, float] | None = None,
    radius: float | None = None,
    y_down: bool = False,
    angles: str | None = None,
) -> dict[str, Subject]:
    """Read subjects, by name, from a CSV, TSV, JSON or Excel file, a folder, a list or a DataFrame.

    `columns` maps roles (x, y, x_resp, y_resp, subject, trial, block, session, horizon; or r,
    theta, r_resp and theta_resp, with `angles` "degrees" or "radians") to the file's columns.
    `centre` and `radius` place the circle in the file's units. Rows left out become warnings.
    """
    loaded = read_files(files_at(path), Layout(columns or {}, centre, radius, y_down, angles))
    for note in loaded.notes:
        warnings.warn(note, stacklevel=2)
    return loaded.members


def read_files(
    files: Iterable[File], layout: Layout | None = None, group: Mapping[str, Subject] | None = None
) -> Loaded[Subject]:
    """The `group`, with the files' subjects added and their predictions joined."""
    subjects = dict(group or {})
    layout = layout or Layout()
    notes: list[str] = []
    loose_predictions = []
    repeated = set()
    for file, table in each_table(files, partial(has_dots, layout), notes):
        own_layout = (layout == Layout() and published_layout(table)) or layout
        rows, row_notes = read_rows(table, own_layout)
        notes += row_notes
        is_published = hashlib.sha256(file.content).hexdigest() in PUBLISHED_FILES.values()
        earlier = {subject.fingerprint: name for name, subject in subjects.items()}
        added = []
        for name, part in _by_subject(rows):
            if (part.horizon > 0).all():  # The authors keep predictions in a file of their own.
                loose_predictions.append((table, name, part))
                continue
            origin: Origin = "simulated" if name.startswith(SIMULATED_PREFIX) else "own"
            subject = _subject(table, name, part, "real" if is_published else origin)
            if twin := twin_of(subject, earlier, table, notes):
                subject = _with_blocks_of(subject, subjects[twin], table, notes)
            elif (free := free_name(name, subjects, table, notes)) != name:
                subject = replace(subject, name=free)
                repeated.add(name)
            added.append(_with_predictions(table, subject, part, notes))
            subjects[subject.name] = added[-1]
        check_circle(table, added, own_layout)

    for table, name, part in loose_predictions:
        if name in repeated or f"{name} (2)" in subjects:
            raise InputError(
                f"{table.source} has predictions by {name}, but two subjects have that name"
            )
        if name in subjects:
            subjects[name] = _with_predictions(table, subjects[name], part, notes)
        else:
            notes += table.left_out(
                list(part.row), f"of predictions by {name}, who has no studied dots"
            )
    if not subjects or (
        loose_predictions
        and not any(name in subjects for _, name, _ in loose_predictions)
        and len(subjects) == len(group or {})
    ):
        raise InputError("the data has no studied dots, and its predictions belong to nobody here")
    return Loaded(subjects, notes + oddities(subjects))


class _Part(NamedTuple):
    """One subject's rows of one table, in file order."""

    row: np.ndarray
    trial: np.ndarray
    horizon: np.ndarray
    block: np.ndarray
    studied: np.ndarray
    response: np.ndarray


def _by_subject(rows: pd.DataFrame) -> Iterator[tuple[str, _Part]]:
    whole = _Part(
        rows.index.to_numpy(),
        rows["trial"].to_numpy(),
        rows["horizon"].to_numpy(),
        rows["block"].factorize()[0],
        rows[["x", "y"]].to_numpy(),
        rows[["x_resp", "y_resp"]].to_numpy(),
    )
    for name, places in rows.groupby("subject", sort=False).indices.items():
        checkpoint()
        yield name, _Part(*(column[places] for column in whole))


def _subject(table: Table, name: str, part: _Part, origin: Origin) -> Subject:
    dots = np.flatnonzero(part.horizon == 0)
    if len(dots) > MAX_TRIALS:
        raise InputError(
            f"{table.source}: {name} has {len(dots):,} trials; the limit is {MAX_TRIALS:,}"
        )
    dots = dots[np.argsort(part.trial[dots], kind="stable")]
    trials = part.trial[dots].astype(np.int64)
    blocks = pd.factorize(np.where(part.block[dots] < 0, np.nan, part.block[dots]))[0] + 1
    none = Predictions(trials[:0], trials[:0], part.response[:0])
    return Subject(name, part.studied[dots], part.response[dots], blocks, trials, none, origin)


def _with_blocks_of(copy: Subject, subject: Subject, table: Table, notes: list[str]) -> Subject:
    """A second copy of someone's data may be the fuller one."""
    if copy.blocks.any() and not subject.blocks.any():
        notes.append(f"{table.source}: its blocks are added to {subject.name}.")
        return replace(subject, blocks=copy.blocks)
    if copy.blocks.any() and (copy.blocks != subject.blocks).any():
        notes.append(f"{table.source} gives {subject.name} other blocks; the first are kept.")
    return subject


def _with_predictions(table: Table, subject: Subject, part: _Part, notes: list[str]) -> Subject:
    asked = part.horizon > 0
    known = asked & np.isin(part.trial, subject.trials)
    notes += table.left_out(
        list(part.row[asked & ~known]), "of predictions after a trial that is not there"
    )
    after = np.searchsorted(subject.trials, part.trial[known]) + 1
    rows = np.column_stack([after, part.horizon[known], part.response[known]])
    if len(earlier := np.column_stack(subject.predictions)):
        had = set(map(tuple, earlier.round(9).tolist()))
        is_new = np.array([row not in had for row in map(tuple, rows.round(9).tolist())], bool)
        notes += table.left_out(
            list(part.row[known][~is_new]), "of predictions that are already here"
        )
        rows = np.vstack([earlier, rows[is_new]])
    if len(rows) > MAX_PREDICTIONS:
        raise InputError(
            f"{table.source}: {subject.name} has {len(rows):,} predictions; the limit "
            f"is {MAX_PREDICTIONS:,}"
        )
    rows = rows[np.lexsort((rows[:, 1], rows[:, 0]))]
    after, horizon = rows[:, :2].T.astype(np.int64)
    return replace(subject, predictions=Predictions(after, horizon, rows[:, 2:].copy()))
