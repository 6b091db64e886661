"""A person's stickiness, from the likelihood of their predictions.

How they answer is summed out, with alpha and the context size. They get a rho only if contexts
explain their predictions better than a running average does, or any other habit.
"""

from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import ndimage, special

from contextmem.core.arrays import Floats
from contextmem.core.estimate import UNKNOWN, Estimate, estimate_on
from contextmem.core.parallel import run_all
from contextmem.core.seeds import Seed, spawn
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.fitting import likelihoods
from contextmem.spatial.fitting.clicking import add_run, no_forecasts
from contextmem.spatial.fitting.habits import HABITS, PRIOR_OF_HABITS, Habit, aims_by_habit
from contextmem.spatial.fitting.likelihoods import MIXES, Summed
from contextmem.spatial.model.settings import Settings

ALPHAS = (0.01, 0.1, 1.0, 10.0, 100.0)
# The prior is flat. The cells are narrower where a small step matters more.
RHO_EDGES = 1 - np.linspace(1, 0, 41) ** 2
RHOS = (RHO_EDGES[1:] + RHO_EDGES[:-1]) / 2
# Each of MIXES, and then the mean. Draws get the most, since they are the hardest to recognise.
PRIOR_OF_WAYS = np.array([0.5, 0.025, 0.025, 0.025, 0.025, 0.1, 0.1, 0.2])
PRIOR_OF_RANDOM = 0.2  # Among people with no contexts.
CLEAR_LEAD = 2.0  # In log likelihood.
CLEAR_WAY = 0.7  # The probability with which a way of answering is named.
RULES_OUT_ALPHA = 10.0
# A person is one lucky run, and answers only roughly in one of these ways. In simulation that moves
# the estimate by about this much, in the root of 1 - rho, however many predictions they make.
ALLOWANCE = 0.04


class Grid(NamedTuple):
    """Where the filter runs. Rho acts sharply through rho^n, and only gently through the filter."""

    anchors: tuple[float, ...]  # Of rho.
    sizes: tuple[float, ...]  # Times the usual context size.
    n_seeds: int
    n_aims: int


# Tasks in one dimension mostly ask one step ahead, where rho acts through the filter alone.
GRIDS = {
    2: Grid((0.1, 0.5, 0.8, 0.95), (1, 2), 2, 96),
    1: Grid((0.03, 0.3, 0.6, 0.8, 0.92, 0.98), (0.5, 1, 2, 4), 1, 48),
}


class Stickiness(NamedTuple):
    strategy: str  # One of simulation.people's, or "unclear".
    lead: float  # The log of how many times more probable their predictions are with contexts.
    belief: Floats | None  # The probability of each of RHOS, if contexts are clearly ahead.
    alpha_range: tuple[float, float]  # NaN at an end that the data leave open.
    alpha: float  # The likeliest of ALPHAS, and the likeliest habit.
    habit: Habit
    guess_share: float
    click_sd: float

    @property
    def rho(self) -> Estimate:
        return UNKNOWN if self.belief is None else estimate_on(self.belief, RHO_EDGES)


def fit_stickiness(subject: Subject, seed: Seed) -> Stickiness | None:
    """None without predictions."""
    if "predictions" in subject.missing:
        return None
    sizes = GRIDS[subject.space.dims].sizes
    jobs = [partial(with_contexts, subject, *each, seed) for each in product(ALPHAS, sizes)]
    found = np.reshape(run_all(jobs), (len(ALPHAS), len(sizes), 3, len(PRIOR_OF_WAYS), len(RHOS)))
    at_random = -len(subject.predictions.after) * np.log(subject.space.area)
    habits = likelihoods.of_aims(subject, aims_by_habit(subject, HABITS))
    return weigh(Summed(*np.moveaxis(found, 2, 0)), habits, at_random)


def weigh(contexts: Summed, habits: Summed, at_random: float) -> Stickiness:
    """`contexts` is (ALPHAS, sizes, ways, RHOS), and `at_random` a log likelihood."""
    prior = np.outer(PRIOR_OF_WAYS, np.diff(RHO_EDGES)) / np.prod(contexts.click_sd.shape[:2])
    logs = contexts.log_likelihood + np.log(prior)
    by_habit = habits.log_likelihood + np.log((1 - PRIOR_OF_RANDOM) * PRIOR_OF_HABITS)
    average = special.logsumexp(by_habit)
    random = at_random + np.log(PRIOR_OF_RANDOM)
    lead = float(special.logsumexp(logs) - np.logaddexp(average, random))
    by_alpha = special.logsumexp(logs, axis=(1, 2, 3))
    habit = HABITS[by_habit.argmax()]
    likeliest = ALPHAS[by_alpha.argmax()], habit

    if lead >= CLEAR_LEAD:
        posterior = special.softmax(logs)
        strategy = _way_of_answering(posterior.sum(axis=(0, 1, 3)))
        belief = with_allowance(posterior.sum(axis=(0, 1, 2)))
        noise = (float((posterior * each).sum()) for each in contexts[1:])
        return Stickiness(strategy, lead, belief, _alpha_range(by_alpha), *likeliest, *noise)

    open_ended = np.nan, np.nan
    if random > average:
        return Stickiness("random", lead, None, open_ended, *likeliest, 1.0, np.nan)
    noise = (float(special.softmax(by_habit) @ each) for each in habits[1:])
    is_clear = lead <= -2 * CLEAR_LEAD  # More seeds would only help contexts.
    return Stickiness(
        habit.name if is_clear else "unclear", lead, None, open_ended, *likeliest, *noise
    )


def with_allowance(belief: Floats) -> Floats:
    return ndimage.gaussian_filter1d(belief, ALLOWANCE * len(RHOS), truncate=8)


def _way_of_answering(ways: Floats) -> str:
    """Judged as if the four were equally common."""
    names = np.array(
        [{0.0: "draw", 1.0: "best guess"}.get(share, "half and half") for share, _ in MIXES]
        + ["mean"]
    )
    support = {name: (ways / PRIOR_OF_WAYS)[names == name].mean() for name in names.tolist()}
    best = max(support, key=support.__getitem__)
    return best if support[best] > CLEAR_WAY * sum(support.values()) else "unclear"


def _alpha_range(by_alpha: Floats) -> tuple[float, float]:
    """The nearest values on either side that are ruled out."""
    possible = np.flatnonzero(by_alpha > by_alpha.max() - RULES_OUT_ALPHA)
    padded = np.nan, *ALPHAS, np.nan
    return padded[possible[0]], padded[possible[-1] + 2]


def with_contexts(subject: Subject, alpha: float, size: float, seed: Seed) -> Summed:
    """(ways of answering, RHOS). The ways are each of MIXES, and then the mean."""
    grid = GRIDS[subject.space.dims]
    stimuli = subject.stimuli
    forecasts = no_forecasts(RHOS, subject.predictions.horizon)
    for tent, rho in zip(np.eye(len(grid.anchors)), grid.anchors, strict=True):
        shares = np.interp(RHOS, grid.anchors, tent) / grid.n_seeds
        for each in spawn(seed, grid.n_seeds):
            settings = Settings(alpha, rho, seed=each, context_size=size * subject.space.usual_size)
            add_run(stimuli, subject.predictions, settings, grid.n_aims, shares, forecasts)
    mixed = likelihoods.of_draws_and_best_guesses(subject, forecasts)
    mean = likelihoods.of_aims(subject, subject.space.projected(forecasts.means))
    return Summed(*(np.vstack(each) for each in zip(mixed, mean, strict=True)))


def own_stickiness(subject: Subject) -> float:
    """The experiment's: the share of steps on which the block stayed. NaN without blocks."""
    known = (subject.blocks[1:] > 0) & (subject.blocks[:-1] > 0) & ~subject.stimuli.opens[2:]
    return float((np.diff(subject.blocks)[known] == 0).mean()) if known.any() else np.nan
