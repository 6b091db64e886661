"""A particle: one story of which dot came from which context, and the moves that extend it.

A particle with C contexts has C + 2 moves: 0 to C - 1 draw an old context, C draws a new one and
C + 1 sticks. Both filters are built from the steps here. A particle holds only the contexts
of the episode that it is in.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from contextmem.core.arrays import Floats, Ints, Record, Records, record_type
from contextmem.core.compiled import kernel, step
from contextmem.spatial.model.contexts import EMPTY, ContextPrior, add_dot, density, new_pool
from contextmem.spatial.model.transitions import Grill, move_probabilities

# A particle just after a trial. That trial's dot joined its context number `label`, which is pool
# entry `context` and has had `own_draws` of the particle's `draws`. `log_joint` is the log
# probability of its moves and the dots; `ancestor` is its place in the previous trial's row.
PARTICLE = record_type("weight log_joint", "ancestor label context own_draws draws n_contexts")
HELD = record_type("", "context draws")


class History(NamedTuple):
    """All that a filter leaves behind. Arrays are indexed by trial; 0 is before the first dot."""

    particles: Records  # (trials + 1, particles)
    pool: Records  # Every distinct context, in the order made.
    pool_end: Ints  # How much of the pool existed after each trial.
    log_evidence: Floats  # log p(dots 1 to t)
    opens: NDArray[np.bool_]  # Whether a trial is the first of an episode.
    prior: ContextPrior


def new_history(opens: NDArray[np.bool_], prior: ContextPrior, n_particles: int) -> History:
    return History(
        np.zeros((len(opens), n_particles), PARTICLE),
        new_pool(prior, (len(opens) - 1) * n_particles),
        np.ones(len(opens), np.int64),
        np.zeros(len(opens)),
        opens,
        prior,
    )


def new_holdings(n_trials: int, n_particles: int) -> Records:
    """Room for (particle, label) -> context. Labels never reached cost no memory in this order."""
    return np.empty((n_trials + 1, n_particles), HELD).T


@kernel
def forgetting(particles: Records) -> Records:
    """The particles as a new episode finds them: with their weights, and no contexts."""
    blank = particles.copy()
    for particle in blank:
        particle.label = particle.draws = particle.n_contexts = 0
    return blank


@step
def likelihood(history: History, index: int, dot: Floats, trial: int) -> float:
    context = history.pool[index]
    if context.seen_at != trial:
        context.density = density(history.prior, context, dot)
        context.child = EMPTY
        context.seen_at = trial
    return context.density


@step
def weigh_moves(
    particle: Record,
    held: Records,
    history: History,
    dot: Floats,
    trial: int,
    grill: Grill,
    moves: Floats,
) -> float:
    """Fill `moves` with prior x likelihood, and return their sum: p(dot | this story)."""
    stick, per_draw, new = move_probabilities(grill, particle.draws)
    count = particle.n_contexts
    moves[count] = new * likelihood(history, EMPTY, dot, trial)
    moves[count + 1] = stick * likelihood(history, particle.context, dot, trial)
    total = moves[count] + moves[count + 1]
    for label in range(count):
        old = held[label]
        moves[label] = per_draw * old.draws * likelihood(history, old.context, dot, trial)
        total += moves[label]
    return total


@step
def inherit(parent: Record, held: Records, copy: Records) -> None:
    for label in range(parent.n_contexts):
        copy[label] = held[label]


@step
def with_dot(history: History, index: int, dot: Floats, trial: int) -> int:
    """The pool entry for context `index` plus this dot, made when the first particle needs it."""
    parent = history.pool[index]
    if parent.child == EMPTY:
        parent.child = history.pool_end[trial]
        history.pool_end[trial] += 1
        child = history.pool[parent.child]
        add_dot(history.prior, parent, dot, child)
        child.trial = trial
        child.parent = index
        child.weight = 0.0
        child.seen_at = 0
    return parent.child


@step
def make_move(
    history: History,
    trial: int,
    dot: Floats,
    parent: Record,
    particle: Record,
    held: Records,
    move: int,
    odds: float,
) -> None:
    """Extend the story of `parent` by `move`, whose prior x likelihood is `odds`."""
    is_new = move == parent.n_contexts
    is_draw = move <= parent.n_contexts
    particle.label = move if is_draw else parent.label
    chosen = held[particle.label]
    if is_new:
        chosen.context = EMPTY
        chosen.draws = 0
    chosen.context = with_dot(history, chosen.context, dot, trial)
    chosen.draws += is_draw
    particle.context = chosen.context
    particle.own_draws = chosen.draws
    particle.draws = parent.draws + is_draw
    particle.n_contexts = parent.n_contexts + is_new
    particle.log_joint = parent.log_joint + math.log(odds)


@step
def finish_trial(history: History, trial: int, weights: Floats, evidence: float) -> None:
    """Record the normalised weights, and `evidence`, which is p(this dot | earlier dots)."""
    for index in range(len(weights)):
        particle = history.particles[trial, index]
        particle.weight = weights[index]
        history.pool[particle.context].weight += weights[index]
    history.log_evidence[trial] = history.log_evidence[trial - 1] + math.log(evidence)
    if trial + 1 < len(history.pool_end):
        history.pool_end[trial + 1] = history.pool_end[trial]
