"""Worlds that the model makes up, from its prior alone."""

import numpy as np

from contextmem.core.arrays import Floats, Ints
from contextmem.core.resampling import pick
from contextmem.spatial.model.spaces import DISC
from contextmem.spatial.model.transitions import Grill, move_probabilities

PATCH_SD = 0.045


def sample_labels(grill: Grill, n_trials: int, rng: np.random.Generator) -> Ints:
    """One sequence of contexts from the Hibachi Grill Process."""
    labels = np.zeros(n_trials, np.int64)
    label = 0
    draws = list[int]()
    for trial, (whether, which) in enumerate(rng.random((n_trials, 2))):
        stick, per_draw, new = move_probabilities(grill, sum(draws))
        if whether >= stick:
            weights = np.array([*(per_draw * count for count in draws), new])
            label = pick(weights, len(weights), which * weights.sum())
            draws += [0] * (label == len(draws))
            draws[label] += 1
        labels[trial] = label
    return labels


def dots_for(labels: Ints, rng: np.random.Generator) -> Floats:
    """Each context is a patch of the usual size. The prior's own would mostly miss the circle."""
    centres = 0.88 * DISC.anywhere(labels.max() + 1, rng)
    return DISC.inside(rng.normal(centres[labels], PATCH_SD)).round(3)


def world(grill: Grill, n_dots: int, rng: np.random.Generator) -> Floats:
    return dots_for(sample_labels(grill, n_dots, rng), rng)
