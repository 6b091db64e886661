"""One person's pass through the dot experiment."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from contextmem.core.arrays import Floats, Ints
from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.tables.batches import fingerprint_of

# The label lives in the name, so that it survives being saved and loaded again.
SIMULATED_PREFIX = "simulated"

Origin = Literal["real", "simulated", "own"]


class Predictions(NamedTuple):
    after: Ints  # How many dots had been seen.
    horizon: Ints
    position: Floats  # (predictions, 2)

    def __repr__(self) -> str:
        return f"Predictions({len(self.after)}, each with after, horizon and position)"


@dataclass(frozen=True, eq=False, repr=False)
class Subject:
    """Coordinates are in a circle of radius 1 with y up, in the order studied."""

    name: str
    studied: Floats  # (trials, 2)
    recalled: Floats  # (trials, 2), NaN where there was no response
    blocks: Ints  # (trials,), numbered from 1 in order of appearance; 0 where unknown
    trials: Ints  # (trials,), as numbered in the file
    predictions: Predictions
    origin: Origin = "own"
    title: str = ""  # A demonstration's, which the screen shows in place of its name.
    group: str = ""  # The app's group that it was added to, if any.

    @property
    def fingerprint(self) -> bytes:
        # Different people may be shown the same dots, so with no responses the name counts too.
        name = self.name if "responses" in self.missing else ""
        return name.encode() + fingerprint_of(np.array([self.studied, self.recalled]))

    @property
    def scale(self) -> float:
        return float(np.abs(self.studied).max()) if len(self.studied) > 9 else 0.0

    @property
    def label(self) -> str:
        if self.title:
            return f"{self.title} (simulated)"
        if self.origin == "simulated" and not self.name.startswith(SIMULATED_PREFIX):
            return f"{self.name} (simulated)"
        return f"Subject {self.name}" if self.name.isdecimal() else self.name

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


def dots_only(name: str, studied: Floats) -> Subject:
    count = len(studied)
    none = np.zeros(0, np.int64)
    no_responses = np.full((count, 2), np.nan)
    no_blocks = np.zeros(count, np.int64)
    no_predictions = Predictions(none, none, np.zeros((0, 2)))
    return Subject(name, studied, no_responses, no_blocks, np.arange(count) + 1, no_predictions)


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
        return (
            "the 8 real subjects"
            if len(group) == 8
            else f"{len(group)} of the 8 published subjects"
        )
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
    return named


def counts(subject: Subject) -> dict[str, int]:
    return {
        "Dots": len(subject.studied),
        "Responses": int(np.isfinite(subject.recalled[:, 0]).sum()),
        "Blocks": int(subject.blocks.max()),
        "Predictions": len(subject.predictions.after),
    }
