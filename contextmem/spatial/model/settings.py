"""The model's settings, the paper's values for them, and the limits on a run's size."""

from typing import NamedTuple

from contextmem.core import checks

MAX_TRIALS_X_PARTICLES = 4_000_000  # Keeps the worst run under 1 GB.

ALPHA_STEPS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
RHO_STEPS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
HORIZONS = (1, 5, 10)


class Settings(NamedTuple):
    alpha: float = 0.01
    rho: float = 0.9
    sigma_x: float = 0.1
    n_particles: int = 100
    seed: int = 0
    method: str = "chen-liu"

    def for_filter(self) -> tuple[float, float, int, int, str]:
        """The arguments of `run_filter` after the dots. Memory noise is not among them."""
        return self.alpha, self.rho, self.n_particles, self.seed, self.method

    def __str__(self) -> str:
        particles = f"{self.n_particles:,} particle{'s' * (self.n_particles > 1)}"
        method = " (Fearnhead)" * (self.method == "fearnhead")
        return f"α {self.alpha:g}, ρ {self.rho:g}, σx {self.sigma_x:g}, {particles}{method}"


PAPER = Settings()


def check_size(n_trials: int, n_particles: int) -> int:
    most = MAX_TRIALS_X_PARTICLES // n_trials
    return checks.whole(f"n_particles (for {n_trials:,} trials)", n_particles, 1, most)
