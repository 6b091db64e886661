"""The library's `run_filter`, which knows whose dots it ran on."""

from dataclasses import dataclass, field

import pandas as pd
from numpy.typing import ArrayLike

from contextmem import __version__
from contextmem.core.seeds import Seed
from contextmem.spatial.data.subject import Subject, dots_only
from contextmem.spatial.model import run as filtering
from contextmem.spatial.model.settings import PAPER
from contextmem.spatial.runs.scores import cosines


@dataclass(frozen=True, eq=False, repr=False)
class Run(filtering.Run):
    subject: Subject = field(kw_only=True)

    def to_frame(self, sigma_x: float = PAPER.sigma_x) -> pd.DataFrame:
        """One row per studied dot, as `contextmem run` writes them."""
        subject = self.subject
        recalled = self.recall(sigma_x)
        positions = [*subject.studied.T, *subject.recalled.T, *recalled.T]
        names = ("x", "y", "x_resp", "y_resp", "x_model", "y_model")
        return pd.DataFrame(
            {
                "subject": subject.name,
                "trial": subject.trials,
                **dict(zip(names, positions, strict=True)),
                "block": pd.Series(subject.blocks, dtype="Int64").replace(0, pd.NA),
                "cosine": cosines(subject, recalled),
                "context": self.labels() + 1,
                "p_change": self.change_probability(),
                "contexts": self.contexts_so_far(),
                **self.settings._asdict(),
                "sigma_x": float(sigma_x),
                "seed": self.seed,
                "version": __version__,
            }
        )

    def __repr__(self) -> str:
        alpha, rho, n_particles, _, method, n_runs = self.settings.for_filter()
        return (
            f"Run({self.subject.name!r}, {len(self.dots)} trials; {alpha=:g}, {rho=:g}, "
            f"{n_particles=}, {method=}, {n_runs=}; {self.n_contexts():.1f} contexts)"
        )


def run_filter(
    dots: Subject | ArrayLike,
    alpha: float = PAPER.alpha,
    rho: float = PAPER.rho,
    n_particles: int = PAPER.n_particles,
    seed: Seed = 0,
    method: str = PAPER.method,
    n_runs: int = 1,
) -> Run:
    """Infer the contexts behind a Subject's dots, or a (trials, 2) array in a circle of radius 1.

    `alpha` is the concentration and `rho` the stickiness. `method` is "chen-liu", the paper's
    filter, or "fearnhead", which is more accurate with the same number of particles. With `n_runs`
    above 1, every readout is the mean over that many independent runs.
    """
    points = dots.studied if isinstance(dots, Subject) else dots
    found = filtering.run_filter(points, alpha, rho, n_particles, seed, method, n_runs)
    subject = dots if isinstance(dots, Subject) else dots_only("dots", found.dots)
    return Run(**vars(found), subject=subject)
