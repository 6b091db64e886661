"""Running a filter over a sequence of dots, and asking what it believed."""

from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from contextmem.core import checks
from contextmem.core.arrays import Floats, Ints, Records
from contextmem.core.errors import InputError
from contextmem.core.parallel import run_all
from contextmem.core.seeds import Seed, generator, seeds_of_runs
from contextmem.core.turns import checkpoint, in_pieces
from contextmem.spatial.model import readouts
from contextmem.spatial.model.chen_liu import chen_liu
from contextmem.spatial.model.consensus import consensus
from contextmem.spatial.model.fearnhead import fearnhead
from contextmem.spatial.model.particles import History, new_history, new_holdings
from contextmem.spatial.model.settings import PAPER, Settings, check_work, is_large
from contextmem.spatial.model.transitions import Grill
from contextmem.tables.limits import MAX_TRIALS

FILTERS = {"chen-liu": chen_liu, "fearnhead": fearnhead}
EVIDENCE_PARTICLES = 400
FIRST_PIECE = 20_000  # Trials x particles. Later pieces are sized by the clock.


@dataclass(frozen=True, eq=False)
class Run:
    """What the filter believed, as a plain mean over one or more independent runs.

    Trials count from 1, and `trial=None` means the last.
    """

    dots: Floats = field(repr=False)
    settings: Settings
    seed: Seed = field(repr=False)
    histories: list[History] = field(repr=False)

    @property
    def grill(self) -> Grill:
        return Grill(self.settings.alpha, self.settings.rho)

    @cached_property
    def log_evidence(self) -> float:
        """log p(all dots | alpha, rho).

        Chen-Liu's estimate is tens of nats too low at small alpha, so unless these runs are
        accurate, a run of Fearnhead's filter is made when this is first asked for.
        """
        histories = self.histories
        if not self.settings.gives_accurate_evidence:
            sharper = self.settings._replace(n_particles=EVIDENCE_PARTICLES, method="fearnhead")
            histories = [filter_once(self.dots, sharper, self.seed)]
        logs = [history.log_evidence[-1] for history in histories]
        return float(np.logaddexp.reduce(logs) - np.log(len(logs)))

    def similarity(self, trial: int | None = None) -> Floats:
        """(trial, trial): P(dots i and j share a context | dots up to `trial`)."""
        trial = self._trial(trial)
        matrix = np.zeros((trial, trial))
        row_of = np.arange(-1, trial)
        row_starts = np.arange(trial) * trial
        for history, belief in zip(self.histories, self._beliefs(trial), strict=True):
            weights = belief.in_story / len(self.histories)
            readouts.add_similarity(history.pool, weights, row_of, row_starts, matrix.ravel())
        for row in range(trial):  # In place: at 5,000 trials a second copy is 200 MB.
            matrix[:row, row] = matrix[row, :row]
            matrix[row, row] = 1
        return np.minimum(matrix, 1, out=matrix)

    def recall(self, sigma_x: float = PAPER.sigma_x) -> Floats:
        """(trials, 2): where each dot is recalled, given the dots up to and including it."""
        return mean_recall([history.pool for history in self.histories], self.dots, sigma_x)

    def predict(
        self, trial: int | None = None, horizon: int = 1, n_samples: int = 100, seed: Seed = 0
    ) -> Floats:
        """(n_samples, 2): draws from p(dot at trial + horizon | dots up to `trial`)."""
        samples = np.empty((checks.whole("n_samples", n_samples, 1, 5_000_000), 2))
        noise = readouts.sampling_noise(generator(seed).random((n_samples, 3)))
        readouts.sample_mixture(*self.forecast(trial, horizon), noise, samples)
        return samples

    def labels(self, trial: int | None = None) -> Ints:
        """(trial,): each dot's context, from 0, in the most probable story held after `trial`.

        Several runs give the consensus of one story drawn from each.
        """
        trial = self._trial(trial)
        stories = [
            readouts.telling_story(history, trial, run, len(self.histories))
            for run, history in enumerate(self.histories)
        ]
        return stories[0] if len(stories) == 1 else consensus(np.array(stories))

    def n_contexts(self, trial: int | None = None) -> float:
        """E[number of contexts | dots up to `trial`]."""
        return float(self.contexts_so_far()[self._trial(trial) - 1])

    def contexts_so_far(self) -> Floats:
        """(trials,): `n_contexts` after each trial."""
        return np.mean([readouts.mean_contexts(history) for history in self.histories], axis=0)

    def change_probability(self) -> Floats:
        """(trials,): P(this dot's context is not the last dot's | dots up to this one)."""
        return np.mean([readouts.changes(history) for history in self.histories], axis=0)

    def forecast(self, trial: int | None, horizon: int) -> tuple[Records, Floats]:
        """Contexts, and the probability that each holds the dot `horizon` trials on.

        Draws are exchangeable, so it only matters whether there is any draw before then.
        """
        still_here = self.grill.rho ** checks.whole("horizon", horizon, 1, 10**6)
        weights = [
            (still_here * belief.current + (1 - still_here) * belief.usual) / len(self.histories)
            for belief in self._beliefs(self._trial(trial))
        ]
        if len(weights) == 1:
            return self.histories[0].pool, weights[0]
        pools = [run.pool[: len(each)] for run, each in zip(self.histories, weights, strict=True)]
        return np.concatenate(pools, dtype=pools[0].dtype), np.concatenate(weights)

    def _beliefs(self, trial: int) -> list[readouts.Belief]:
        checkpoint()
        return [readouts.belief_at(history, trial, self.grill.alpha) for history in self.histories]

    def _trial(self, trial: int | None) -> int:
        return len(self.dots) if trial is None else checks.whole("trial", trial, 1, len(self.dots))


def run_filter(
    dots: ArrayLike,
    alpha: float = PAPER.alpha,
    rho: float = PAPER.rho,
    n_particles: int = PAPER.n_particles,
    seed: Seed = 0,
    method: str = PAPER.method,
    n_runs: int = 1,
) -> Run:
    """The library offers this through analysis/runs.py, which describes the arguments."""
    points = checked_dots(dots)
    asked = Settings(alpha, rho, n_particles=n_particles, method=method, n_runs=n_runs)
    settings = asked.checked(len(points))
    jobs = [partial(filter_once, points, settings, each) for each in seeds_of_runs(seed, n_runs)]
    large = is_large(len(points), n_particles)
    histories = run_all(jobs, large=large) if n_runs > 1 else [jobs[0]()]
    return Run(points, settings, seed, histories)


def filter_once(dots: Floats, settings: Settings, seed: Seed) -> History:
    """One run, on dots and settings that have been checked."""
    size = len(dots), settings.n_particles
    grill = Grill(settings.alpha, settings.rho)
    history = new_history(*size)
    holdings = new_holdings(*size), new_holdings(*size)
    rng = generator(seed)
    for done, until in in_pieces(len(dots), FIRST_PIECE // settings.n_particles):
        if FILTERS[settings.method](dots, grill, history, *holdings, rng, done, until):
            holdings = holdings[::-1]
        # The first particle's count is typical, and unlike the mean it costs nothing to read.
        check_work(*size, history.particles["n_contexts"][until, 0])
    return history._replace(pool=history.pool[: history.pool_end[-1]])


def mean_recall(pools: list[Records], dots: Floats, sigma_x: float) -> Floats:
    sigma_x = checks.number("sigma_x", sigma_x, 1e-6, 1e6)
    return dots + sum(readouts.recall_shifts(pool, dots, sigma_x) for pool in pools) / len(pools)


def checked_dots(dots: ArrayLike) -> Floats:
    names = [str(name).lower() for name in getattr(dots, "columns", ())]
    if names and (len(names) != 2 or names[0] in ("y", "trial") or names[1] == "x"):
        raise InputError(
            "dots must be two columns, x and then y: read a table with contextmem.load"
        )
    points = checks.floats("dots", dots)
    if points.ndim != 2 or points.shape[1] != 2 or not 1 <= len(points) <= MAX_TRIALS:
        raise InputError(
            f"dots must have shape (trials, 2) with 1 to {MAX_TRIALS:,} trials, not {points.shape}"
        )
    radii = np.hypot(points[:, 0], points[:, 1])
    if not (radii < 1e7).all():
        trial = int(np.argmin(radii < 1e7))
        raise InputError(f"dots has NaN or a huge value on trial {trial + 1}: {points[trial]}")
    if len(points) > 2 and (radii > 3).mean() > 0.5:
        raise InputError(
            "dots must lie in a circle of radius 1, but most are far outside it: subtract the "
            "centre and divide by the radius, or give centre= and radius= to contextmem.load"
        )
    return points
