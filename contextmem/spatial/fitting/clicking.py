"""Where someone who predicts by the model would click, in each way of answering.

A forecast is w here + (1 - w) usual, where w is rho to the power of the horizon. One run of the
filter therefore serves every rho near its own.

- A draw aims at a point from the forecast, or at the nearest place that can be clicked. Its density
  is a mean over evenly spread aims.
- A best guess aims at a context's centre, and much prefers those where the forecast is high.
- A mean aims at the forecast's mean.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from contextmem.core.arrays import Floats, Ints, Record, Records
from contextmem.core.compiled import kernel, step
from contextmem.core.seeds import generator
from contextmem.core.turns import in_pieces
from contextmem.spatial.data.subject import Predictions
from contextmem.spatial.model.contexts import EMPTY, is_flat, put_centre, round_variance, sample
from contextmem.spatial.model.fearnhead import fearnhead
from contextmem.spatial.model.filtering import Stimuli
from contextmem.spatial.model.particles import History, new_history, new_holdings
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.model.spaces import (
    add_embedded,
    move_inside,
    share_on_axis,
    squared_distance,
)
from contextmem.spatial.model.transitions import Grill

HERE, USUAL = range(2)
# Each variance is half the one before, so one exponential serves them all.
WIDEST_SD = 0.2 * math.sqrt(2)
N_SDS = 8
CLICK_SDS = WIDEST_SD / np.sqrt(2) ** np.arange(N_SDS)
FLAT_CLOSENESS = CLICK_SDS * math.sqrt(2 * math.pi) / 2
N_PARTICLES = 24
MOST_CANDIDATES = 96  # For a best guess. Any more have too little weight to be chosen.
FAINTEST = 0.002
# Someone may look for the forecast's sharpest peak, or for its likeliest neighbourhood.
BLURS = (0.0, 0.08)
POWER = 8  # Of the forecast's height. A hard maximum would give intervals that are far too narrow.


class Forecasts(NamedTuple):
    """For each of some values of rho, and each prediction. Densities lack the noise's constant."""

    stays: Floats  # (rhos, predictions): rho to the power of the horizon
    drawn: NDArray[np.float32]  # (rhos, predictions, CLICK_SDS)
    best: NDArray[np.float32]  # The same for each of BLURS
    means: Floats  # (rhos, predictions, 2), embedded


class _Aims(NamedTuple):
    """Evenly spread numbers that choose a particle, one of its contexts, and a point in that."""

    particle: Floats  # In rising order.
    context: Floats
    tail: Floats
    cos: Floats
    sin: Floats


def no_forecasts(rhos: Floats, horizons: Ints) -> Forecasts:
    size = len(rhos), len(horizons)
    densities = np.zeros((1 + len(BLURS), *size, N_SDS), np.float32)
    stays = np.power.outer(rhos, horizons)
    return Forecasts(stays, densities[0], densities[1:], np.zeros((*size, 2)))


def add_run(
    stimuli: Stimuli,
    asked: Predictions,
    settings: Settings,
    n_aims: int,
    shares: Floats,
    into: Forecasts,
) -> None:
    """Add one run of Fearnhead's filter, with these `shares` in each rho's forecasts."""
    rng = generator(settings.seed)
    size = len(stimuli.dots), N_PARTICLES
    history = new_history(stimuli.opens, stimuli.prior(settings), N_PARTICLES)
    holdings = new_holdings(*size), new_holdings(*size)
    aims = _aims(n_aims, rng)
    after, _, clicks = asked
    for first, stop in in_pieces(len(after), 200):
        run = stimuli.dots, settings.grill, history, *holdings, rng
        if _follow(*run, after, clicks, aims, shares, into, first, stop):
            holdings = holdings[::-1]


def _aims(count: int, rng: np.random.Generator) -> _Aims:
    places = np.arange(count)
    strides = 1.32471796 ** -np.arange(1.0, 3)  # Roberts's low-discrepancy sequence.
    tail, turn = np.mod(rng.random((2, 1)) + np.outer(strides, places), 1)
    context = (places + rng.random()) / count
    order = rng.permutation(count)
    angle = 2 * np.pi * turn[order]
    return _Aims(context, context[order], 1 - tail[order], np.cos(angle), np.sin(angle))


@kernel
def _follow(
    dots: Floats,
    grill: Grill,
    history: History,
    held: Records,
    spare: Records,
    rng: np.random.Generator,
    after: Ints,
    clicks: Floats,
    aims: _Aims,
    shares: Floats,
    into: Forecasts,
    first: int,
    stop: int,
) -> bool:
    """Filter up to each click in turn, and weigh it. Returns whether the holdings were swapped."""
    swapped = False
    places = np.full(len(history.pool), -1)
    for asked in range(first, stop):
        done = after[asked - 1] if asked else 0
        if fearnhead(dots, grill, history, held, spare, rng, done, after[asked]):
            held, spare = spare, held
            swapped = not swapped
        particles = history.particles[after[asked]]
        click = clicks[asked]
        drawn = _closeness_of_draws(history, particles, held, grill.alpha, aims, click)
        contexts, weights = _candidates(particles, held, grill.alpha, places)
        heights, closeness, means = _survey(history, contexts, weights, click)
        best = np.empty(N_SDS)
        for row in range(len(shares)):
            if shares[row] == 0:
                continue
            here = into.stays[row, asked]
            for sd in range(N_SDS):
                into.drawn[row, asked, sd] += shares[row] * _blend(here, drawn, sd)
            for blur in range(len(BLURS)):
                total = _best_guesses(here, weights, heights[blur], closeness, best)
                for sd in range(N_SDS):
                    into.best[blur, row, asked, sd] += shares[row] * best[sd] / total
            for axis in range(2):
                into.means[row, asked, axis] += shares[row] * _blend(here, means, axis)
    return swapped


@step
def _blend(here: float, parts: Floats, column: int) -> float:
    return here * parts[HERE, column] + (1 - here) * parts[USUAL, column]


@step
def add_closeness(squared_miss: float, weight: float, sums: Floats) -> None:
    """A Gaussian's falloff, at each of CLICK_SDS."""
    exponent = squared_miss / (2 * WIDEST_SD**2)
    if exponent < 12:
        closeness = math.exp(-exponent)
        for sd in range(N_SDS):
            sums[sd] += weight * closeness
            closeness = closeness * closeness if closeness > 1e-12 else 0.0


@kernel
def _closeness_of_draws(
    history: History, particles: Records, held: Records, alpha: float, aims: _Aims, click: Floats
) -> Floats:
    """(HERE or USUAL, CLICK_SDS)."""
    prior = history.prior
    sums = np.zeros((2, N_SDS))
    flat = np.empty(N_SDS)
    for sd in range(N_SDS):
        flat[sd] = FLAT_CLOSENESS[sd] * share_on_axis(prior.space, click[0], CLICK_SDS[sd])
    point = np.empty(len(click))
    index = 0
    covered = particles[0].weight
    for aim in range(len(aims.tail)):
        while covered < aims.particle[aim] * (1 - 1e-9):
            index += 1
            covered += particles[index].weight
        usual = _drawn_context(particles[index], held[index], alpha, aims.context[aim])
        for part in (HERE, USUAL):
            context = history.pool[particles[index].context if part == HERE else usual]
            if is_flat(prior, context):  # Sampled, this would be noisy enough to pass for guessing.
                for sd in range(N_SDS):
                    sums[part, sd] += flat[sd] / len(aims.tail)
                continue
            sample(prior, context, aims.tail[aim], aims.cos[aim], aims.sin[aim], point)
            move_inside(prior.space, point)
            miss = squared_distance(prior.space, point, click)
            add_closeness(miss, 1 / len(aims.tail), sums[part])
    return sums


@step
def _drawn_context(particle: Record, held: Records, alpha: float, share: float) -> int:
    remaining = share * (particle.draws + alpha)
    if remaining < particle.draws:
        for label in range(particle.n_contexts):
            remaining -= held[label].draws
            if remaining < 0:
                return held[label].context
    return EMPTY


@kernel
def _candidates(
    particles: Records, held: Records, alpha: float, places: Ints
) -> tuple[Ints, Floats]:
    """The distinct contexts, and their weights (HERE or USUAL, contexts). `places` is scratch."""
    contexts = np.empty(MOST_CANDIDATES, np.int64)
    weights = np.zeros((2, MOST_CANDIDATES))
    count = 0
    for index in range(len(particles)):
        particle = particles[index]
        for label in range(-1, particle.n_contexts if particle.weight > 0 else -1):
            context = particle.context if label < 0 else held[index, label].context
            if places[context] < 0 and count < MOST_CANDIDATES:
                places[context] = count
                contexts[count] = context
                count += 1
            if places[context] >= 0 and label < 0:
                weights[HERE, places[context]] += particle.weight
            elif places[context] >= 0:
                share = held[index, label].draws / (particle.draws + alpha)
                weights[USUAL, places[context]] += particle.weight * share
    kept = 0
    for place in range(count):
        places[contexts[place]] = -1
        # The first is always kept, so that there is one.
        if not kept or weights[HERE, place] + weights[USUAL, place] > FAINTEST:
            contexts[kept] = contexts[place]
            weights[HERE, kept] = weights[HERE, place]
            weights[USUAL, kept] = weights[USUAL, place]
            kept += 1
    return contexts[:kept], weights


@kernel
def _survey(
    history: History, contexts: Ints, weights: Floats, click: Floats
) -> tuple[Floats, Floats, Floats]:
    """Each part's height at every centre, the click's closeness to each, and each part's mean."""
    space = history.prior.space
    count = len(contexts)
    centres = np.empty((count, len(click)))
    heights = np.zeros((len(BLURS), 2, count))
    closeness = np.zeros((count, N_SDS))
    means = np.zeros((2, 2))
    gaps = np.empty(count)
    for place in range(count):
        put_centre(history.prior, history.pool[contexts[place]], centres[place])
        add_closeness(squared_distance(space, centres[place], click), 1.0, closeness[place])
        for part in (HERE, USUAL):
            add_embedded(space, centres[place], weights[part, place], means[part])
    for source in range(count):
        for place in range(count):
            gaps[place] = squared_distance(space, centres[place], centres[source])
        for blur in range(len(BLURS)):
            variance = round_variance(history.prior, history.pool[contexts[source]], BLURS[blur])
            peak = 1 / math.sqrt(variance) ** len(click)
            for place in range(count):
                falloff = 6 * variance / (6 * variance + gaps[place])
                height = peak * falloff * falloff * falloff
                heights[blur, HERE, place] += weights[HERE, source] * height
                heights[blur, USUAL, place] += weights[USUAL, source] * height
    return heights, closeness, means


@step
def _best_guesses(
    here: float, weights: Floats, heights: Floats, closeness: Floats, sums: Floats
) -> float:
    """Fill `sums` with the closeness of the centres, by their appeal, and return its total.

    Appeal starts from a context's weight, so that near-copies of one context share theirs.
    """
    total = 0.0
    for sd in range(N_SDS):
        sums[sd] = 0.0
    for place in range(len(closeness)):
        appeal = _blend(here, weights, place) * _blend(here, heights, place) ** POWER
        total += appeal
        for sd in range(N_SDS):
            sums[sd] += appeal * closeness[place, sd]
    return total
