"""The numbers behind the Learn page's figures and sentences."""

from typing import NamedTuple

import numpy as np

from contextmem.core.arrays import Floats, Ints, Record
from contextmem.core.seeds import generator, spawn
from contextmem.spatial.data.design import Block, session
from contextmem.spatial.model import prior, readouts
from contextmem.spatial.model.contexts import EMPTY, density, ellipse
from contextmem.spatial.model.run import Run, run_filter
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.model.transitions import Grill, move_probabilities

STRIPS = 10
STRIP_LENGTH = 100

# A, then B close enough to be mistaken for it, then C far away, and back to A.
_A = Block(6, 0.5, 40, 0.04)
_B = Block(6, 0.5, 70, 0.04)
_C = Block(6, 0.6, 215, 0.02)
LESSON_DOTS = session([_A, _B, _C, _A], generator(3)).dots


def _scatter(*centres: tuple[float, float], each: int) -> Floats:
    return np.repeat(centres, each, axis=0) + generator(1).normal(0, 0.05, (len(centres) * each, 2))


_ARC = np.linspace(0.3, 3.6, 30)
STARTERS = {
    "A-B-A": _scatter((-0.45, 0.3), (0.45, -0.25), (-0.45, 0.3), each=6),
    "Slow drift": _scatter(*zip(0.6 * np.cos(_ARC), 0.6 * np.sin(_ARC), strict=True), each=1),
    "One outlier": np.insert(_scatter((-0.3, 0.2), each=15), 9, (0.55, -0.4), axis=0),
}


def lesson_run(settings: Settings) -> Run:
    return run_filter(LESSON_DOTS, *settings.for_filter())


class Lean(NamedTuple):
    """One context, and how its last dot is recalled."""

    dots: Floats
    outline: Floats  # As from contexts.ellipse.
    recalled: Floats
    share: float  # The shift, over the distance to the context's centre.


def lean(sigma_x: float) -> Lean:
    dots = np.vstack([generator(4).normal(0, 0.13, (20, 2)), (0.36, 0.22)])
    run = run_filter(dots, alpha=1e-12, n_particles=1)  # So low that there is one context.
    outline = ellipse(run.history.pool[-1:].view(np.recarray))[0]
    recalled = run.recall(sigma_x)[-1]
    share = np.linalg.norm(recalled - dots[-1]) / np.linalg.norm(outline[:2] - dots[-1])
    return Lean(dots, outline, recalled, float(share))


class PriorDraws(NamedTuple):
    labels: Ints  # (STRIPS, STRIP_LENGTH)
    dots: Floats  # Those of the first strip.
    run_length: tuple[float, float]  # Expected, and sampled.
    contexts: tuple[float, float]


def prior_draws(settings: Settings) -> PriorDraws:
    grill = Grill(settings.alpha, settings.rho)
    rngs = map(generator, spawn(settings.seed, STRIPS + 10))
    labels = np.array([prior.sample_labels(grill, STRIP_LENGTH, next(rngs)) for _ in range(STRIPS)])
    runs = prior.expected_runs(grill, STRIP_LENGTH), 1 + np.count_nonzero(np.diff(labels)) / STRIPS
    # The prior knows nothing of the circle, so show the one of a few tries that fits it best.
    tries = (prior.sample_dots(labels[0], rng) for rng in rngs)
    return PriorDraws(
        labels,
        min(tries, key=lambda dots: (np.linalg.norm(dots, axis=1) > 1).sum()),
        (STRIP_LENGTH / runs[0], STRIP_LENGTH / runs[1]),
        (prior.expected_contexts(grill, STRIP_LENGTH), float(labels.max(axis=1).mean() + 1)),
    )


class Choices(NamedTuple):
    """One particle's moves on one trial: stay, draw each old context, open a new one."""

    names: list[str]
    labels: list[int]  # The context that each leads to; -1 for a new one.
    prior: Floats
    likelihood: Floats
    story: Ints  # The labels of the earlier dots.

    @property
    def evidence(self) -> float:
        return float(self.prior @ self.likelihood)

    @property
    def posterior(self) -> Floats:
        return self.prior * self.likelihood / self.evidence


def choices_at(run: Run, trial: int) -> Choices:
    """For the most probable story of the dots before `trial`."""
    place = readouts.best_particle(run.history, trial - 1)
    latest = run.history.particles[trial - 1, place]
    held = dict[int, Record]()
    for earlier in range(trial - 1, 0, -1):
        particle = run.history.particles[earlier, place]
        held.setdefault(int(particle.label), particle)
        place = particle.ancestor
    old = [held[label] for label in sorted(held)]
    stick, per_draw, new = move_probabilities(run.grill, latest.draws)
    contexts = [latest.context, *(particle.context for particle in old), EMPTY]
    return Choices(
        ["Stay", *(f"Draw {label + 1}" for label in sorted(held)), "New"],
        [int(latest.label), *sorted(held), -1],
        np.array([stick, *(per_draw * particle.own_draws for particle in old), new]),
        np.array([density(run.history.pool[context], run.dots[trial - 1]) for context in contexts]),
        run.labels(trial - 1),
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
    particles = run.history.particles
    labels = [readouts.story(run.history, trial, place) for place in range(particles.shape[1])]
    return Stories(np.array(labels), particles[trial]["weight"], particles[trial + 1]["ancestor"])
