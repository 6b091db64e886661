"""Reading files one after another into one group of people, whatever their task."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.tables.files import File
from contextmem.tables.limits import MAX_SUBJECTS
from contextmem.tables.reading import NoTable, read_tables
from contextmem.tables.table import Table

ODD_SCALE = 2.4  # Times the group's median, or over it.


class Someone(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def fingerprint(self) -> bytes:
        """The same for the same measurements, and only for those."""

    @property
    def scale(self) -> float:
        """How large their measurements are."""


Member = TypeVar("Member", bound=Someone)


@dataclass(frozen=True)
class Loaded(Generic[Member]):
    members: dict[str, Member]
    notes: list[str]  # What was left out, renamed or looks odd, and why.


def tables_with_trials(file: File, has_trials: Callable[[Table], bool]) -> list[Table]:
    """A file's tables, without a workbook's sheets of other things, such as demographics."""
    tables = read_tables(file)
    kept = list(filter(has_trials, tables))
    if not kept:  # The columns have yet to be named, so go by the largest sheet.
        largest = max(tables, key=lambda table: len(table.row_numbers))
        kept = [table for table in tables if table.header == largest.header]
    for table in tables:
        if table not in kept:
            kept[0].notes.extend([*table.notes, f"{table.source}: left out, as it has no trials."])
    return kept


def each_table(
    files: Iterable[File], has_trials: Callable[[Table], bool], notes: list[str]
) -> Iterator[tuple[File, Table]]:
    """One file at a time, to bound memory."""
    no_table = None
    any_table = False
    for file in files:
        try:
            tables = tables_with_trials(file, has_trials)
        except NoTable as error:
            if not file.name.lower().endswith(".json"):
                raise
            no_table = error  # Folders of data often have settings beside it, in JSON.
            notes.append(f"{file.name}: left out, as it has no table.")
            continue
        any_table = True
        yield from ((file, table) for table in tables)
    if no_table and not any_table:
        raise no_table


def fingerprint_of(values: Floats) -> bytes:
    rounded = np.where(np.isnan(values), np.inf, values.round(9)) + 0.0  # That makes -0 into 0.
    return hashlib.sha256(rounded.tobytes()).digest()


def twin_of(
    member: Member, earlier: Mapping[bytes, str], table: Table, notes: list[str]
) -> str | None:
    """The name under which the same data is already here. `earlier` is by fingerprint."""
    if twin := earlier.get(member.fingerprint):
        notes.append(
            f"{table.source}: skipped {member.name}, whose data is already here as {twin}."
        )
    return twin


def free_name(name: str, taken: Mapping[str, object], table: Table, notes: list[str]) -> str:
    if len(taken) >= MAX_SUBJECTS:
        raise InputError(f"{table.source} takes the data past the limit of {MAX_SUBJECTS} subjects")
    free = numbered_name(name, taken)
    if free != name:
        notes.append(f"{table.source}: the name {name} was taken, so it is now {free}.")
    return free


def numbered_name(name: str, taken: Mapping[str, object]) -> str:
    copies = (f"{name} ({number})" for number in range(2, len(taken) + 3))
    return name if name not in taken else next(copy for copy in copies if copy not in taken)


def oddities(members: Mapping[str, Someone]) -> list[str]:
    """What would quietly spoil an analysis of these people together."""
    scales = {name: each.scale for name, each in members.items() if each.scale > 0}
    usual = np.quantile([*scales.values()] or [1], 0.5, method="higher")
    odd = [name for name, scale in scales.items() if not 1 / ODD_SCALE < scale / usual < ODD_SCALE]
    notes = [
        f"The data of {some_of(odd)} is on a very different scale. Are the units the same?"
    ] * bool(odd)
    alike: dict[bytes, list[str]] = {}
    for name, member in members.items():
        alike.setdefault(member.fingerprint, []).append(name)
    return (
        notes
        + [f"{some_of(names)} have identical data." for names in alike.values() if len(names) > 1][
            :5
        ]
    )
