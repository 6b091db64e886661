"""Searching COIN's parameters for the curve closest to a person's, by least squares.

A curve is a mean over random runs, so every score is noisy. The search spreads Sobol points over
the whole space, and then follows CMA-ES, which moves by the mean of many scores and tolerates that.
There are several valleys, so it sets out from several places. Points lie in the unit cube.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special

from contextmem.coin.model.parameters import Parameters
from contextmem.coin.model.simulation import run_once
from contextmem.core.arrays import Floats, Records
from contextmem.core.parallel import run_all

N_PARTICLES = 24
N_SPREAD = 128
POPULATION = 10
N_AROUND = 64


class Axis(NamedTuple):
    low: float
    high: float
    is_a_share: bool = False  # Searched on a logit scale; the others are on a log scale.

    def value(self, place: float) -> float:
        there, back = (special.logit, special.expit) if self.is_a_share else (np.log, np.exp)
        return float(f"{back(np.interp(place, (0, 1), there([self.low, self.high]))):.4g}")


AXES = {
    "sigma_q": Axis(0.005, 0.3),
    "mu_a": Axis(0.5, 0.99, is_a_share=True),
    "sigma_d": Axis(1e-5, 0.005),
    "alpha": Axis(0.1, 1e6),
    "rho": Axis(0.005, 0.995, is_a_share=True),
    "sigma_m": Axis(0.01, 0.25),
    "alpha_e": Axis(0.01, 1e6),  # Only with cues.
    "sigma_b": Axis(0.002, 0.1),  # Only if bias is inferred.
}


@dataclass
class Search:
    trials: Records
    start: Parameters
    rng: np.random.Generator
    report: Callable[[int], None]  # Hears how many points have been tried.
    tried: int = 0

    @property
    def free(self) -> list[str]:
        is_free = {"alpha_e": self.trials["cues_seen"][-1] > 0, "sigma_b": self.start.infer_bias}
        return [name for name in AXES if is_free.get(name, True)]

    @property
    def n_starts(self) -> int:
        return 8 if len(self.trials) < 250 else 4  # A short schedule leaves time for more.

    def parameters(self, point: Floats) -> Parameters:
        values = {name: AXES[name].value(at) for name, at in zip(self.free, point, strict=True)}
        return replace(self.start, **values)  # type: ignore[arg-type]

    def curves(self, points: Floats, n_runs: int = 2, n_particles: int = N_PARTICLES) -> Floats:
        """(points, runs, trials), on fresh seeds, which the points share."""
        seeds = self.rng.integers(2**62, size=n_runs).tolist()

        def runs_at(parameters: Parameters) -> Floats:
            runs = (run_once(self.trials, parameters, n_particles, seed) for seed in seeds)
            return np.array([run.outputs["motor_output"] for run in runs]) / n_particles

        found = np.array(run_all([partial(runs_at, self.parameters(each)) for each in points]))
        self.tried += len(points)
        self.report(self.tried)
        return found

    def explore(self, generations: int, target: Floats) -> Floats:
        """A point in the best valley. `target` is NaN on trials that do not count."""
        from scipy.stats import qmc  # Slow to import, and simulating does not need it.

        points = qmc.Sobol(len(self.free), rng=self.rng).random(N_SPREAD)
        starts = points[np.argsort(squared_errors(self.curves(points), target))[: self.n_starts]]
        return self.best_of([self.descend(at, 0.15, generations, target) for at in starts], target)

    def best_of(self, points: list[Floats], target: Floats) -> Floats:
        """Judged with all the particles, whose number changes the curve a little."""
        return points[squared_errors(self.curves(np.array(points), 4, 100), target).argmin()]

    def descend(self, start: Floats, reach: float, generations: int, target: Floats) -> Floats:
        from cmaes import CMA

        cube = np.tile([0.0, 1.0], (len(start), 1))
        seed = int(self.rng.integers(2**31))
        optimiser = CMA(start, reach, cube, seed=seed, population_size=POPULATION)
        for _ in range(generations):
            points = np.array([optimiser.ask() for _ in range(POPULATION)])
            errors = squared_errors(self.curves(points), target)
            optimiser.tell(list(zip(points, errors, strict=True)))
        return optimiser.mean.clip(0, 1)

    def leeway(self, best: Floats, counted: np.ndarray, noise_variance: float) -> Floats:
        """Each coordinate's SD, with the others free to make up for it, from the curve's slopes."""
        points = self.rng.normal(best, 0.08, (N_AROUND, len(best))).clip(0, 1)
        curves = np.concatenate([self.curves(some) for some in np.split(points, 8)])
        steps = points - points.mean(axis=0)
        # The two runs' luck is independent, so it drops out of the product of their slopes.
        first, second = (np.linalg.lstsq(steps, curves[:, run, counted])[0] for run in (0, 1))
        strengths, directions = np.linalg.eigh(first @ second.T + second @ first.T)
        precisions = np.maximum(strengths, 0) / (2 * noise_variance) + 12  # A flat prior's is 12.
        return np.sqrt(directions**2 @ (1 / precisions))


def squared_errors(curves: Floats, target: Floats) -> Floats:
    """That of each point's mean curve."""
    return np.nanmean((curves.mean(axis=1) - target) ** 2, axis=1)
