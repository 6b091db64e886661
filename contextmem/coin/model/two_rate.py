"""The two-rate model of motor adaptation, COIN's classic rival."""

import numpy as np

from contextmem.core.arrays import Floats

# Retention and learning rate of the fast and the slow process (Smith, Ghazizadeh & Shadmehr, 2006).
TWO_RATE_RETENTION = np.array([0.59, 0.992])
TWO_RATE_LEARNING = np.array([0.21, 0.02])


def two_rate(perturbations: Floats) -> Floats:
    """The classic model with no contexts: a fast and a slow process learn from one error."""
    states = np.zeros(2)
    output = np.empty(len(perturbations))
    for trial, perturbation in enumerate(perturbations):
        output[trial] = states.sum()
        error = 0 if np.isnan(perturbation) else perturbation - output[trial]
        states = TWO_RATE_RETENTION * states + TWO_RATE_LEARNING * error
    return output
