"""The two-rate model of motor adaptation, COIN's classic rival."""

import math
from typing import NamedTuple

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.compiled import kernel


class Rates(NamedTuple):
    fast_retention: float
    fast_learning: float
    slow_retention: float
    slow_learning: float


CLASSIC = Rates(0.59, 0.21, 0.992, 0.02)  # Smith, Ghazizadeh & Shadmehr (2006)


def two_rate(perturbations: Floats, rates: Rates = CLASSIC) -> Floats:
    """The classic model with no contexts: a fast and a slow process learn from one error."""
    output = np.empty(len(perturbations))
    _run(perturbations, Rates(*map(float, rates)), output)
    return output


@kernel
def _run(perturbations: Floats, rates: Rates, output: Floats) -> None:
    fast = slow = 0.0
    for trial, perturbation in enumerate(perturbations):
        output[trial] = fast + slow
        error = 0.0 if math.isnan(perturbation) else perturbation - output[trial]
        fast = rates.fast_retention * fast + rates.fast_learning * error
        slow = rates.slow_retention * slow + rates.slow_learning * error
