"""The paper's filter (Chen & Liu, 2000).

For each dot, every particle samples one move in proportion to prior x likelihood, and its weight
is multiplied by how well it predicted the dot. When a few particles hold most of the weight, the
population is resampled.
"""

import numpy as np

from contextmem.core.arrays import Floats, Records
from contextmem.core.compiled import kernel, step
from contextmem.core.resampling import normalise, pick, systematic
from contextmem.spatial.model.particles import (
    History,
    finish_trial,
    forgetting,
    inherit,
    make_move,
    weigh_moves,
)
from contextmem.spatial.model.transitions import Grill

RESAMPLE_ABOVE = 0.5  # SD of the weights over their mean.


@step
def too_uneven(weights: Floats) -> bool:
    sum_of_squares = 0.0
    for weight in weights:
        sum_of_squares += weight * weight
    return len(weights) * sum_of_squares - 1 > RESAMPLE_ABOVE**2


@kernel
def chen_liu(
    dots: Floats,
    grill: Grill,
    history: History,
    held: Records,
    spare: Records,
    rng: np.random.Generator,
    done: int,
    until: int,
) -> bool:
    """Go on from `done` trials to `until`. Returns whether `held` and `spare` ended up swapped."""
    n_particles = len(held)
    swapped = False
    weights = np.empty(n_particles)
    ancestors = np.empty(n_particles, np.int64)
    moves = np.empty(len(dots) + 2)
    for index in range(n_particles):
        weights[index] = history.particles[done, index].weight if done else 1 / n_particles

    for trial in range(done + 1, until + 1):
        dot = dots[trial - 1]
        parents = history.particles[trial - 1]
        if history.opens[trial]:
            parents = forgetting(parents)

        resampled = too_uneven(weights)
        if resampled:
            systematic(weights, rng.random(), ancestors)
            for index in range(n_particles):
                inherit(parents[ancestors[index]], held[ancestors[index]], spare[index])
                weights[index] = 1 / n_particles
            held, spare = spare, held
            swapped = not swapped

        for index in range(n_particles):
            particle = history.particles[trial, index]
            particle.ancestor = ancestors[index] if resampled else index
            parent = parents[particle.ancestor]
            predicted = weigh_moves(parent, held[index], history, dot, trial, grill, moves)
            move = pick(moves, parent.n_contexts + 2, predicted * rng.random())
            make_move(history, trial, dot, parent, particle, held[index], move, moves[move])
            weights[index] *= predicted

        finish_trial(history, trial, weights, normalise(weights))
    return swapped
