"""What the particles believed just after a trial.

Following the particles back through their ancestors puts a weight on each context in the pool.
Similarity and prediction follow from those weights, at a cost set by the number of distinct
contexts.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from contextmem.core.arrays import Floats, Ints, Records
from contextmem.core.compiled import kernel
from contextmem.spatial.model.contexts import EMPTY, ContextPrior, add_recall_shift, density, sample
from contextmem.spatial.model.particles import History


class Belief(NamedTuple):
    """Weights on the pool's contexts after one trial."""

    in_story: Floats  # P(the story passes through this context)
    current: Floats  # P(it holds the latest dot): "where I am"
    usual: Floats  # P(the next non-sticky draw picks it): "where I usually am"; EMPTY is a new one


@kernel
def belief_at(history: History, trial: int, alpha: float) -> Belief:
    size = history.pool_end[trial]
    lines = history.particles.shape[1]
    in_story = np.zeros(size)
    current = np.zeros(size)
    usual = np.zeros(size)
    places = np.empty(lines, np.int64)
    weights = np.empty(lines)
    per_draw = np.empty(lines)
    for line in range(lines):
        particle = history.particles[trial, line]
        places[line] = line
        weights[line] = particle.weight
        per_draw[line] = particle.weight / (particle.draws + alpha)
        current[particle.context] += particle.weight
        usual[EMPTY] += per_draw[line] * alpha

    for earlier in range(trial, 0, -1):
        merged = 0
        for line in range(lines):
            weight = weights[line]
            share = per_draw[line]
            if weight == 0:
                continue
            particle = history.particles[earlier, places[line]]
            in_story[particle.context] += weight
            # A context takes over the draws of its parent, which this story no longer holds.
            before = history.particles[earlier - 1, particle.ancestor]
            drew = 1 if history.opens[earlier] else particle.draws - before.draws
            usual[particle.context] += share * particle.own_draws
            usual[history.pool[particle.context].parent] -= share * (particle.own_draws - drew)
            if history.opens[earlier]:  # No draw can pick a context of an earlier episode.
                share = 0.0
            # Ancestors are in order, so lines that join are neighbours.
            if merged > 0 and places[merged - 1] == particle.ancestor:
                weights[merged - 1] += weight
                per_draw[merged - 1] += share
            else:
                places[merged] = particle.ancestor
                weights[merged] = weight
                per_draw[merged] = share
                merged += 1
        lines = merged

    for index in range(1, size):
        if usual[index] < 1e-12 * in_story[index]:  # What rounding left of a context handed on.
            usual[index] = 0.0
    return Belief(in_story, current, usual)


@kernel
def add_similarity(
    pool: Records, weights: NDArray[Any], row_of: Ints, row_starts: Ints, out: NDArray[Any]
) -> None:
    """Add each context's weight to the cells that pair its latest dot with its earlier ones.

    A trial's row and column are `row_of[trial]`; one of -1 is left out.
    """
    for index in range(1, len(weights)):
        if weights[index] != 0 and row_of[pool[index].trial] >= 0:
            start = row_starts[row_of[pool[index].trial]]
            earlier = pool[index].parent
            while earlier != EMPTY:
                column = row_of[pool[earlier].trial]
                if column >= 0:
                    out[start + column] += weights[index]
                earlier = pool[earlier].parent


@kernel
def changes(history: History) -> Floats:
    """(trials,): P(this dot's context is not the last dot's)."""
    probabilities = np.zeros(len(history.particles) - 1)
    for context in history.pool[1:]:
        if history.pool[context.parent].trial != context.trial - 1:
            total = probabilities[context.trial - 1] + context.weight
            probabilities[context.trial - 1] = min(total, 1.0)
    return probabilities


@kernel
def mean_contexts(history: History) -> Floats:
    """(trials,): the expected number of contexts so far, forgotten ones included."""
    means = np.zeros(len(history.particles) - 1)
    forgotten = 0.0
    for trial in range(1, len(history.particles)):
        if history.opens[trial] and trial > 1:
            forgotten = means[trial - 2]
        means[trial - 1] = forgotten
        for particle in history.particles[trial]:
            means[trial - 1] += particle.weight * particle.n_contexts
    return means


@kernel
def recall_shifts(prior: ContextPrior, pool: Records, dots: Floats, sigma_x: float) -> Floats:
    shifts = np.zeros(dots.shape)
    for context in pool[1:]:
        row = context.trial - 1
        add_recall_shift(prior, context, dots[row], sigma_x, context.weight, shifts[row])
    return shifts


@kernel
def story(history: History, trial: int, place: int) -> Ints:
    """The context label of each dot up to `trial`, according to the particle in `place`."""
    labels = np.empty(trial, np.int64)
    for earlier in range(trial, 0, -1):
        particle = history.particles[earlier, place]
        labels[earlier - 1] = particle.label
        place = particle.ancestor
    forgotten = found = 0
    for dot in range(trial):  # Each episode's labels follow on from the last one's.
        if history.opens[dot + 1]:
            forgotten = found
        labels[dot] += forgotten
        found = max(found, labels[dot] + 1)
    return labels


@kernel
def telling_story(history: History, trial: int, run: int, n_runs: int) -> Ints:
    """The story that speaks for a run: its most probable one, if it is the only run.

    One of several runs gives a draw by weight instead. Together those reflect the belief, where
    the most probable stories would all lean the same way.
    """
    row = history.particles[trial]
    chosen = np.int64(0)  # For a plain 0, Numba would compile `story` a second time.
    remaining = (run + 0.5) / n_runs
    for place in range(len(row)):
        is_better = row[place].log_joint > row[chosen].log_joint if n_runs == 1 else remaining > 0
        if row[place].weight > 0 and is_better:
            chosen = np.int64(place)
        remaining -= row[place].weight
    return story(history, trial, int(chosen))


class Noise(NamedTuple):
    """The randomness in a sample of points, kept apart so that an animation can reuse it."""

    choice: Floats  # In rising order, so that one pass over the contexts serves every point.
    place: Ints  # Where each point goes in the sample.
    tail: Floats
    cos: Floats
    sin: Floats


def sampling_noise(uniform: Floats) -> Noise:
    """From an (n, 3) array of numbers in [0, 1)."""
    place = np.argsort(uniform[:, 0])
    choice, tail, turn = uniform[place].T.copy()
    return Noise(choice, place, 1 - tail, np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn))


@kernel
def sample_mixture(
    prior: ContextPrior, pool: Records, weights: Floats, noise: Noise, out: Floats
) -> None:
    """Draw points from the contexts' predictive distributions, mixed by `weights`."""
    index = 0
    covered = weights[0]
    for draw in range(len(noise.place)):
        while covered <= noise.choice[draw] and index < len(weights) - 1:
            index += 1
            covered += weights[index]
        point = out[noise.place[draw]]
        sample(prior, pool[index], noise.tail[draw], noise.cos[draw], noise.sin[draw], point)


@kernel
def mixture_density(prior: ContextPrior, pool: Records, weights: Floats, dot: Floats) -> float:
    total = 0.0
    for index in range(len(weights)):
        if weights[index] > 0:
            total += weights[index] * density(prior, pool[index], dot)
    return total
