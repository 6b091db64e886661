"""Searching COIN's parameters for the curve closest to a person's, by least squares.

A curve is a mean over random runs, so it is noisy. The search spreads Sobol points over the whole
space, and sets out from the best few, because there are several valleys. It descends by the
Gauss-Newton method, with slopes from a cloud of points, which averages the noise away. Points lie
in the unit cube.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from scipy import special

from contextmem.coin.model.parameters import Parameters
from contextmem.coin.model.simulation import run_once
from contextmem.core.arrays import Floats, Records
from contextmem.core.parallel import run_all

N_SPREAD = 128
CLOUD = 16  # Points in one step.
ROUNDS = ((8, 0.15), (4, 0.12), (2, 0.09))  # How many starts are left, and their clouds' SD.
STEPS_A_ROUND = 2
N_FINE = 3  # Steps at the end,
N_CHECKS = 4  # and curves with every particle after those.
N_STEPS = STEPS_A_ROUND * sum(count for count, _ in ROUNDS) + N_FINE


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


class Cloud(NamedTuple):
    points: Floats
    curves: Floats  # (points, runs, trials)

    def slopes(self, runs: slice = slice(None)) -> Floats:
        """(coordinates, trials), of the mean curve of these runs."""
        steps = self.points - self.points.mean(axis=0)
        return np.linalg.lstsq(steps, self.curves[:, runs].mean(axis=1))[0]


@dataclass
class Search:
    """A `target` has a value for each trial, and NaN on those that do not count."""

    trials: Records
    start: Parameters
    rng: np.random.Generator
    report: Callable[[float], None]  # Hears how many searches are done, such as 1.5.
    clouds: list[Cloud] = field(default_factory=list)

    @property
    def free(self) -> list[str]:
        is_free = {"alpha_e": self.trials["cues_seen"][-1] > 0, "sigma_b": self.start.infer_bias}
        return [name for name in AXES if is_free.get(name, True)]

    def parameters(self, point: Floats) -> Parameters:
        values = {name: AXES[name].value(at) for name, at in zip(self.free, point, strict=True)}
        return replace(self.start, **values)  # type: ignore[arg-type]

    def curves(self, points: Floats, n_runs: int, n_particles: int = 100) -> Floats:
        """(points, runs, trials), on fresh seeds, which the points share."""

        def curve(parameters: Parameters, seed: int) -> Floats:
            return run_once(self.trials, parameters, n_particles, seed).outputs["motor_output"]

        runs = product(map(self.parameters, points), self.rng.integers(2**62, size=n_runs).tolist())
        sums = run_all([partial(curve, *each) for each in runs])
        return np.reshape(sums, (len(points), n_runs, -1)) / n_particles

    def mean_curve(self, point: Floats, n_runs: int) -> Floats:
        return self.curves(point[None], n_runs)[0].mean(axis=0)

    def explore(self, target: Floats) -> Floats:
        """A point low in the best valley. After each round, the worse half drop out."""
        from scipy.stats import qmc  # Slow to import, and simulating does not need it.

        points = qmc.Sobol(len(self.free), rng=self.rng).random(N_SPREAD)
        points = self._ranked(points, target, 1, 16)
        for count, reach in ROUNDS:
            for _ in range(STEPS_A_ROUND):
                points = np.array([self._step(at, reach, target, 1, 16) for at in points[:count]])
            points = self._ranked(points, target, 2, 50)
        return points[0]

    def finish(self, point: Floats, target: Floats) -> Floats:
        """The floor of its valley. Fewer particles shift a curve, so it ends with them all."""
        for _ in range(N_FINE):
            point = self._step(point, 0.07, target, 2, 24)
        slopes = self._last_clouds().slopes()
        checked = []
        for _ in range(N_CHECKS):
            misses = target - self.mean_curve(point, 6)
            checked.append((np.nanmean(misses**2), point))
            point = (point + _gauss_newton(slopes, misses, 0.06)).clip(0, 1)
        return min(checked, key=itemgetter(0))[1]

    def leeway(self, counted: np.ndarray, noise_variance: float) -> Floats:
        """Each coordinate's SD after `finish`, with the others free to make up for it."""
        # The two runs' luck is independent, so it drops out of the product of their slopes.
        first, second = (self._last_clouds().slopes(run)[:, counted] for run in np.s_[:1, 1:])
        strengths, directions = np.linalg.eigh(first @ second.T + second @ first.T)
        precisions = np.maximum(strengths, 0) / (2 * noise_variance) + 12  # A flat prior's is 12.
        return np.sqrt(directions**2 @ (1 / precisions))

    def _ranked(self, points: Floats, target: Floats, n_runs: int, n_particles: int) -> Floats:
        curves = self.curves(points, n_runs, n_particles).mean(axis=1)
        return points[np.nanmean((curves - target) ** 2, axis=1).argsort()]

    def _step(
        self, centre: Floats, reach: float, target: Floats, n_runs: int, n_particles: int
    ) -> Floats:
        half = self.rng.normal(0, reach, (CLOUD // 2, len(centre)))
        points = (centre + np.r_[half, -half]).clip(0, 1)
        # Each half has its own seeds, so that the mean curve does not rest on one run's luck.
        curves = [self.curves(some, n_runs, n_particles) for some in np.split(points, 2)]
        cloud = Cloud(points, np.concatenate(curves))
        self.clouds.append(cloud)
        self.report(len(self.clouds) / N_STEPS)
        misses = target - cloud.curves.mean(axis=(0, 1))
        return (points.mean(axis=0) + _gauss_newton(cloud.slopes(), misses, 2 * reach)).clip(0, 1)

    def _last_clouds(self) -> Cloud:
        return Cloud(*map(np.concatenate, zip(*self.clouds[-N_FINE:], strict=True)))


def _gauss_newton(slopes: Floats, misses: Floats, longest: float) -> Floats:
    """The step toward least squares, damped just enough to be no longer than `longest`."""
    counted = np.isfinite(misses)
    slopes = slopes[:, counted]
    for damping in np.geomspace(1e-3, 1e5, 33):
        stiffness = slopes @ slopes.T + damping * np.eye(len(slopes))
        step = np.linalg.solve(stiffness, slopes @ misses[counted])
        if np.linalg.norm(step) < longest:
            break
    return step
