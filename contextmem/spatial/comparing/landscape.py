"""A measure over a grid of alpha and rho, with its Monte Carlo noise."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from contextmem.core.arrays import Floats
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.runs.sweep import sweep

GRID_ALPHAS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
GRID_RHOS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
REPETITIONS = 4
MEASURES = {
    "cosine": "Recall direction",
    "contexts": "Contexts found",
    "agreement": "Match to blocks",
    "log_evidence": "Log evidence",
}


class Landscape(NamedTuple):
    """Arrays are (rho, alpha), on the grid."""

    mean: Floats
    seed_sd: Floats

    @property
    def rivals_of_the_peak(self) -> np.ndarray:
        """The cells within two standard errors of the highest, which luck could reorder."""
        peak = np.unravel_index(self.mean.argmax(), self.mean.shape)
        # Four seeds estimate one cell's SD poorly, so the typical SD is a floor.
        noise = max(self.seed_sd[peak], np.median(self.seed_sd))
        return self.mean[peak] - self.mean <= 2 * noise * np.sqrt(2 / REPETITIONS)


def winners(landscape: Landscape, measure: str) -> np.ndarray:
    """The cells to star. More contexts is not better, and a score below 0 wins nothing."""
    if measure == "contexts":
        return np.zeros(landscape.mean.shape, bool)
    return landscape.rivals_of_the_peak & ((landscape.mean > 0) | (measure == "log_evidence"))


def landscape_sweep(group: list[Subject], settings: Settings) -> pd.DataFrame:
    """The sweep behind every measure. The settings' own alpha and rho play no part."""
    grid = GRID_ALPHAS, GRID_RHOS, settings.sigma_x
    return sweep(
        group,
        *grid,
        settings.n_particles,
        REPETITIONS,
        settings.seed,
        settings.method,
        evidence=settings.gives_accurate_evidence,
        context_size=settings.context_size,
    )


def settings_for(measure: str, settings: Settings) -> Settings:
    """Only what a landscape depends on."""
    if measure == "log_evidence" and not settings.gives_accurate_evidence:
        settings = settings._replace(method="fearnhead", n_particles=max(settings.n_particles, 100))
    return settings._replace(alpha=0, rho=0, n_runs=1)


def landscape(table: pd.DataFrame, measure: str) -> Landscape:
    by_seed = table.groupby(["rho", "alpha", "repetition"])[measure].mean().to_numpy()
    by_seed = by_seed.reshape(len(GRID_RHOS), len(GRID_ALPHAS), REPETITIONS)
    return Landscape(by_seed.mean(axis=2), by_seed.std(axis=2, ddof=1))
