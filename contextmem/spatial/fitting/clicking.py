"""Where someone who predicts by the model would click.

They aim at a draw from the forecast, or at the rim if that is outside the circle, and their hand
adds noise. The density of a click is a mean over evenly spread aims.
"""

import math
from typing import NamedTuple

import numpy as np

from contextmem.core.arrays import Floats, Ints, Record, Records
from contextmem.core.compiled import kernel, step
from contextmem.core.seeds import Seed, generator
from contextmem.core.turns import in_pieces
from contextmem.spatial.model.contexts import EMPTY, ContextPrior, context_prior, sample
from contextmem.spatial.model.fearnhead import fearnhead
from contextmem.spatial.model.filtering import Stimuli
from contextmem.spatial.model.particles import History, new_history, new_holdings
from contextmem.spatial.model.spaces import DISC
from contextmem.spatial.model.transitions import Grill

HERE, USUAL = range(2)
# Each variance is half the one before, so one exponential serves them all.
WIDEST_SD = 0.2
N_SDS = 6
CLICK_SDS = WIDEST_SD / np.sqrt(2) ** np.arange(N_SDS)
N_AIMS = 128
N_PARTICLES = 24


class Aims(NamedTuple):
    """Evenly spread numbers that choose a particle, one of its contexts, and a point in that."""

    particle: Floats  # In rising order.
    context: Floats
    tail: Floats
    cos: Floats
    sin: Floats


def click_densities(
    dots: Floats, grill: Grill, after: Ints, clicks: Floats, seed: Seed
) -> tuple[Floats, History]:
    """(clicks, HERE or USUAL, CLICK_SDS), from one run of Fearnhead's filter; and that run.

    `after` says, in rising order, how many dots had been seen before each click.
    """
    rng = generator(seed)
    aims = _aims(rng)
    history = new_history(Stimuli(dots).opens, context_prior(DISC), N_PARTICLES)
    holdings = new_holdings(len(dots), N_PARTICLES), new_holdings(len(dots), N_PARTICLES)
    densities = np.zeros((len(after), 2, N_SDS))
    for piece in in_pieces(len(after), 100):
        if _follow(dots, grill, history, *holdings, rng, after, clicks, aims, densities, *piece):
            holdings = holdings[::-1]
    fearnhead(dots, grill, history, *holdings, rng, int(after.max(initial=0)), len(dots))
    return densities / (N_AIMS * 2 * np.pi * CLICK_SDS**2), history


def _aims(rng: np.random.Generator) -> Aims:
    places = np.arange(N_AIMS)
    strides = 1.32471796 ** -np.arange(1.0, 3)  # Roberts's low-discrepancy sequence.
    tail, turn = np.mod(rng.random((2, 1)) + np.outer(strides, places), 1)
    context = (places + rng.random()) / N_AIMS
    order = rng.permutation(N_AIMS)
    angle = 2 * np.pi * turn[order]
    return Aims(context, context[order], 1 - tail[order], np.cos(angle), np.sin(angle))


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
    aims: Aims,
    densities: Floats,
    first: int,
    stop: int,
) -> bool:
    """Filter up to each click in turn, and weigh it. Returns whether the holdings were swapped."""
    swapped = False
    point = np.empty(2)
    for asked in range(first, stop):
        done = after[asked - 1] if asked else 0
        if fearnhead(dots, grill, history, held, spare, rng, done, after[asked]):
            held, spare = spare, held
            swapped = not swapped
        particles = history.particles[after[asked]]
        index = 0
        covered = particles[0].weight
        for aim in range(len(aims.tail)):
            while covered < aims.particle[aim] * (1 - 1e-9):
                index += 1
                covered += particles[index].weight
            particle = particles[index]
            drawn = _drawn_context(particle, held[index], grill.alpha, aims.context[aim])
            click = clicks[asked]
            _add_aim(
                history.prior,
                point,
                history.pool[particle.context],
                aims,
                aim,
                click,
                densities[asked, HERE],
            )
            _add_aim(
                history.prior, point, history.pool[drawn], aims, aim, click, densities[asked, USUAL]
            )
    return swapped


@step
def _drawn_context(particle: Record, held: Records, alpha: float, share: float) -> int:
    remaining = share * (particle.draws + alpha)
    if remaining < particle.draws:
        for label in range(particle.n_contexts):
            remaining -= held[label].draws
            if remaining < 0:
                return held[label].context
    return EMPTY


@step
def _add_aim(
    prior: ContextPrior,
    point: Floats,
    context: Record,
    aims: Aims,
    aim: int,
    click: Floats,
    sums: Floats,
) -> None:
    sample(prior, context, aims.tail[aim], aims.cos[aim], aims.sin[aim], point)
    x, y = point[0], point[1]
    shrink = 1 / math.sqrt(max(x * x + y * y, 1.0))
    miss = ((x * shrink - click[0]) ** 2 + (y * shrink - click[1]) ** 2) / (2 * WIDEST_SD**2)
    if miss < 12:
        closeness = math.exp(-miss)
        for sd in range(N_SDS):
            sums[sd] += closeness
            closeness *= closeness
