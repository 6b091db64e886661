"""Why this dot? The odds of staying, returning and opening a new context, before and after it."""

import numpy as np

from contextmem.core.arrays import Floats, Records
from contextmem.core.compiled import kernel, step
from contextmem.spatial.model.contexts import EMPTY, density
from contextmem.spatial.model.particles import History
from contextmem.spatial.model.readouts import Belief
from contextmem.spatial.model.transitions import Grill, move_probabilities

CHOICES = ("Stay", "Return", "New")
STAY, RETURN, NEW = range(3)


@step
def prior_of_choices(particles: Records, grill: Grill) -> tuple[float, float, float]:
    """Of the next dot. To stay is to stick, or to redraw the current context."""
    stay = back = new = 0.0
    for particle in particles:
        stick, per_draw, opening = move_probabilities(grill, particle.draws)
        stay += particle.weight * (stick + per_draw * particle.own_draws)
        back += particle.weight * per_draw * (particle.draws - particle.own_draws)
        new += particle.weight * opening
    return stay, back, new


@kernel
def weigh_choices(
    history: History, before: Belief, grill: Grill, dot: Floats, trial: int
) -> Floats:
    """(2, choices): each one's prior, and its probability once `dot` is seen on `trial`.

    `before` is the belief after the trial before.
    """
    odds = np.zeros((2, 3))
    prior = odds[0]
    joint = odds[1]
    if history.opens[trial]:
        prior[NEW] = joint[NEW] = 1.0
        return odds

    particles = history.particles[trial - 1]
    redrawn = np.zeros(len(before.usual))  # P(a draw, and it picks this context, which is current)
    for particle in particles:
        _, per_draw, _ = move_probabilities(grill, particle.draws)
        redrawn[particle.context] += particle.weight * per_draw * particle.own_draws
    prior[STAY], prior[RETURN], prior[NEW] = prior_of_choices(particles, grill)
    for index in range(len(redrawn)):
        staying = grill.rho * before.current[index] + redrawn[index]
        drawn = (1 - grill.rho) * before.usual[index] - redrawn[index]
        if staying > 0 or drawn > 0:
            fit = density(history.prior, history.pool[index], dot)
            joint[STAY] += staying * fit
            if drawn > 1e-12 * redrawn[index]:  # Any less is what rounding left.
                joint[NEW if index == EMPTY else RETURN] += drawn * fit
    total = joint[STAY] + joint[RETURN] + joint[NEW]
    for choice in range(3):
        joint[choice] /= total
    return odds


def with_fit(odds: Floats) -> Floats:
    """From (..., 2, choices) to (..., 3, choices), where prior x fit = belief.

    The fit is how many times better than average a choice predicts the dot; NaN if it is not open.
    """
    prior, belief = np.moveaxis(odds, -2, 0)
    return np.stack([prior, belief / np.where(prior > 0, prior, np.nan), belief], axis=-2)


def with_prior(why: Floats, prior: Floats) -> Floats:
    """`why`, as `with_fit` gives it, had the same particles met the dot with another prior."""
    joint = prior * np.nan_to_num(why[..., 1, :])
    return with_fit(np.stack([prior, joint / joint.sum(axis=-1, keepdims=True)], axis=-2))
