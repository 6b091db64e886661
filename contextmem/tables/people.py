"""Gathering the people of many files into groups, and noticing when one comes twice."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.tables.limits import MAX_SUBJECTS
from contextmem.tables.questions import Dismissal, Question
from contextmem.tables.table import Table

ODD_SCALE = 2.4  # Times the group's median, or over it.
NOISE_SIZE = 60


class Someone(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def fingerprint(self) -> bytes:
        """The same for the same measurements, and only for those."""

    @property
    def noise(self) -> Floats:
        """What is theirs alone in those measurements, and survives a change of units."""

    @property
    def scale(self) -> float:
        """How large their measurements are."""

    def resembles(self, namesake: Self) -> bool:
        """Whether most of their trials are the same, perhaps rounded, or with some left out."""

    def with_more_from(self, copy: Self) -> Self | None:
        """With whatever a second copy of their data adds. None if the two disagree."""


Member = TypeVar("Member", bound=Someone)


@dataclass
class Loaded(Generic[Member]):
    groups: dict[str, dict[str, Member]] = field(default_factory=dict)  # "" is the only, or usual.
    replacing: bool = False  # Whether a corrected copy of someone takes their place, unasked.
    notes: list[str] = field(default_factory=list)  # What was left out, renamed or looks odd.
    n_people: int = 0  # That the files had trials for.
    latest: Member | None = None  # The first in the last table, as it was read.
    n_predictions: int = 0  # That files of predictions alone have added.

    def add(self, group: str, people: Sequence[Member], table: Table) -> None:
        members = self.groups[group] = dict(self.groups.get(group, {}))
        earlier = _Earlier(members)
        self.n_people += len(people)
        self.latest = people[0] if people else self.latest
        corrected = []
        for person in people:
            known = earlier.twin_of(person)
            fuller = known and members[known].with_more_from(person)
            if known and fuller:
                verb = "skipped" if fuller is members[known] else "took only what is new from"
                where = f"whose data is already here as {known}"
                self.notes.append(f"{table.source}: {verb} {person.name}, {where}.")
                members[known] = fuller
            elif known := known or earlier.likeness_of(person) or _namesake_like(person, members):
                corrected.append(known)
                members[known] = renamed(person, known)
            else:
                name = numbered_name(person.name, members)
                members[name] = renamed(person, name)
                if name != person.name:
                    self.notes.append(
                        f"{table.source}: the name {person.name} was taken, so it is now {name}."
                    )
        if len(members) > MAX_SUBJECTS:
            raise InputError(
                f"{table.source} takes the data past the limit of {MAX_SUBJECTS} subjects"
            )
        self.confirm_replacing(corrected, table)

    def confirm_replacing(self, names: Sequence[str], table: Table) -> None:
        if names and not self.replacing:
            problem = f"{table.source} has another version of the data of {some_of(names)}"
            offer = Dismissal("Replace the earlier version", {"replacing": True})
            raise Question(problem, "Leave one of the two out", dismissal=offer)
        self.notes += [f"{table.source}: replaced {some_of(names)}."] * bool(names)

    def members(self, group: str | None = None) -> dict[str, Member]:
        """One group, or everyone. Then someone who is in a group is called GROUP/NAME."""
        if group is not None and str(group) not in self.groups:
            known = some_of(filter(None, self.groups), 10) or "none, as no column has that role"
            raise InputError(f"there is no group {group!r}; there are {known}")
        if group is not None:
            return self.groups[str(group)]
        return {
            key: renamed(member, key)
            for label, members in self.groups.items()
            for name, member in members.items()
            for key in [f"{label}/{name}" if label else name]
        }

    def finished(self) -> Self:
        self.notes += [note for members in self.groups.values() for note in oddities(members)]
        return self


class _Earlier:
    """Finds someone again among those who were here before a table."""

    def __init__(self, members: Mapping[str, Someone]) -> None:
        self._names = list(members)
        self._by_fingerprint = {member.fingerprint: name for name, member in members.items()}
        self._noises = np.reshape(
            [_first(each.noise) for each in members.values()], (-1, NOISE_SIZE)
        )

    def twin_of(self, person: Someone) -> str | None:
        return self._by_fingerprint.get(person.fingerprint) if self._names else None

    def likeness_of(self, person: Someone) -> str | None:
        """Whose noise is nearly all in one ratio to theirs: a new radius, or a mended cell."""
        if not self._names:
            return None
        ratios = np.sort(self._noises / _first(person.noise))  # NaN comes last.
        counts = np.isfinite(ratios).sum(axis=1)
        middles = ratios[np.arange(len(ratios)), counts // 2, None]
        agreeing = (np.abs(ratios / middles - 1) < 0.03).sum(axis=1)
        found = np.flatnonzero((counts >= 8) & (agreeing > 0.75 * counts))
        return self._names[found[0]] if len(found) else None


def _namesake_like(person: Member, members: Mapping[str, Member]) -> str | None:
    return (
        person.name if person.name in members and members[person.name].resembles(person) else None
    )


def overlap(*tables: Floats) -> bool:
    """Whether two arrays share most of their complete rows, to two decimals."""
    first, second = (
        {*map(tuple, rows[np.isfinite(rows).all(axis=1)].round(2).tolist())} for rows in tables
    )
    return len(first & second) >= max(0.5 * min(len(first), len(second)), 8)


def _first(noise: Floats) -> Floats:
    sizes = np.abs(np.r_[noise.ravel()[:NOISE_SIZE], np.zeros(NOISE_SIZE)][:NOISE_SIZE])
    return np.where(sizes > 1e-9, sizes, np.nan)


def renamed(member: Any, name: str) -> Any:
    return member if member.name == name else replace(member, name=name)


def fingerprint_of(values: Floats) -> bytes:
    rounded = np.where(np.isnan(values), np.inf, values.round(9)) + 0.0  # That makes -0 into 0.
    return hashlib.sha256(rounded.tobytes()).digest()


def numbered_name(name: str, taken: Mapping[str, object]) -> str:
    copies = (f"{name} ({number})" for number in range(2, len(taken) + 3))
    return name if name not in taken else next(copy for copy in copies if copy not in taken)


def oddities(members: Mapping[str, Someone]) -> list[str]:
    """What would quietly spoil an analysis of these people together."""
    scales = {name: each.scale for name, each in members.items() if each.scale > 0}
    usual = np.quantile([*scales.values()] or [1], 0.5, method="higher")
    odd = [name for name, scale in scales.items() if not 1 / ODD_SCALE < scale / usual < ODD_SCALE]
    strange = f"The data of {some_of(odd)} is on a very different scale. Are the units the same?"
    alike: dict[bytes, list[str]] = {}
    for name, member in members.items():
        alike.setdefault(member.fingerprint, []).append(name)
    twins = [f"{some_of(names)} have identical data." for names in alike.values() if len(names) > 1]
    return [strange] * bool(odd) + twins[:5]
