"""One person's pass through a reaching experiment."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from contextmem.core import checks
from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.tables.batches import fingerprint_of
from contextmem.tables.writing import as_csv

TEMPLATE = """subject,trial,perturbation,feedback,adaptation,cue
example,1,0,1,0.5,
example,2,30,1,1.1,
example,3,30,1,8.9,
example,4,0,0,12.3,
"""


@dataclass(frozen=True, eq=False, repr=False)
class Person:
    name: str
    perturbations: Floats  # (trials,), the largest being ±1; NaN where there is no feedback
    adaptation: Floats  # In the same units, positive when it counters a positive perturbation.
    cues: list[str | None] | None = None

    def __post_init__(self) -> None:
        checks.text("name", self.name)
        perturbations = checks.shaped("perturbations", self.perturbations, (None,), gaps=True)
        adaptation = checks.shaped("adaptation", self.adaptation, perturbations.shape, gaps=True)
        if self.cues is not None and np.array(self.cues, object).shape != perturbations.shape:
            raise InputError(f"cues must be None, or one for each of the {len(adaptation)} trials")
        object.__setattr__(self, "perturbations", perturbations)
        object.__setattr__(self, "adaptation", adaptation)

    @property
    def fingerprint(self) -> bytes:
        return fingerprint_of(self.adaptation)

    @property
    def scale(self) -> float:
        measured = self.adaptation[np.isfinite(self.adaptation)]
        return float(np.quantile(np.abs(measured), 0.9)) if len(measured) > 9 else 0.0

    def __repr__(self) -> str:
        return f"Person({self.name!r}, {len(self.perturbations)} trials)"


def group_mean(people: Sequence[Person]) -> Person | None:
    """The mean, with opposite schedules mirrored. None if the schedules differ otherwise."""
    first = people[0]
    mirrored = []
    for person in people:
        signs = [
            s
            for s in (1, -1)
            if np.array_equal(s * person.perturbations, first.perturbations, equal_nan=True)
        ]
        if not signs or person.cues != first.cues:
            return None
        mirrored.append(signs[0] * person.adaptation)
    mean = pd.DataFrame(mirrored).mean().to_numpy()
    return Person(f"The mean of {len(people)}", first.perturbations, mean, first.cues)


def people_as_csv(people: Iterable[Person]) -> str:
    tables = [
        pd.DataFrame(
            {
                "subject": person.name,
                "trial": np.arange(len(person.adaptation)) + 1,
                "perturbation": person.perturbations,
                "adaptation": person.adaptation,
                "cue": pd.Series(person.cues or [None] * len(person.adaptation), dtype="str"),
            }
        )
        for person in people
    ]
    return as_csv(pd.concat(tables))


def counts(person: Person) -> dict[str, int]:
    return {
        "Trials": len(person.perturbations),
        "Without feedback": int(np.isnan(person.perturbations).sum()),
        "Measured": int(np.isfinite(person.adaptation).sum()),
    }


def as_data(person: Person) -> dict[str, Any]:
    """Plain lists, for a visitor's browser to keep."""
    return {
        "perturbations": person.perturbations.tolist(),
        "adaptation": person.adaptation.tolist(),
        "cues": person.cues,
    }


def from_data(data: dict[str, Any], name: str, _group: str) -> Person:
    return Person(name, data["perturbations"], data["adaptation"], data["cues"])
