"""The likelihood of a person's predictions, under each account of how they answer.

Every account adds click noise, and a share of guesses that fall anywhere. Both are summed out.
"""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from contextmem.core.arrays import Floats
from contextmem.core.compiled import kernel, step
from contextmem.core.turns import checkpoint
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.fitting.clicking import BLURS, CLICK_SDS, N_SDS, Forecasts, add_closeness

# The share of answers that are best guesses and not draws, and which blur they are made with.
MIXES = ((0.0, 0), *product((1 / 3, 2 / 3, 1.0), range(len(BLURS))))
GROWTHS = (0.0, 0.2, 0.4)  # Around a single aim, the noise grows as the horizon to this power.
N_GUESSES = 8
GUESS_EDGES = np.linspace(0, 1, N_GUESSES + 1) ** 3  # Narrower where a small step matters more.
GUESSES = (GUESS_EDGES[1:] + GUESS_EDGES[:-1]) / 2


class Summed(NamedTuple):
    """Arrays with one entry for each version of an account."""

    log_likelihood: Floats
    guess_share: Floats  # The posterior mean, like the next.
    click_sd: Floats


def of_draws_and_best_guesses(subject: Subject, forecasts: Forecasts) -> Summed:
    """(MIXES, rhos)."""
    heights = _heights(subject)
    logs = np.zeros((len(MIXES), len(forecasts.drawn), N_SDS, N_GUESSES))
    for (share, blur), each in zip(MIXES, logs, strict=True):
        checkpoint()
        _mixed(forecasts.drawn, forecasts.best[blur], share, heights, 1 / subject.space.area, each)
    return _summed_out(logs[:, :, None])


def of_aims(subject: Subject, aims: Floats) -> Summed:
    """(versions,), from where each aims: (versions, predictions, dims)."""
    _, horizons, clicks = subject.predictions
    misses = (subject.space.offset(aims, clicks) ** 2).sum(axis=2)
    growths = GROWTHS if len(set(horizons)) > 1 else GROWTHS[:1]
    logs = np.zeros((len(growths), len(aims), N_SDS, N_GUESSES))
    for growth, each in zip(growths, logs, strict=True):
        checkpoint()
        widening = (horizons / horizons.min()) ** growth
        thinning = widening**-subject.space.dims
        _aimed(misses / widening**2, thinning, _heights(subject), 1 / subject.space.area, each)
    return _summed_out(logs.swapaxes(0, 1))


def _heights(subject: Subject) -> Floats:
    return (2 * np.pi * CLICK_SDS**2) ** (-subject.space.dims / 2)


def _summed_out(logs: Floats) -> Summed:
    """The last three axes are growths, CLICK_SDS and GUESSES."""
    axes = -3, -2, -1
    most = logs.max(axis=axes, keepdims=True)
    weights = np.exp(np.maximum(logs - most, -60)) * np.diff(GUESS_EDGES) / (logs.shape[-3] * N_SDS)
    total = weights.sum(axis=axes)
    return Summed(
        most[..., 0, 0, 0] + np.log(total),
        (weights * GUESSES).sum(axis=axes) / total,
        (weights * CLICK_SDS[:, None]).sum(axis=axes) / total,
    )


@step
def _multiply(densities: Floats, anywhere: float, products: Floats) -> None:
    for sd in range(N_SDS):
        for guess in range(N_GUESSES):
            products[sd, guess] *= densities[sd] + GUESSES[guess] * (anywhere - densities[sd])


@step
def _take_logs(asked: int, count: int, products: Floats, logs: Floats) -> None:
    """A logarithm costs many multiplications, and this many cannot overflow."""
    if asked % 64 == 63 or asked == count - 1:
        for sd in range(N_SDS):
            for guess in range(N_GUESSES):
                logs[sd, guess] += math.log(products[sd, guess])
                products[sd, guess] = 1.0


@kernel
def _mixed(
    drawn: NDArray[np.float32],
    best: NDArray[np.float32],
    share: float,
    heights: Floats,
    anywhere: float,
    logs: Floats,
) -> None:
    products = np.ones((N_SDS, N_GUESSES))
    densities = np.empty(N_SDS)
    for row in range(len(drawn)):
        for asked in range(drawn.shape[1]):
            for sd in range(N_SDS):
                mixed = (1 - share) * drawn[row, asked, sd] + share * best[row, asked, sd]
                densities[sd] = heights[sd] * mixed
            _multiply(densities, anywhere, products)
            _take_logs(asked, drawn.shape[1], products, logs[row])


@kernel
def _aimed(
    misses: Floats, thinning: Floats, heights: Floats, anywhere: float, logs: Floats
) -> None:
    products = np.ones((N_SDS, N_GUESSES))
    densities = np.empty(N_SDS)
    for row in range(len(misses)):
        for asked in range(misses.shape[1]):
            densities[:] = 0.0
            add_closeness(misses[row, asked], thinning[asked], densities)
            for sd in range(N_SDS):
                densities[sd] *= heights[sd]
            _multiply(densities, anywhere, products)
            _take_logs(asked, misses.shape[1], products, logs[row])
