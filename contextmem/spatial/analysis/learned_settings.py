"""Learning alpha and rho from the dots alone, by Bayes' rule."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special

from contextmem.core.arrays import Floats, Ints
from contextmem.core.estimate import Estimate
from contextmem.core.parallel import run_all
from contextmem.core.seeds import Seed
from contextmem.core.statistics import t_mean
from contextmem.spatial.analysis.frames import frame_trials
from contextmem.spatial.analysis.rival_scoring import held_out
from contextmem.spatial.analysis.scores import mean_cosine
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.model.run import run_filter

# Before any dot, every pair of these is equally probable.
PRIOR_ALPHAS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
PRIOR_RHOS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


class Learned(NamedTuple):
    """Each subject learns from their own dots, from the same prior."""

    trials: Ints  # A subject with fewer keeps their last belief.
    over_time: Floats  # (trials, rho, alpha): the posterior, averaged over subjects
    final: Floats  # (subjects, rho, alpha): after each subject's last dot
    cosines: Floats  # (subjects, rho, alpha)

    @property
    def from_dots(self) -> tuple[int, int]:
        return _peak(self.final.mean(axis=0))

    @property
    def from_recall(self) -> tuple[int, int] | None:
        return _peak(np.nansum(self.cosines, axis=0)) if np.isfinite(self.cosines).any() else None

    def credible(self, axis: int) -> tuple[float, float]:
        """The central 95% of the mean posterior over rho (axis 0) or alpha (axis 1)."""
        marginal = self.final.mean(axis=0).sum(axis=1 - axis)
        low, high = np.searchsorted(marginal.cumsum(), [0.025, 0.975])
        return (PRIOR_RHOS, PRIOR_ALPHAS)[axis][low], (PRIOR_RHOS, PRIOR_ALPHAS)[axis][high]

    @property
    def recall_cost(self) -> Estimate:
        """How much better the others' best setting fits a subject than their own learned one."""
        fitted, _ = held_out(self.cosines.reshape(len(self.cosines), -1))
        return t_mean(fitted - (self.final * self.cosines).sum(axis=(1, 2)))


def _peak(grid: Floats) -> tuple[int, int]:
    row, column = np.unravel_index(grid.argmax(), grid.shape)
    return int(row), int(column)


def learn_settings(group: Sequence[Subject], seed: Seed) -> Learned:
    trials = frame_trials(max(len(subject.studied) for subject in group))
    rows = run_all(
        [partial(_row, subject, rho, trials, seed) for subject in group for rho in PRIOR_RHOS]
    )
    measures = np.reshape(rows, (len(group), len(PRIOR_RHOS), len(PRIOR_ALPHAS), -1))
    posterior = special.softmax(measures[..., :-1], axis=(1, 2))
    over_time = np.moveaxis(posterior[..., :-1].mean(axis=0), -1, 0)
    return Learned(trials, over_time, posterior[..., -1].copy(), measures[..., -1].copy())


def _row(subject: Subject, rho: float, trials: Ints, seed: Seed) -> Floats:
    """For each alpha: the log evidence at `trials` and at the end, then the fit to recall."""
    trials = np.minimum(trials, len(subject.studied))
    runs = (
        run_filter(subject.studied, alpha, rho, seed=seed, method="fearnhead")
        for alpha in PRIOR_ALPHAS
    )
    return np.array(
        [
            np.append(
                run.histories[0].log_evidence[trials],
                (run.log_evidence, mean_cosine(subject, run.recall())),
            )
            for run in runs
        ]
    )
