"""What the model expects before it has seen any dots."""

import numpy as np
from scipy import special

from contextmem.core.arrays import Floats, Ints
from contextmem.core.resampling import pick
from contextmem.spatial.model.contexts import EMPTY, ContextPrior, add_dot, new_pool, sample
from contextmem.spatial.model.transitions import Grill, move_probabilities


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


def sample_dots(prior: ContextPrior, labels: Ints, rng: np.random.Generator) -> Floats:
    """The dots those contexts might produce: each from its context's predictive so far."""
    contexts = new_pool(prior)[[EMPTY] * (labels.max() + 1)]
    dots = np.empty((len(labels), 2))
    for trial, (tail, turn) in enumerate(rng.random((len(labels), 2))):
        context = contexts[labels[trial]]
        angle = 2 * np.pi * turn
        sample(prior, context, 1 - tail, np.cos(angle), np.sin(angle), dots[trial])
        add_dot(prior, context, dots[trial], context)
    return dots


def expected_contexts(grill: Grill, n_trials: int) -> float:
    """The draw that follows d others, if there is one, is new with chance alpha / (alpha + d)."""
    others = np.arange(1, n_trials)
    happens = special.bdtrc(others - 1, n_trials - 1, 1 - grill.rho)
    return float(1 + (happens * grill.alpha / (grill.alpha + others)).sum())


def expected_runs(grill: Grill, n_trials: int) -> float:
    """Any two draws differ with chance alpha / (1 + alpha), because draws are exchangeable."""
    return 1 + (n_trials - 1) * (1 - grill.rho) * grill.alpha / (1 + grill.alpha)
