"""Which setting is this person?"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from contextmem.core.arrays import Floats
from contextmem.core.estimate import UNKNOWN, Estimate
from contextmem.core.parallel import run_all
from contextmem.core.seeds import Seed
from contextmem.spatial.data.subject import Subject, by_name, counts
from contextmem.spatial.fitting.pull import Lean, fit_lean
from contextmem.spatial.fitting.stickiness import Stickiness, fit_stickiness, own_stickiness

Subjects = Mapping[str, Subject] | Iterable[Subject] | Subject


class Fit(NamedTuple):
    """A part that the person's data cannot give is None."""

    stickiness: Stickiness | None
    lean: Lean | None

    @property
    def rho(self) -> Estimate:
        return self.stickiness.rho if self.stickiness else UNKNOWN

    @property
    def belief(self) -> Floats | None:
        return self.stickiness.belief if self.stickiness else None

    @property
    def pull(self) -> Estimate:
        return self.lean.pull if self.lean else UNKNOWN


def fit(subjects: Subjects, seed: int = 0) -> pd.DataFrame:
    """One row a subject: `rho` and `strategy` from their predictions, and `pull` from recall.

    Intervals are 95%. What a subject's data cannot give is NaN. So is `rho` unless contexts explain
    their predictions better than a running average does.
    """
    named = by_name(subjects)
    return fits_table(named, fit_group(list(named.values()), seed))


def fit_group(group: Sequence[Subject], seed: Seed) -> list[Fit]:
    return run_all([partial(fit_person, subject, seed) for subject in group])


def fit_person(subject: Subject, seed: Seed) -> Fit:
    return Fit(fit_stickiness(subject, seed), fit_lean(subject, seed))


def fits_table(subjects: Mapping[str, Subject], fits: Sequence[Fit]) -> pd.DataFrame:
    rows = []
    for (name, subject), each in zip(subjects.items(), fits, strict=True):
        stickiness, lean = each
        rows.append(
            {
                "subject": name,
                **dict(zip(("rho", "rho_low", "rho_high"), each.rho, strict=True)),
                "guess_share": stickiness.guess_share if stickiness else np.nan,
                **dict(zip(("pull", "pull_low", "pull_high"), each.pull, strict=True)),
                "click_sd": stickiness.click_sd if stickiness else np.nan,
                "cosine": lean.cosine if lean else np.nan,
                "variance_explained": lean.explained[-1] if lean else np.nan,
                "experiment_rho": own_stickiness(subject),
                "predictions": counts(subject)["Predictions"],
                "responses": counts(subject)["Responses"],
                "simulated": subject.origin == "simulated",
                "strategy": stickiness.strategy if stickiness else None,
                "contexts_lead": stickiness.lead if stickiness else np.nan,
                "alpha_above": stickiness.alpha_range[0] if stickiness else np.nan,
                "alpha_below": stickiness.alpha_range[1] if stickiness else np.nan,
            }
        )
    return pd.DataFrame(rows)
