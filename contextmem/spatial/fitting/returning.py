"""Do far predictions go back to old contexts, or merely away from the current one?"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special

from contextmem.core.arrays import Floats, Ints
from contextmem.core.parallel import run_all
from contextmem.core.seeds import Seed
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.fitting.clicking import CLICK_SDS, USUAL
from contextmem.spatial.fitting.rivals import NEVER_RETURNS
from contextmem.spatial.fitting.stickiness import LOG_PRIOR, forecasts, log_likelihood
from contextmem.spatial.model.settings import PAPER

FAR = 10
CENTRE_SDS = (0.1, 0.2, 0.35)


class FarScores(NamedTuple):
    """Each subject's mean log density of their +10 predictions, given their other ones."""

    returning: Floats
    never: Floats
    centre: Floats  # The control: it never returns, but falls back on the middle of the circle.


def far_scores(group: Sequence[Subject], seed: Seed) -> FarScores:
    return FarScores(*np.transpose(run_all([partial(_scores, each, seed) for each in group])))


def _scores(subject: Subject, seed: Seed) -> list[float]:
    _, horizons, clicks = subject.predictions
    if FAR not in horizons:
        return [np.nan] * 3
    never = forecasts(subject, NEVER_RETURNS, seed)
    controls = np.array([never] * len(CENTRE_SDS))
    for control, spread in zip(controls, CENTRE_SDS, strict=True):
        variances = spread**2 + CLICK_SDS**2
        squares = (clicks**2).sum(axis=1, keepdims=True)
        control[:, :, USUAL] = np.exp(-squares / (2 * variances)) / (2 * np.pi * variances)
    accounts = forecasts(subject, PAPER.alpha, seed)[None], never[None], controls
    return [_score(variants, horizons) for variants in accounts]


def _score(variants: Floats, horizons: Ints) -> float:
    """Every free parameter is summed out, and so is the choice among an account's variants."""
    near, far = (
        np.array([log_likelihood(each[:, asked], horizons[asked]) for each in variants])
        for asked in (horizons != FAR, horizons == FAR)
    )
    gain = special.logsumexp(LOG_PRIOR + near + far) - special.logsumexp(LOG_PRIOR + near)
    return gain / (horizons == FAR).sum()
