"""One person's pass through a reaching experiment."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from contextmem.core import checks
from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.tables.people import fingerprint_of, overlap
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
    trials: Floats | None = None  # As numbered in the file, if they were.
    size: float = 1.0  # Of the largest perturbation, in the file's units.

    def __post_init__(self) -> None:
        checks.text("name", self.name)
        perturbations = checks.shaped("perturbations", self.perturbations, (None,), gaps=True)
        adaptation = checks.shaped("adaptation", self.adaptation, perturbations.shape, gaps=True)
        if self.cues is not None and np.array(self.cues, object).shape != perturbations.shape:
            raise InputError(f"cues must be None, or one for each of the {len(adaptation)} trials")
        if self.trials is not None:
            trials = checks.shaped("trials", self.trials, adaptation.shape)
            object.__setattr__(self, "trials", trials)
        object.__setattr__(self, "perturbations", perturbations)
        object.__setattr__(self, "adaptation", adaptation)

    @property
    def fingerprint(self) -> bytes:
        return fingerprint_of(self.adaptation)

    @property
    def noise(self) -> Floats:
        return self.adaptation

    def resembles(self, namesake: "Person") -> bool:
        reaches = self.adaptation, namesake.adaptation
        return overlap(*(np.column_stack([each[:-2], each[1:-1], each[2:]]) for each in reaches))

    def with_more_from(self, copy: "Person") -> "Person | None":
        is_same = np.array_equal(self.perturbations, copy.perturbations, equal_nan=True)
        return self if is_same and self.cues == copy.cues else None

    @property
    def numbers(self) -> Floats:
        in_order = np.arange(1, len(self.adaptation) + 1, dtype=float)
        return in_order if self.trials is None else self.trials

    @property
    def scale(self) -> float:
        measured = self.adaptation[np.isfinite(self.adaptation)]
        return float(np.quantile(np.abs(measured), 0.9)) if len(measured) > 9 else 0.0

    def __repr__(self) -> str:
        return f"Person({self.name!r}, {len(self.perturbations)} trials)"


def people_as_csv(people: Iterable[Person]) -> str:
    tables = [
        pd.DataFrame(
            {
                "subject": person.name,
                "trial": pd.Series(person.numbers).convert_dtypes(),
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
        "trials": None if person.trials is None else person.trials.tolist(),
        "size": person.size,
    }


def from_data(data: dict[str, Any], name: str, _group: str) -> Person:
    given = data["perturbations"], data["adaptation"], data["cues"]
    return Person(name, *given, data.get("trials"), data.get("size", 1.0))
