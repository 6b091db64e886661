"""A run of the filter, and what it believed."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from contextmem import __version__
from contextmem.core import checks
from contextmem.core.arrays import Floats, Ints, Records
from contextmem.core.seeds import Seed, generator
from contextmem.core.turns import checkpoint
from contextmem.spatial.data.subject import Subject, dots_only
from contextmem.spatial.data.writing import design_columns, trial_columns
from contextmem.spatial.model import readouts
from contextmem.spatial.model.consensus import consensus
from contextmem.spatial.model.contexts import ContextPrior
from contextmem.spatial.model.filtering import (
    Stimuli,
    checked_dots,
    filter_all,
    filter_once,
    mean_shifts,
)
from contextmem.spatial.model.settings import PAPER, Settings
from contextmem.spatial.runs.scores import cosines

EVIDENCE_PARTICLES = 400


class Run:
    """What the filter believed, as a plain mean over one or more independent runs.

    Trials count from 1, and `trial=None` means the last.
    """

    def __init__(self, dots: Subject | ArrayLike, settings: Settings = PAPER) -> None:
        self.subject = dots if isinstance(dots, Subject) else None
        self.stimuli = dots.stimuli if isinstance(dots, Subject) else Stimuli(checked_dots(dots))
        self.dots = self.stimuli.dots
        self.settings = settings.checked(len(self.dots)).in_space(self.stimuli.space)
        self.histories = filter_all(self.stimuli, self.settings)

    @cached_property
    def log_evidence(self) -> float:
        """log p(all dots | alpha, rho).

        Chen-Liu's estimate is tens of nats too low at small alpha, so unless these runs are
        accurate, a run of Fearnhead's filter is made when this is first asked for.
        """
        histories = self.histories
        if not self.settings.gives_accurate_evidence:
            sharper = self.settings._replace(n_particles=EVIDENCE_PARTICLES, method="fearnhead")
            histories = [filter_once(self.stimuli, sharper)]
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
        """(trials, dims): where each dot is recalled, given the dots up to and including it."""
        pools = [history.pool for history in self.histories]
        shifts = mean_shifts(self.stimuli, self.settings._replace(sigma_x=sigma_x), pools)
        return self.stimuli.space.wrapped(self.dots + shifts)

    def predict(
        self, trial: int | None = None, horizon: int = 1, n_samples: int = 100, seed: Seed = 0
    ) -> Floats:
        """(n_samples, dims): draws from p(dot at trial + horizon | dots up to `trial`)."""
        samples = np.empty((checks.whole("n_samples", n_samples, 1, 5_000_000), self.dots.shape[1]))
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
        return stories[0] if len(stories) == 1 else consensus(np.array(stories, np.int16), trial)

    def n_contexts(self, trial: int | None = None) -> float:
        """E[number of contexts | dots up to `trial`]."""
        return float(self.contexts_so_far()[self._trial(trial) - 1])

    def contexts_so_far(self) -> Floats:
        """(trials,): `n_contexts` after each trial."""
        return np.mean([readouts.mean_contexts(history) for history in self.histories], axis=0)

    def change_probability(self) -> Floats:
        """(trials,): P(this dot's context is not the last dot's | dots up to this one)."""
        return np.mean([readouts.changes(history) for history in self.histories], axis=0)

    def forecast(self, trial: int | None, horizon: int) -> tuple[ContextPrior, Records, Floats]:
        """Contexts, and the probability that each holds the dot `horizon` trials on.

        Draws are exchangeable, so it only matters whether there is any draw before then.
        """
        still_here = self.settings.rho ** checks.whole("horizon", horizon, 1, 10**6)
        weights = [
            (still_here * belief.current + (1 - still_here) * belief.usual) / len(self.histories)
            for belief in self._beliefs(self._trial(trial))
        ]
        prior = self.histories[0].prior
        if len(weights) == 1:
            return prior, self.histories[0].pool, weights[0]
        pools = [run.pool[: len(each)] for run, each in zip(self.histories, weights, strict=True)]
        return prior, np.concatenate(pools, dtype=pools[0].dtype), np.concatenate(weights)

    def to_frame(self, sigma_x: float = PAPER.sigma_x) -> pd.DataFrame:
        """One row per studied dot, as `contextmem run` writes them."""
        subject = self.subject or dots_only("dots", self.dots)
        recalled = self.recall(sigma_x)
        models = [f"{axis}_model" for axis in subject.space.axes]
        return pd.DataFrame(
            {
                **trial_columns(subject),
                **dict(zip(models, subject.space.in_file_units(recalled).T, strict=True)),
                **design_columns(subject),
                "cosine": cosines(subject, recalled),
                "context": self.labels() + 1,
                "p_change": self.change_probability(),
                "contexts": self.contexts_so_far(),
                **self.settings._asdict(),
                "sigma_x": float(sigma_x),
                "version": __version__,
            }
        )

    def __repr__(self) -> str:
        names = "alpha", "rho", "n_particles", "method", "n_runs"
        settings = ", ".join(f"{name}={getattr(self.settings, name)!r}" for name in names)
        who = self.subject.name if self.subject else "dots"
        return (
            f"Run({who!r}, {len(self.dots)} trials; {settings}; {self.n_contexts():.1f} contexts)"
        )

    def _beliefs(self, trial: int) -> list[readouts.Belief]:
        checkpoint()
        return [
            readouts.belief_at(history, trial, self.settings.alpha) for history in self.histories
        ]

    def _trial(self, trial: int | None) -> int:
        return len(self.dots) if trial is None else checks.whole("trial", trial, 1, len(self.dots))


def run_filter(
    dots: Subject | ArrayLike,
    alpha: float = PAPER.alpha,
    rho: float = PAPER.rho,
    n_particles: int = PAPER.n_particles,
    seed: Seed = 0,
    method: str = PAPER.method,
    n_runs: int = 1,
    context_size: float | None = None,
) -> Run:
    """Infer the contexts behind a Subject's dots, or a (trials, 2) array in a circle of radius 1.

    `alpha` is the concentration and `rho` the stickiness. `method` is "chen-liu", the paper's
    filter, or "fearnhead", which is more accurate with the same number of particles. With `n_runs`
    above 1, every readout is the mean over that many independent runs. `context_size` is the spread
    that a new context is expected to have: by default 0.04338 in the disc, and otherwise 0.06.
    """
    return Run(
        dots, Settings(alpha, rho, PAPER.sigma_x, n_particles, seed, method, n_runs, context_size)
    )


def trial_results(subject: Subject, settings: Settings) -> pd.DataFrame:
    return Run(subject, settings).to_frame(settings.sigma_x)
