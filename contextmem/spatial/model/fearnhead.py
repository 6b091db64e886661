"""A sharper filter: optimal resampling (Fearnhead & Clifford, 2003).

Every move of every particle is a candidate. Candidates above a threshold weight all survive as
they are; the rest are sampled without replacement and take the threshold as their weight. No two
particles are copies, so the same number of them covers far more of the posterior.
"""

import numpy as np

from contextmem.core.arrays import Floats, Ints, Record, Records
from contextmem.core.compiled import kernel, step
from contextmem.core.resampling import normalise
from contextmem.spatial.model.particles import (
    History,
    finish_trial,
    forgetting,
    inherit,
    make_move,
    weigh_moves,
)
from contextmem.spatial.model.transitions import Grill


@step
def merge_sticking(parent: Record, moves: Floats, n_particles: int) -> float:
    """Fold the stick move into redrawing the last context, and return the stick's share of both.

    The two tell the same story about the dots, so they share one candidate and are told apart
    after selection. They stay separate if the rarer one merits a particle of its own.
    """
    stick = moves[parent.n_contexts + 1]
    redraw = moves[parent.label]
    if stick == 0 or parent.weight * n_particles * min(stick, redraw) > stick + redraw:
        return 0.0
    moves[parent.n_contexts + 1] = 0.0
    moves[parent.label] = stick + redraw
    return stick / (stick + redraw)


@step
def find_threshold(candidates: Floats, total: float, n_particles: int) -> float:
    """The c for which the survival probabilities min(weight / c, 1) sum to `n_particles`."""
    threshold = total / n_particles
    n_above = 0
    while True:
        above = 0
        rest = 0.0
        for index in range(len(candidates)):
            above += candidates[index] > threshold
            rest += 0.0 if candidates[index] > threshold else candidates[index]
        if above <= n_above or above >= n_particles:
            return threshold
        threshold = rest / (n_particles - above)
        n_above = above


@step
def choose_survivors(candidates: Floats, threshold: float, offset: float, survivors: Ints) -> int:
    """List the candidates that survive, by systematic sampling, and return their number."""
    kept = 0
    to_next = offset * threshold
    for index in range(len(candidates)):
        survives = candidates[index] > threshold
        to_next -= 0.0 if survives else candidates[index]
        if to_next < 0:
            survives = True
            to_next += threshold
        if survives and kept < len(survivors):
            survivors[kept] = index
            kept += 1
    return kept


@kernel
def fearnhead(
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
    sticking = np.empty(n_particles)
    survivors = np.empty(n_particles, np.int64)
    # Particle i's moves are candidates starts[i] to starts[i + 1].
    candidates = np.empty(n_particles * (len(dots) + 2))
    starts = np.zeros(n_particles + 1, np.int64)
    history.particles[0, 0].weight = 1.0
    alive = n_particles
    while history.particles[done, alive - 1].weight == 0:
        alive -= 1

    for trial in range(done + 1, until + 1):
        dot = dots[trial - 1]
        parents = history.particles[trial - 1]
        if history.opens[trial]:
            parents = forgetting(parents)

        evidence = 0.0
        for index in range(alive):
            parent = parents[index]
            starts[index + 1] = starts[index] + parent.n_contexts + 2
            moves = candidates[starts[index] : starts[index + 1]]
            predicted = weigh_moves(parent, held[index], history, dot, trial, grill, moves)
            evidence += parent.weight * predicted
            sticking[index] = merge_sticking(parent, moves, n_particles)
            for move in range(len(moves)):
                moves[move] *= parent.weight

        listed = candidates[: starts[alive]]
        threshold = find_threshold(listed, evidence, n_particles)
        alive = choose_survivors(listed, threshold, rng.random(), survivors)
        ancestor = 0

        for index in range(alive):
            while starts[ancestor + 1] <= survivors[index]:
                ancestor += 1
            particle = history.particles[trial, index]
            parent = parents[ancestor]
            move = survivors[index] - starts[ancestor]
            weight = listed[survivors[index]]
            particle.ancestor = ancestor
            weights[index] = max(weight, threshold)
            share = 1.0
            if move == parent.label:
                share = 1 - sticking[ancestor]
                if rng.random() >= share:
                    move = parent.n_contexts + 1
                    share = sticking[ancestor]
            inherit(parent, held[ancestor], spare[index])
            odds = weight / parent.weight * share
            make_move(history, trial, dot, parent, particle, spare[index], move, odds)
        held, spare = spare, held
        swapped = not swapped

        normalise(weights[:alive])
        finish_trial(history, trial, weights[:alive], evidence)
    return swapped
