"""A person's stickiness, from the likelihood of their predictions.

    p(click) = (1 - g) [rho^n here(click) + (1 - rho^n) usual(click)] + g / pi

Rho acts sharply through rho^n and only gently through the filter. So the filter runs at a few
anchors, and the blend is worked out on a fine grid. Alpha, the click noise and the share of guesses
g are summed out.
"""

import math
from typing import NamedTuple

import numpy as np

from contextmem.core.arrays import Floats, Ints
from contextmem.core.compiled import kernel
from contextmem.core.estimate import Estimate
from contextmem.core.seeds import Seed, spawn
from contextmem.core.turns import in_pieces
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.fitting.clicking import CLICK_SDS, HERE, USUAL, click_densities
from contextmem.spatial.model.transitions import Grill

ALPHAS = (0.01, 0.1, 1.0, 10.0, 100.0)
ANCHORS = (0.1, 0.5, 0.8, 0.95)
N_SEEDS = 3
# Both priors are flat. The cells are narrower where a small step matters more.
RHO_EDGES = 1 - np.linspace(1, 0, 101) ** 2
RHOS = (RHO_EDGES[1:] + RHO_EDGES[:-1]) / 2
GUESS_EDGES = np.linspace(0, 1, 13) ** 2
GUESSES = (GUESS_EDGES[1:] + GUESS_EDGES[:-1]) / 2
SD_PRIOR = np.full(len(CLICK_SDS), 1 / len(CLICK_SDS))
LOG_PRIOR = np.log(np.einsum("r,s,g->rsg", np.diff(RHO_EDGES), SD_PRIOR, np.diff(GUESS_EDGES)))


class Stickiness(NamedTuple):
    belief: Floats  # The posterior probability of each of RHOS.
    alpha_profile: Floats  # The log likelihood at each of ALPHAS, less the highest.
    guess_share: float
    click_sd: float

    @property
    def rho(self) -> Estimate:
        return rho_estimate(self.belief)


def rho_estimate(belief: Floats) -> Estimate:
    low, high = np.interp([0.025, 0.975], np.r_[0, belief.cumsum()], RHO_EDGES)
    return Estimate(float(belief @ RHOS), float(low), float(high))


def forecasts(subject: Subject, alpha: float, seed: Seed) -> Floats:
    """(ANCHORS, predictions, HERE or USUAL, CLICK_SDS), as a mean over seeds."""
    after, _, clicks = subject.predictions
    return np.array(
        [
            sum(
                click_densities(subject.studied, Grill(alpha, rho), after, clicks, each)[0]
                for each in spawn(seed, N_SEEDS)
            )
            / N_SEEDS
            for rho in ANCHORS
        ]
    )


def log_likelihood(densities: Floats, horizons: Ints) -> Floats:
    """(RHOS, CLICK_SDS, GUESSES), from `forecasts`."""
    places = np.interp(RHOS, ANCHORS, range(len(ANCHORS)))
    logs = np.zeros(LOG_PRIOR.shape)
    densities = np.ascontiguousarray(densities)
    for piece in in_pieces(len(horizons), 200):
        _add_log_likelihood(densities, horizons, RHOS, places, GUESSES, logs, *piece)
    return logs


@kernel
def _add_log_likelihood(
    densities: Floats,
    horizons: Ints,
    rhos: Floats,
    places: Floats,
    guesses: Floats,
    logs: Floats,
    first: int,
    stop: int,
) -> None:
    products = np.ones(logs.shape[1:])
    for row in range(len(rhos)):
        below = min(int(places[row]), len(densities) - 2)
        share = places[row] - below
        for asked in range(first, stop):
            stays = rhos[row] ** horizons[asked]
            low = densities[below, asked]
            high = densities[below + 1, asked]
            for sd in range(len(products)):
                here = low[HERE, sd] + share * (high[HERE, sd] - low[HERE, sd])
                usual = low[USUAL, sd] + share * (high[USUAL, sd] - low[USUAL, sd])
                aimed = stays * here + (1 - stays) * usual
                for guess in range(len(guesses)):
                    products[sd, guess] *= aimed + guesses[guess] * (1 / math.pi - aimed)
            # A logarithm costs many multiplications, and this many cannot overflow.
            if asked % 64 == 63 or asked == stop - 1:
                for sd, guess in np.ndindex(products.shape):
                    logs[row, sd, guess] += math.log(products[sd, guess])
                    products[sd, guess] = 1.0


def likelihood_at(subject: Subject, alpha: float, seed: Seed) -> Floats:
    return log_likelihood(forecasts(subject, alpha, seed), subject.predictions.horizon)


def weigh(likelihoods: Floats) -> Stickiness:
    """From `likelihood_at` each of ALPHAS."""
    logs = likelihoods + LOG_PRIOR
    posterior = np.exp(np.maximum(logs - logs.max(), -500))
    posterior /= posterior.sum()
    profile = np.log(posterior.sum(axis=(1, 2, 3)))
    return Stickiness(
        belief=posterior.sum(axis=(0, 2, 3)),
        alpha_profile=profile - profile.max(),
        guess_share=float(posterior.sum(axis=(0, 1, 2)) @ GUESSES),
        click_sd=float(posterior.sum(axis=(0, 1, 3)) @ CLICK_SDS),
    )


def own_stickiness(subject: Subject) -> float:
    """The experiment's: the share of steps on which the block stayed. NaN without blocks."""
    known = (subject.blocks[1:] > 0) & (subject.blocks[:-1] > 0)
    return float((np.diff(subject.blocks)[known] == 0).mean()) if known.any() else np.nan
