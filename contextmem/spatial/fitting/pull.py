"""How far a person's recall leans on contexts, beyond their own steady bias.

Their errors are regressed on the paper's shift together with a smooth field of seven terms. The
coefficient on the shift is the pull: 1 is the paper's size, and 0 is none.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from contextmem.core.arrays import Floats
from contextmem.core.estimate import Estimate
from contextmem.core.seeds import Seed
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.fitting.held_out_blocks import (
    Regression,
    folds_of,
    is_tame,
    regress,
    variance_explained,
)
from contextmem.spatial.runs.run import run_filter
from contextmem.spatial.runs.scores import mean_cosine
from contextmem.spatial.simulation.bias import bias_terms

N_RUNS = 32
FEWEST_RESPONSES = 15


class Score(NamedTuple):
    cosine: float
    explained: float


class Lean(NamedTuple):
    pull: Estimate
    field: Floats  # The weights of `bias_terms`.
    # On held-out blocks:
    field_alone: Score
    with_pull: Score


def fit_lean(subject: Subject, seed: Seed) -> Lean | None:
    """None if there are too few responses."""
    errors = subject.recalled - subject.studied
    used = is_tame(errors)
    if used.sum() < FEWEST_RESPONSES:
        return None
    field = bias_terms(subject.studied)
    terms = np.concatenate([field, _papers_shifts(subject.studied, seed)[:, :, None]], axis=2)
    folds = folds_of(subject)
    # A lapse is far from where the person aimed. Judging by the dot would shrink a strong pull.
    used = is_tame(errors - terms @ regress(terms, errors, folds, used).coefficients)
    both = regress(terms, errors, folds, used)
    residuals = (errors - terms @ both.coefficients)[used]
    alone, together = (
        Score(mean_cosine(subject, subject.studied + shifts), variance_explained(subject, shifts))
        for shifts in (regress(field, errors, folds, used).held_out, both.held_out)
    )
    return Lean(_pull(both, residuals), both.coefficients[:-1], alone, together)


def _papers_shifts(dots: Floats, seed: Seed) -> Floats:
    return run_filter(dots, seed=seed, n_runs=N_RUNS).recall() - dots


def _pull(regression: Regression, residuals: Floats) -> Estimate:
    """The wider of the textbook interval and a jackknife, since errors in a block go together."""
    gram = regression.gram
    # What is left of the shifts once the field has taken its share.
    distinct = gram[-1, -1] - gram[-1, :-1] @ np.linalg.lstsq(gram[:-1, :-1], gram[:-1, -1])[0]
    n_folds = len(regression.without_each)
    if distinct < 1e-8 or n_folds < 2:
        return Estimate(np.nan, np.nan, np.nan)
    freedom = residuals.size - len(gram)
    textbook = special.stdtrit(freedom, 0.975) * np.sqrt((residuals**2).sum() / freedom / distinct)
    spread = regression.without_each[:, -1].std() * np.sqrt(n_folds - 1)
    reach = max(textbook, special.stdtrit(n_folds - 1, 0.975) * spread)
    pull = regression.coefficients[-1]
    return Estimate(float(pull), float(pull - reach), float(pull + reach))
