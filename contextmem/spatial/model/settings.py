"""The model's settings, the paper's values for them, and the limits on a run's size."""

from typing import NamedTuple

from contextmem.core import checks
from contextmem.core.errors import InputError
from contextmem.core.seeds import Seed, checked_seed
from contextmem.spatial.model.spaces import Space
from contextmem.spatial.model.transitions import Grill

MAX_TRIALS_X_PARTICLES = 4_000_000  # Keeps the worst run under 1 GB.
# Every particle weighs every one of its contexts on every trial, so this bounds a run's time.
MAX_TRIALS_X_PARTICLES_X_CONTEXTS = 2_000_000_000

MAX_TRIALS_X_PARTICLES_X_RUNS = 16_000_000
MAX_RUNS = 10_000

METHODS = ("chen-liu", "fearnhead")
HORIZONS = (1, 5, 10)


class Settings(NamedTuple):
    alpha: float = 0.01
    rho: float = 0.9
    sigma_x: float = 0.1
    n_particles: int = 100
    seed: Seed = 0
    method: str = "chen-liu"
    n_runs: int = 1
    context_size: float | None = None  # None is the usual size in the subject's space.

    @property
    def grill(self) -> Grill:
        return Grill(self.alpha, self.rho)

    def in_space(self, space: Space) -> "Settings":
        return self if self.context_size else self._replace(context_size=space.usual_size)

    @property
    def gives_accurate_evidence(self) -> bool:
        return self.method == "fearnhead" and self.n_particles >= 100

    def checked(self, n_trials: int) -> "Settings":
        if not isinstance(self.method, str) or self.method not in METHODS:
            raise InputError(f"method must be 'chen-liu' or 'fearnhead', not {self.method!r}")
        n_particles = check_size(n_trials, self.n_particles)
        most_runs = min(MAX_TRIALS_X_PARTICLES_X_RUNS // (n_trials * n_particles), MAX_RUNS)
        size = f"for {n_trials:,} trials and {n_particles:,} particles"
        return Settings(
            checks.number("alpha", self.alpha, 1e-12, 1e12),
            checks.number("rho", self.rho, 0, 1, below=True),
            checks.number("sigma_x", self.sigma_x, 1e-6, 1e6),
            n_particles,
            checked_seed(self.seed),
            self.method,
            checks.whole(f"n_runs ({size})", self.n_runs, 1, most_runs),
            None
            if self.context_size is None
            else checks.number("context_size", self.context_size, 1e-3, 1),
        )

    def words(self, space: Space) -> dict[str, str]:
        """By the name of the setting that each phrase gives."""
        particles = f"{self.n_particles:,} particle{'s' * (self.n_particles > 1)}"
        is_usual = self.context_size in (None, space.usual_size)
        return {
            "alpha": f"α {self.alpha:g}",
            "rho": f"ρ {self.rho:g}",
            "sigma_x": f"σx {self.sigma_x:g}",
            **({} if is_usual else {"context_size": f"context size {self.context_size:g}"}),
            "n_particles": particles + " (Fearnhead)" * (self.method == "fearnhead"),
        }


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
