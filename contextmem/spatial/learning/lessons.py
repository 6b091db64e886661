"""The numbers behind the Learn page's figures and sentences."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import special

from contextmem.core.arrays import Floats, Ints
from contextmem.core.seeds import generator, spawn
from contextmem.spatial.data.design import Block, session
from contextmem.spatial.data.subject import Subject, dots_only
from contextmem.spatial.model import readouts
from contextmem.spatial.model.contexts import ellipse
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.model.transitions import Grill
from contextmem.spatial.runs.run import Run, run_filter
from contextmem.spatial.simulation.worlds import sample_labels

STRIPS = 10
STRIP_LENGTH = 100

# A, then B close enough to be mistaken for it, then C far away, and back to A.
_A = Block(6, 0.5, 40, 0.04)
_B = Block(6, 0.5, 70, 0.04)
_C = Block(6, 0.6, 215, 0.02)
LESSON_DOTS = session([_A, _B, _C, _A], generator(3)).dots


def _scatter(*centres: tuple[float, float], each: int) -> Floats:
    return np.repeat(centres, each, axis=0) + generator(5).normal(0, 0.05, (len(centres) * each, 2))


def lesson_subject() -> Subject:
    return replace(dots_only("The lesson's dots", LESSON_DOTS), origin="simulated")


def lesson_run(settings: Settings) -> Run:
    return Run(LESSON_DOTS, settings)


class Lean(NamedTuple):
    """One context, and how its last dot is recalled."""

    dots: Floats
    outline: Floats  # As from contexts.ellipse.
    recalled: Floats
    share: float  # The shift, over the distance to the context's centre.


def lean(sigma_x: float) -> Lean:
    dots = np.vstack([generator(4).normal(0, 0.13, (20, 2)), (0.36, 0.22)])
    run = run_filter(dots, alpha=1e-12, n_particles=1)  # So low that there is one context.
    (history,) = run.histories
    outline = ellipse(history.prior, history.pool[-1:].view(np.recarray))[0]
    recalled = run.recall(sigma_x)[-1]
    share = np.linalg.norm(recalled - dots[-1]) / np.linalg.norm(outline[:2] - dots[-1])
    return Lean(dots, outline, recalled, float(share))


class PriorDraws(NamedTuple):
    labels: Ints  # (STRIPS, STRIP_LENGTH)
    run_length: tuple[float, float]  # Expected, and sampled.
    contexts: tuple[float, float]


def prior_draws(settings: Settings) -> PriorDraws:
    grill = settings.grill
    rngs = map(generator, spawn(settings.seed, STRIPS))
    labels = np.array([sample_labels(grill, STRIP_LENGTH, rng) for rng in rngs])
    runs = expected_runs(grill, STRIP_LENGTH), 1 + np.count_nonzero(np.diff(labels)) / STRIPS
    return PriorDraws(
        labels,
        (STRIP_LENGTH / runs[0], STRIP_LENGTH / runs[1]),
        (expected_contexts(grill, STRIP_LENGTH), float(labels.max(axis=1).mean() + 1)),
    )


class Stories(NamedTuple):
    labels: Ints  # (particles, trials)
    weights: Floats
    carried_on: Ints  # Which of them each particle of the next trial descends from.

    @property
    def unevenness(self) -> float:
        return float(self.weights.std() / self.weights.mean())

    @property
    def lost(self) -> int:
        return len(self.weights) - len(set(self.carried_on))

    def distinct(self) -> list[tuple[Ints, float]]:
        """Each different story with its total weight, heaviest first."""
        stories, which = np.unique(self.labels, axis=0, return_inverse=True)
        totals = np.bincount(which, self.weights)
        return [(stories[index], float(totals[index])) for index in np.argsort(-totals)]


def stories_at(run: Run, trial: int) -> Stories:
    (history,) = run.histories
    particles = history.particles
    labels = [readouts.story(history, trial, place) for place in range(particles.shape[1])]
    return Stories(np.array(labels), particles[trial]["weight"], particles[trial + 1]["ancestor"])


def follow_history(history: Floats, settings: Settings) -> tuple[Floats, Ints]:
    """For dots left and right of centre: where each was expected, and its context."""
    scale = 0.5
    dots = _scatter(*((scale * side, 0) for side in history), each=1)
    run = run_filter(
        dots, settings.alpha, settings.rho, method="fearnhead", context_size=settings.context_size
    )
    forecasts = (run.forecast(trial, 1) for trial in range(1, len(dots)))
    expected = [weights @ pool["x"][: len(weights)] / scale for _, pool, weights in forecasts]
    return np.array([0, *expected]), run.labels()


def expected_contexts(grill: Grill, n_trials: int) -> float:
    """The draw that follows d others, if there is one, is new with chance alpha / (alpha + d)."""
    others = np.arange(1, n_trials)
    happens = special.bdtrc(others - 1, n_trials - 1, 1 - grill.rho)
    return float(1 + (happens * grill.alpha / (grill.alpha + others)).sum())


def expected_runs(grill: Grill, n_trials: int) -> float:
    """Any two draws differ with chance alpha / (1 + alpha), because draws are exchangeable."""
    return 1 + (n_trials - 1) * (1 - grill.rho) * grill.alpha / (1 + grill.alpha)
