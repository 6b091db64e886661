"""One person's pass through an experiment on dots, or on values along a line or a ring."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from contextmem.core import checks
from contextmem.core.arrays import Floats, Ints
from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.spatial.model.filtering import Stimuli, checked_dots
from contextmem.spatial.model.spaces import DISC, Space
from contextmem.tables.limits import MAX_TRIALS
from contextmem.tables.people import fingerprint_of, overlap

# The label lives in the name, so that it survives being saved and loaded again.
SIMULATED_PREFIX = "simulated"
MADE_UP = " (made up)"  # After the name of a player, for the dots that they tapped in.

Origin = Literal["real", "simulated", "own"]


class Predictions(NamedTuple):
    after: Ints  # How many dots had been seen.
    horizon: Ints
    position: Floats  # (predictions, dims)

    @classmethod
    def of_rows(cls, rows: Floats) -> "Predictions":
        """From rows of after, horizon and position, in any order."""
        rows = rows[np.lexsort((rows[:, 1], rows[:, 0]))]
        after, horizon = rows[:, :2].T.astype(np.int64)
        return cls(after, horizon, rows[:, 2:].copy())

    def updated_by(self, newer: "Predictions") -> tuple["Predictions", int]:
        """Both sets, and how many of these gave way to another version: a new answer or horizon."""
        old, new = (
            {(*row[:2], *np.round(row[2:], 9)): row for row in np.column_stack(each).tolist()}
            for each in (self, newer)
        )
        fresh = [key for key in new if key not in old]
        answered = {part for key in fresh for part in (key[:2], (key[0], *key[2:]))}
        kept = [
            row
            for key, row in old.items()
            if key in new or answered.isdisjoint([key[:2], (key[0], *key[2:])])
        ]
        rows = np.reshape([*kept, *(new[key] for key in fresh)], (-1, 2 + self.position.shape[1]))
        return self.of_rows(rows), len(old) - len(kept)

    def __repr__(self) -> str:
        return f"Predictions({len(self.after)}, each with after, horizon and position)"


@dataclass(frozen=True, eq=False, repr=False)
class Subject:
    """Positions are in the model's units, and in the order studied. In the disc, y is up."""

    name: str
    studied: Floats  # (trials, dims)
    recalled: Floats  # (trials, dims), NaN where there was no response
    blocks: Ints  # (trials,), numbered from 1 in order of appearance; 0 where unknown
    trials: Ints  # (trials,), as numbered in the file
    predictions: Predictions
    origin: Origin = "own"
    title: str = ""  # A demonstration's, which the screen shows in place of its name.
    group: str = ""  # The app's group that it was added to, if any.
    space: Space = DISC
    episodes: Ints | None = None  # (trials,), from 1. None if there is only one.

    def __post_init__(self) -> None:
        """Compiled code trusts these shapes and numbers, and would crash on others."""
        if not isinstance(self.space, Space):
            raise InputError("space must be the space of a Subject, as contextmem.load gives")
        dims = self.space.dims
        studied = checks.shaped("studied", self.studied, (None, dims))
        count = len(studied)
        recalled = checks.shaped("recalled", self.recalled, (count, dims), gaps=True)
        recalled[np.isnan(recalled).any(axis=1)] = np.nan  # Half a response is none.
        checked = {
            "name": checks.text("name", self.name),
            "studied": studied,
            "recalled": recalled,
            "blocks": checks.wholes("blocks", self.blocks, count, 0, MAX_TRIALS),
            "trials": checks.wholes("trials", self.trials, count, -(2**62), 2**62),
            "predictions": _checked_predictions(self.predictions, count, dims),
            "episodes": _checked_episodes(self.episodes, count),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @property
    def stimuli(self) -> Stimuli:
        """Checked, for a filter."""
        return Stimuli(checked_dots(self.studied, self.space), self.space, self.episodes)

    @property
    def errors(self) -> Floats:
        """From each dot to where it was recalled."""
        return self.space.offset(self.studied, self.recalled)

    @property
    def fingerprint(self) -> bytes:
        # Different people may be shown the same dots, so with no responses the name counts too.
        name = self.name if "responses" in self.missing else ""
        return name.encode() + fingerprint_of(np.array([self.studied, self.recalled]))

    @property
    def noise(self) -> Floats:
        return self.errors

    def resembles(self, namesake: "Subject") -> bool:
        if "responses" in (*self.missing, *namesake.missing):
            return overlap(self.studied, namesake.studied)
        return overlap(*(np.hstack([each.studied, each.recalled]) for each in (self, namesake)))

    def with_more_from(self, copy: "Subject") -> "Subject | None":
        joined, n_replaced = self.predictions.updated_by(copy.predictions)
        both_have_blocks = self.blocks.any() and copy.blocks.any()
        if not np.array_equal(self.stimuli.opens, copy.stimuli.opens):
            return None
        if n_replaced or (both_have_blocks and (self.blocks != copy.blocks).any()):
            return None
        blocks = self.blocks if self.blocks.any() else copy.blocks
        if len(joined.after) <= len(self.predictions.after) and (blocks == self.blocks).all():
            return self
        return replace(self, blocks=blocks, predictions=joined)

    @property
    def scale(self) -> float:
        is_telling = len(self.studied) > 9 and MADE_UP not in self.name
        return float(np.abs(self.studied).max()) if is_telling else 0.0

    @property
    def label(self) -> str:
        return label_of(self.title or self.name, bool(self.title) or self.origin == "simulated")

    @property
    def missing(self) -> list[str]:
        """Which of responses, blocks and predictions this subject has none of."""
        present = {
            "responses": np.isfinite(self.recalled).any(),
            "blocks": self.blocks.any(),
            "predictions": len(self.predictions.after),
        }
        return [what for what, has in present.items() if not has]

    def __repr__(self) -> str:
        predictions = f"{len(self.predictions.after)} predictions"
        return f"Subject({self.name!r}, {len(self.studied)} trials, {predictions}, {self.origin})"


def _checked_predictions(given: Predictions, n_trials: int, dims: int) -> Predictions:
    """In the order in which they were made."""
    if not isinstance(given, tuple | list) or len(given) != 3:
        raise InputError("predictions must hold after, horizon and position")
    position = checks.shaped("predictions.position", given[2], (None, dims))
    after = checks.wholes("predictions.after", given[0], len(position), 1, n_trials)
    horizon = checks.wholes("predictions.horizon", given[1], len(position), 1, 2**62)
    order = np.argsort(after, kind="stable")
    return Predictions(after[order], horizon[order], position[order])


def _checked_episodes(given: Ints | None, n_trials: int) -> Ints | None:
    if given is None:
        return None
    changes = np.diff(checks.wholes("episodes", given, n_trials, -(2**62), 2**62)) != 0
    return np.r_[1, 1 + changes.cumsum()] if changes.any() else None


def label_of(name: str, is_simulated: bool) -> str:
    if is_simulated and not name.startswith(SIMULATED_PREFIX):
        return f"{name} (simulated)"
    return f"Subject {name}" if name.isdecimal() else name


def dots_only(name: str, studied: Floats, space: Space = DISC) -> Subject:
    count = len(studied)
    none = np.zeros(0, np.int64)
    return Subject(
        name,
        studied,
        recalled=np.full((count, space.dims), np.nan),
        blocks=np.zeros(count, np.int64),
        trials=np.arange(count) + 1,
        predictions=Predictions(none, none, np.zeros((0, space.dims))),
        space=space,
    )


def describe(group: Sequence[Subject]) -> str:
    """What to call a group, in the middle of a sentence."""
    origins = [subject.origin for subject in group]
    count = f"{len(group)} subject{'s' * (len(group) > 1)}"
    if set(origins) == {"simulated"}:
        count = count.replace(" ", " simulated ")
    elif simulated := origins.count("simulated"):
        count += f", {simulated} of them simulated"
    if group[0].group:
        return f"the group “{group[0].group}” ({count})"
    if set(origins) == {"real"}:
        some = f"{len(group)} of the 8 published subjects"
        return "the 8 real subjects" if len(group) == 8 else some
    return f"the {count}"


def what_is_missing(subjects: Iterable[Subject]) -> str:
    """One line on the subjects who lack responses, blocks or predictions; empty if none do."""
    lacking: dict[str, list[str]] = {}
    for subject in subjects:
        for what in subject.missing:
            lacking.setdefault(what, []).append(subject.label)
    parts = [f"No {what} for {some_of(names)}." for what, names in lacking.items()]
    return " ".join([*parts, "Results that need them are left out."]) if parts else ""


def first_trials(subject: Subject, count: int) -> Subject:
    """The subject as if the experiment had stopped after `count` dots."""
    asked = subject.predictions.after <= count
    after, horizon, position = subject.predictions
    return replace(
        subject,
        studied=subject.studied[:count],
        recalled=subject.recalled[:count],
        blocks=subject.blocks[:count],
        trials=subject.trials[:count],
        episodes=None if subject.episodes is None else subject.episodes[:count],
        predictions=Predictions(after[asked], horizon[asked], position[asked]),
    )


def by_name(subjects: Mapping[str, Subject] | Iterable[Subject] | Subject) -> dict[str, Subject]:
    if isinstance(subjects, Mapping):
        named = dict(subjects)
    else:
        listed = list(subjects) if isinstance(subjects, Iterable) else [subjects]
        named = {getattr(subject, "name", ""): subject for subject in listed}
        if len(named) < len(listed) and "" not in named:
            raise InputError("subjects must have different names")
    if not named or not all(isinstance(subject, Subject) for subject in named.values()):
        raise InputError("subjects must be one or more Subjects, as contextmem.load returns")
    for subject in named.values():
        checked_dots(subject.studied, subject.space)
    return named


def counts(subject: Subject) -> dict[str, int]:
    return {
        "Dots": len(subject.studied),
        "Responses": int(np.isfinite(subject.recalled[:, 0]).sum()),
        "Blocks": int(subject.blocks.max()),
        "Predictions": len(subject.predictions.after),
        **({} if subject.episodes is None else {"Episodes": int(subject.episodes[-1])}),
    }
