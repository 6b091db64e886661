"""The model's settings, the paper's values for them, and the limits on a run's size."""

from typing import NamedTuple

from contextmem.core import checks
from contextmem.core.errors import InputError

MAX_TRIALS_X_PARTICLES = 4_000_000  # Keeps the worst run under 1 GB.
# Every particle weighs every one of its contexts on every trial, so this bounds a run's time.
MAX_TRIALS_X_PARTICLES_X_CONTEXTS = 2_000_000_000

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


def check_work(n_trials: int, n_particles: int, n_contexts: int) -> None:
    most = MAX_TRIALS_X_PARTICLES_X_CONTEXTS // (n_trials * n_particles)
    if n_contexts > most:
        raise InputError(
            f"this run opened more than {most:,} contexts, the limit for {n_trials:,} trials and "
            f"{n_particles:,} particles: lower n_particles or alpha"
        )


def is_large(n_trials: int, n_particles: int) -> bool:
    """Whether a run needs over about 10 MB, so that not many should be held at once."""
    return n_trials * n_particles > 200_000
