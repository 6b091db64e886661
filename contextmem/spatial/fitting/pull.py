"""How far a person's recall leans on contexts, beyond all that could pass for that.

Their errors are regressed on the model's shift together with a steady bias, a lean toward the
middle of a quadrant, and a lean toward the previous dot. The coefficient on the shift is the pull:
1 is the model's own size, and 0 is none.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from contextmem.core.arrays import Floats
from contextmem.core.estimate import UNKNOWN, Estimate
from contextmem.core.seeds import Seed
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.fitting.held_out_blocks import (
    Regression,
    folds_of,
    is_tame,
    regress,
    variance_explained,
)
from contextmem.spatial.model.filtering import each_run, filter_once, mean_shifts
from contextmem.spatial.runs.averages import previous_dots, running_average
from contextmem.spatial.runs.scores import mean_cosine
from contextmem.spatial.simulation.people import pull_settings

N_RUNS = 32
FEWEST_RESPONSES = 15
FEWEST_TAME = 0.6  # Of the responses. Any fewer, and the person is not recalling the dots.
REACHES = np.array([np.inf, 0.15, 0.4])  # The SDs of the windows on the step to the previous dot.
AVERAGES_RATE = 0.3
# In predicting a block that lies far from the others, an unshrunk bias could be anything.
BIAS_RIDGE = 3.0

BIAS = "A steady bias"
PREVIOUS = "The previous dot"
AVERAGE = "A running average"
CONTEXTS = "Contexts"
# The accounts of recall, each with its kinds of term. Contexts never stand alone, since
# they would take the credit for the others.
ACCOUNTS = {
    "The previous dot alone": (PREVIOUS,),
    "A steady bias alone": (BIAS,),
    "Bias and previous dot": (BIAS, PREVIOUS),
    "Bias, previous dot and running average": (BIAS, PREVIOUS, AVERAGE),
    "Bias, previous dot and contexts": (BIAS, PREVIOUS, CONTEXTS),
}


class Lean(NamedTuple):
    pull: Estimate
    bias: Floats  # (trials, dims): the part of each error that the steady bias explains.
    cosine: float  # Of the whole regression, on held-out blocks.
    explained: Floats  # (ACCOUNTS,): the share of the squared error, on held-out blocks.


def fit_lean(subject: Subject, seed: Seed) -> Lean | None:
    """None if too few responses lie near their dots."""
    errors = subject.errors
    used = is_tame(errors)
    if used.sum() < max(FEWEST_RESPONSES, FEWEST_TAME * np.isfinite(errors[:, 0]).sum()):
        return None
    kinds = _terms(subject, seed)
    terms = np.dstack([kinds[BIAS], kinds[PREVIOUS], kinds[CONTEXTS]])
    folds = folds_of(subject)
    # A lapse is far from where the person aimed. Judging by the dot would shrink a strong pull.
    used = is_tame(errors - terms @ regress(terms, errors, folds, used).coefficients)
    whole = regress(terms, errors, folds, used)

    def fitted(account: tuple[str, ...]) -> Regression:
        ridges = [[BIAS_RIDGE * (kind == BIAS)] * kinds[kind].shape[2] for kind in account]
        theirs = np.dstack([kinds[kind] for kind in account])
        return regress(theirs, errors, folds, used, np.concatenate(ridges))

    found = [fitted(account) for account in ACCOUNTS.values()]
    return Lean(
        _pull(whole, (errors - terms @ whole.coefficients)[used]),
        kinds[BIAS] @ found[-1].coefficients[: kinds[BIAS].shape[2]],
        mean_cosine(subject, subject.studied + found[-1].held_out),
        np.array([variance_explained(subject, each.held_out) for each in found]),
    )


def _terms(subject: Subject, seed: Seed) -> dict[str, Floats]:
    """Each is (trials, dims, terms)."""
    dots, space, _ = stimuli = subject.stimuli
    back = space.offset(dots, previous_dots(stimuli))[:, :, None]
    windows = np.exp(-(back**2).sum(axis=1, keepdims=True) / (2 * REACHES**2))
    settings = pull_settings(space)._replace(seed=seed, n_runs=N_RUNS)
    pools = [filter_once(stimuli, each).pool.copy() for each in each_run(settings)]
    return {
        BIAS: space.bias_terms(dots),
        PREVIOUS: back * windows,
        AVERAGE: space.offset(dots, running_average(stimuli, AVERAGES_RATE))[:, :, None],
        CONTEXTS: mean_shifts(stimuli, settings, pools)[:, :, None],
    }


def _pull(regression: Regression, residuals: Floats) -> Estimate:
    """The wider of the textbook interval and a jackknife, since errors in a block go together."""
    gram = regression.gram
    # What is left of the shifts once the other terms have taken their share.
    distinct = gram[-1, -1] - gram[-1, :-1] @ np.linalg.lstsq(gram[:-1, :-1], gram[:-1, -1])[0]
    n_folds = len(regression.without_each)
    freedom = residuals.size - len(gram)
    if distinct < 1e-8 or n_folds < 2 or freedom < 5:
        return UNKNOWN
    textbook = special.stdtrit(freedom, 0.975) * np.sqrt((residuals**2).sum() / freedom / distinct)
    spread = regression.without_each[:, -1].std() * np.sqrt(n_folds - 1)
    reach = max(textbook, special.stdtrit(n_folds - 1, 0.975) * spread)
    pull = regression.coefficients[-1]
    return Estimate(float(pull), float(pull - reach), float(pull + reach))


def toward_previous(subject: Subject, lean: Lean) -> tuple[Floats, Floats]:
    """For each usable trial: the distance to the previous dot, and the error toward it."""
    back = subject.space.offset(subject.studied, previous_dots(subject.stimuli))
    distances = np.linalg.norm(back, axis=1)
    errors = subject.errors - lean.bias
    used = is_tame(errors) & (distances > 0)
    return distances[used], (errors * back).sum(axis=1)[used] / distances[used]
