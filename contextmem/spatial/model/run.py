"""Running a filter over a sequence of dots, and asking what it believed."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from contextmem.core import checks
from contextmem.core.arrays import Floats, Ints, Records
from contextmem.core.errors import InputError
from contextmem.core.seeds import Seed, generator
from contextmem.core.turns import checkpoint, in_pieces
from contextmem.spatial.model import readouts
from contextmem.spatial.model.chen_liu import chen_liu
from contextmem.spatial.model.fearnhead import fearnhead
from contextmem.spatial.model.particles import History, new_history, new_holdings
from contextmem.spatial.model.settings import PAPER, check_size, check_work
from contextmem.spatial.model.transitions import Grill
from contextmem.tables.limits import MAX_TRIALS

FILTERS = {"chen-liu": chen_liu, "fearnhead": fearnhead}
FIRST_PIECE = 20_000  # Trials x particles. Later pieces are sized by the clock.


@dataclass(frozen=True, eq=False)
class Run:
    """One pass of the filter. Trials count from 1, and `trial=None` means the last."""

    dots: Floats = field(repr=False)
    grill: Grill
    history: History = field(repr=False)

    @property
    def log_evidence(self) -> float:
        """log p(all dots | alpha, rho)."""
        return float(self.history.log_evidence[-1])

    def similarity(self, trial: int | None = None) -> Floats:
        """(trial, trial): P(dots i and j share a context | dots up to `trial`)."""
        trial = self._trial(trial)
        matrix = np.zeros((trial, trial))
        in_story = self.belief(trial).in_story
        row_of = np.arange(-1, trial)
        readouts.similarity_below_diagonal(self.history.pool, in_story, row_of, matrix)
        for row in range(trial):  # In place: at 5,000 trials a second copy is 200 MB.
            matrix[:row, row] = matrix[row, :row]
            matrix[row, row] = 1
        return np.minimum(matrix, 1, out=matrix)

    def recall(self, sigma_x: float = PAPER.sigma_x) -> Floats:
        """(trials, 2): where each dot is recalled, given the dots up to and including it."""
        sigma_x = checks.number("sigma_x", sigma_x, 1e-6, 1e6)
        return self.dots + readouts.recall_shifts(self.history.pool, self.dots, sigma_x)

    def predict(
        self, trial: int | None = None, horizon: int = 1, n_samples: int = 100, seed: Seed = 0
    ) -> Floats:
        """(n_samples, 2): draws from p(dot at trial + horizon | dots up to `trial`)."""
        samples = np.empty((checks.whole("n_samples", n_samples, 1, 5_000_000), 2))
        noise = readouts.sampling_noise(generator(seed).random((n_samples, 3)))
        readouts.sample_mixture(self.history.pool, self.forecast(trial, horizon), noise, samples)
        return samples

    def labels(self, trial: int | None = None) -> Ints:
        """(trial,): each dot's context, from 0, in the most probable story held after `trial`."""
        trial = self._trial(trial)
        return readouts.story(self.history, trial, readouts.best_particle(self.history, trial))

    def n_contexts(self, trial: int | None = None) -> float:
        """E[number of contexts | dots up to `trial`]."""
        return float(_mean_contexts(self.history.particles[self._trial(trial)]))

    def contexts_so_far(self) -> Floats:
        """(trials,): `n_contexts` after each trial."""
        return _mean_contexts(self.history.particles[1:])

    def change_probability(self) -> Floats:
        """(trials,): P(this dot's context is not the last dot's | dots up to this one)."""
        pool = self.history.pool
        changed = pool["trial"][pool["parent"]] != pool["trial"] - 1
        return np.minimum(np.bincount(pool["trial"], pool["weight"] * changed)[1:], 1.0)

    def belief(self, trial: int | None) -> readouts.Belief:
        checkpoint()
        return readouts.belief_at(self.history, self._trial(trial), self.grill.alpha)

    def forecast(self, trial: int | None, horizon: int) -> Floats:
        """P(each pool context holds the dot `horizon` trials on).

        Draws are exchangeable, so it only matters whether there is any draw before then.
        """
        still_here = self.grill.rho ** checks.whole("horizon", horizon, 1, 10**6)
        belief = self.belief(trial)
        return still_here * belief.current + (1 - still_here) * belief.usual

    def _trial(self, trial: int | None) -> int:
        return len(self.dots) if trial is None else checks.whole("trial", trial, 1, len(self.dots))


def _mean_contexts(particles: Records) -> Floats:
    return np.einsum("...i,...i", particles["weight"], particles["n_contexts"])


def run_filter(
    dots: ArrayLike,
    alpha: float = PAPER.alpha,
    rho: float = PAPER.rho,
    n_particles: int = PAPER.n_particles,
    seed: Seed = 0,
    method: str = PAPER.method,
) -> Run:
    """Infer the contexts behind `dots`, a (trials, 2) array in a circle of radius 1.

    `alpha` is the concentration and `rho` the stickiness. `method` is "chen-liu", the paper's
    filter, or "fearnhead", which is more accurate with the same number of particles.
    """
    points = _checked_dots(dots)
    grill = Grill(
        checks.number("alpha", alpha, 1e-12, 1e12), checks.number("rho", rho, 0, 1, below=True)
    )
    if not isinstance(method, str) or method not in FILTERS:
        raise InputError(f"method must be {' or '.join(map(repr, FILTERS))}, not {method!r}")
    size = len(points), check_size(len(points), n_particles)
    history = new_history(*size)
    holdings = new_holdings(*size), new_holdings(*size)
    rng = generator(seed)
    for done, until in in_pieces(len(points), FIRST_PIECE // n_particles):
        if FILTERS[method](points, grill, history, *holdings, rng, done, until):
            holdings = holdings[::-1]
        # The first particle's count is typical, and unlike the mean it costs nothing to read.
        check_work(*size, history.particles["n_contexts"][done + 1 : until + 1, 0].max())
    return Run(points, grill, history._replace(pool=history.pool[: history.pool_end[-1]]))


def _checked_dots(dots: ArrayLike) -> Floats:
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
