"""From files to subjects. The app, the library and the command all read through here."""

import hashlib
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from contextmem.core.errors import InputError
from contextmem.core.turns import checkpoint
from contextmem.spatial.data.circle import Circle, misfit, propose_circle
from contextmem.spatial.data.dots_from_table import read_rows
from contextmem.spatial.data.layouts import Layout, published_layout
from contextmem.spatial.data.published import PUBLISHED_FILES
from contextmem.spatial.data.subject import (
    SIMULATED_PREFIX,
    Origin,
    Predictions,
    Subject,
    under_free_name,
)
from contextmem.tables.file_cells import File
from contextmem.tables.files import PathLike, data_files, read_file
from contextmem.tables.limits import MAX_SUBJECTS, MAX_TRIALS
from contextmem.tables.table import Table, read_tables


class Loaded(NamedTuple):
    subjects: dict[str, Subject]
    notes: list[str]  # What was left out or renamed, and why.


class NeedsCircle(InputError):
    """The data is sound, but the reader has to be told where the circle is."""

    def __init__(self, problem: str, proposal: Circle) -> None:
        x, y, radius = self.proposal = proposal
        super().__init__(
            f"{problem}. Give the circle in the file's units, perhaps --centre {x:g} {y:g} "
            f"--radius {radius:g}, and --y-down for screen pixels (centre=, radius= and y_down= "
            "in Python)"
        )


def load(
    path: PathLike | Sequence[PathLike],
    *,
    columns: Mapping[str, str | None] | None = None,
    centre: tuple[float, float] | None = None,
    radius: float | None = None,
    y_down: bool = False,
    angles: str | None = None,
) -> dict[str, Subject]:
    """Read subjects, by name, from a CSV, TSV or Excel file, a folder of them, or a list.

    `columns` maps roles (x, y, x_resp, y_resp, subject, trial, block, horizon; or r, theta, r_resp
    and theta_resp, with `angles` "degrees" or "radians") to the file's columns. `centre` and
    `radius` place the circle in the file's units. Rows left out are reported as warnings.
    """
    subjects, notes = read_paths(path, Layout(columns or {}, centre, radius, y_down, angles))
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return subjects


def read_paths(path: PathLike | Sequence[PathLike], layout: Layout | None = None) -> Loaded:
    try:
        return read_files(map(read_file, data_files(path)), layout)
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None


def read_files(files: Iterable[File], layout: Layout | None = None) -> Loaded:
    subjects: dict[str, Subject] = {}
    notes: list[str] = []
    loose_predictions = []
    repeated = set()
    layout = layout or Layout()
    for table, is_published in _tables(files):
        own_layout = (layout == Layout() and published_layout(table)) or layout
        rows, row_notes = read_rows(table, own_layout)
        notes += row_notes
        if len(subjects) + rows.loc[rows["horizon"] == 0, "subject"].nunique() > MAX_SUBJECTS:
            raise InputError(
                f"{table.source} takes the data past the limit of {MAX_SUBJECTS} subjects"
            )
        for name, part in _by_subject(rows):
            checkpoint()
            if (part.horizon > 0).all():  # The authors keep predictions in a file of their own.
                loose_predictions.append((table, name, part))
                continue
            origin: Origin = "simulated" if name.startswith(SIMULATED_PREFIX) else "own"
            subject = _subject(table, name, part, "real" if is_published else origin)
            subject = under_free_name(_with_predictions(table, subject, part, notes), subjects)
            _check_circle(table, subject, own_layout, rows)
            if subject.name != name:
                repeated.add(name)
                notes.append(
                    f"{table.source}: the name {name} was taken, so it is now {subject.name}."
                )
            subjects[subject.name] = subject
    for table, name, part in loose_predictions:
        if name in repeated:
            raise InputError(
                f"{table.source} has predictions by {name}, but two subjects have that name"
            )
        if name in subjects:
            subjects[name] = _with_predictions(table, subjects[name], part, notes)
        else:
            notes += table.left_out(
                list(part.row), f"of predictions by {name}, who has no studied dots"
            )
    if not subjects:
        raise InputError("the data has no studied dots")
    return Loaded(subjects, notes)


def _tables(files: Iterable[File]) -> Iterator[tuple[Table, bool]]:
    """One file at a time, to bound memory, with whether it is one of the authors'."""
    for file in files:
        is_published = hashlib.sha256(file.content).hexdigest() in PUBLISHED_FILES.values()
        yield from ((table, is_published) for table in read_tables(file))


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
        part = _Part(*(column[places] for column in whole))
        unnumbered = np.isnan(part.trial).all()
        yield name, part._replace(trial=np.cumsum(part.horizon == 0)) if unnumbered else part


def _subject(table: Table, name: str, part: _Part, origin: Origin) -> Subject:
    dots = np.flatnonzero(part.horizon == 0)
    if len(dots) > MAX_TRIALS:
        raise InputError(
            f"{table.source}: {name} has {len(dots):,} trials; the limit is {MAX_TRIALS:,}"
        )
    dots = dots[np.argsort(part.trial[dots], kind="stable")]
    trials = part.trial[dots].astype(np.int64)
    for twice in np.flatnonzero(np.diff(trials) == 0)[:1]:
        raise InputError(
            f"{table.source}, rows {part.row[dots[twice]]} and {part.row[dots[twice + 1]]}: "
            f"subject {name} has trial {trials[twice]} twice"
        )
    blocks = pd.factorize(np.where(part.block[dots] < 0, np.nan, part.block[dots]))[0] + 1
    none = Predictions(trials[:0], trials[:0], part.response[:0])
    return Subject(name, part.studied[dots], part.response[dots], blocks, trials, none, origin)


def _with_predictions(table: Table, subject: Subject, part: _Part, notes: list[str]) -> Subject:
    asked = part.horizon > 0
    known = asked & np.isin(part.trial, subject.trials)
    notes += table.left_out(
        list(part.row[asked & ~known]), "of predictions after a trial that is not there"
    )
    earlier = subject.predictions
    after = np.r_[earlier.after, np.searchsorted(subject.trials, part.trial[known]) + 1]
    horizon = np.r_[earlier.horizon, part.horizon[known].astype(np.int64)]
    position = np.r_[earlier.position, part.response[known]]
    order = np.lexsort((horizon, after))
    return replace(subject, predictions=Predictions(after[order], horizon[order], position[order]))


def _check_circle(table: Table, subject: Subject, layout: Layout, rows: pd.DataFrame) -> None:
    clicks = subject.recalled, subject.predictions.position
    problems = (misfit(subject.studied, each, layout.radius is not None) for each in clicks)
    if not (problem := next(filter(None, problems), None)):
        return
    points = rows.loc[rows["horizon"] == 0, ["x", "y"]].to_numpy() * (1, -1 if layout.y_down else 1)
    polar = "r" in layout.resolve(table)
    offset = np.zeros(2) if polar or layout.centre is None else layout.centre
    proposal = propose_circle(points * (layout.radius or 1) + offset, polar)
    raise NeedsCircle(f"{table.source}, subject {subject.name}: {problem}", proposal)
