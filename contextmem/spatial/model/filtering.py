"""Running a filter over a sequence of stimuli."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from contextmem.core import checks
from contextmem.core.arrays import Floats, Ints, Records
from contextmem.core.errors import InputError
from contextmem.core.parallel import run_all
from contextmem.core.seeds import generator, seeds_of_runs
from contextmem.core.turns import in_pieces
from contextmem.spatial.model import readouts
from contextmem.spatial.model.chen_liu import chen_liu
from contextmem.spatial.model.contexts import ContextPrior, context_prior
from contextmem.spatial.model.fearnhead import fearnhead
from contextmem.spatial.model.particles import History, new_history, new_holdings
from contextmem.spatial.model.settings import Settings, check_work, is_large
from contextmem.spatial.model.spaces import DISC, Space
from contextmem.tables.limits import MAX_TRIALS

FILTERS = {"chen-liu": chen_liu, "fearnhead": fearnhead}
FIRST_PIECE = 20_000  # Trials x particles. Later pieces are sized by the clock.


class Stimuli(NamedTuple):
    """All that a filter is shown."""

    dots: Floats  # (trials, the space's dims)
    space: Space = DISC
    episodes: Ints | None = None  # (trials,). Contexts are forgotten whenever this changes.

    @property
    def opens(self) -> NDArray[np.bool_]:
        """By trial, from 1: whether it is the first of an episode."""
        opens = np.zeros(len(self.dots) + 1, bool)
        opens[1] = True
        if self.episodes is not None:
            opens[2:] = self.episodes[1:] != self.episodes[:-1]
        return opens

    def prior(self, settings: Settings) -> ContextPrior:
        return context_prior(self.space, settings.context_size)


def each_run(settings: Settings) -> list[Settings]:
    seeds = seeds_of_runs(settings.seed, settings.n_runs)
    return [settings._replace(seed=seed, n_runs=1) for seed in seeds]


def filter_once(stimuli: Stimuli, settings: Settings, prior: ContextPrior | None = None) -> History:
    """One run, on stimuli and settings that have been checked."""
    dots = stimuli.dots
    size = len(dots), settings.n_particles
    history = new_history(stimuli.opens, prior or stimuli.prior(settings), settings.n_particles)
    holdings = new_holdings(*size), new_holdings(*size)
    rng = generator(settings.seed)
    for done, until in in_pieces(len(dots), FIRST_PIECE // settings.n_particles):
        if FILTERS[settings.method](dots, settings.grill, history, *holdings, rng, done, until):
            holdings = holdings[::-1]
        # The first particle's count is typical, and unlike the mean it costs nothing to read.
        check_work(*size, history.particles["n_contexts"][until, 0])
    return history._replace(pool=history.pool[: history.pool_end[-1]])


def filter_all(stimuli: Stimuli, settings: Settings) -> list[History]:
    if settings.n_runs == 1:
        return [filter_once(stimuli, settings)]
    jobs = [partial(filter_once, stimuli, each) for each in each_run(settings)]
    return run_all(jobs, large=is_large(len(stimuli.dots), settings.n_particles))


def mean_shifts(stimuli: Stimuli, settings: Settings, pools: list[Records]) -> Floats:
    """From each dot to where it is recalled, as a mean over the runs that left these pools."""
    sigma_x = checks.number("sigma_x", settings.sigma_x, 1e-6, 1e6)
    prior = stimuli.prior(settings)
    shifts = [readouts.recall_shifts(prior, pool, stimuli.dots, sigma_x) for pool in pools]
    return sum(shifts[1:], shifts[0]) / len(pools)


def checked_dots(dots: ArrayLike, space: Space = DISC) -> Floats:
    names = [str(name).lower() for name in getattr(dots, "columns", ())]
    if names and (len(names) != 2 or names[0] in ("y", "trial") or names[1] == "x"):
        raise InputError(
            "dots must be two columns, x and then y: read a table with contextmem.load"
        )
    points = checks.floats("dots", dots)
    if points.shape[1:] != (space.dims,) or not 1 <= len(points) <= MAX_TRIALS:
        is_single = points.shape[1:] in ((), (1,)) and space.dims > 1
        raise InputError(
            f"dots must have shape (trials, {space.dims}) with 1 to {MAX_TRIALS:,} trials, not "
            f"{points.shape}"
            + ". For a line or a ring, give limits= or period= to contextmem.load"
            * is_single
        )
    squares = np.einsum("ij,ij->i", points, points)
    if not (squares < 1e14).all():
        trial = int(np.argmin(squares < 1e14))
        raise InputError(f"dots has NaN or a huge value on trial {trial + 1}: {points[trial]}")
    if len(points) > 2 and 2 * np.count_nonzero(squares > 9) > len(points):
        raise InputError(
            "dots must lie in a circle of radius 1, but most are far outside it: subtract the "
            "centre and divide by the radius, or give centre= and radius= to contextmem.load"
        )
    return points
