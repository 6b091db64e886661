"""The accounts of recall that the Fit page compares."""

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.compiled import kernel
from contextmem.core.seeds import Seed
from contextmem.core.turns import in_pieces
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.fitting.rival import Candidates, Rival
from contextmem.spatial.model.particles import History
from contextmem.spatial.model.readouts import belief_at, next_recall_shift
from contextmem.spatial.model.run import run_filter
from contextmem.spatial.model.settings import PAPER
from contextmem.spatial.model.transitions import Grill
from contextmem.spatial.paper import baselines
from contextmem.spatial.paper.chance import shuffled_recall
from contextmem.spatial.runs.scores import running_mean

NEVER_RETURNS = 1e12  # An alpha so high that every draw is a new context.
RHOS = (0.5, 0.7, 0.9, 0.99)


def papers_model(subject: Subject, seed: Seed) -> Candidates:
    return {"": run_filter(subject.studied, seed=seed).recall()}


def change_point(subject: Subject, seed: Seed) -> Candidates:
    return {
        f"ρ {rho:g}": run_filter(subject.studied, NEVER_RETURNS, rho, seed=seed).recall()
        for rho in RHOS
    }


def drifting_context(subject: Subject, _seed: Seed) -> Candidates:
    """One context whose centre takes a random walk. The drift is its step over the scatter."""
    dots = subject.studied
    trust = 0.5
    return {
        f"drift {ratio:g}": dots + trust * (_kalman_centres(dots, ratio**2) - dots)
        for ratio in (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
    }


@kernel
def _kalman_centres(dots: Floats, drift_variance: float) -> Floats:
    """The centre's estimate after each dot, in units where the dots' scatter has variance 1."""
    centres = dots.copy()
    variance = 1.0
    for trial in range(1, len(dots)):
        variance = (variance + drift_variance) / (variance + drift_variance + 1)  # Also the gain.
        for axis in range(2):
            before = centres[trial - 1, axis]
            centres[trial, axis] = before + variance * (dots[trial, axis] - before)
    return centres


def own_responses(subject: Subject, seed: Seed) -> Candidates:
    """The same model, but its contexts are learned from where the person said the dots were."""
    answered = np.isfinite(subject.recalled[:, 0])
    remembered = np.where(answered[:, None], subject.recalled.clip(-2, 2), subject.studied)
    run = run_filter(remembered, alpha=1, seed=seed)
    recalled = subject.studied.copy()
    for piece in in_pieces(len(recalled), 200):
        _recall_as_next(run.histories[0], run.grill, PAPER.sigma_x, recalled, *piece)
    return {"": recalled}


@kernel
def _recall_as_next(
    history: History, grill: Grill, sigma_x: float, dots: Floats, first: int, stop: int
) -> None:
    """Move each dot to where it would be recalled, were it the next in that history."""
    for trial in range(max(first, 1), stop):
        belief = belief_at(history, trial, grill.alpha)
        weights = grill.rho * belief.current + (1 - grill.rho) * belief.usual
        dots[trial] += next_recall_shift(history.pool, weights, dots[trial], sigma_x)


def mean_radius_so_far(subject: Subject, _seed: Seed) -> Candidates:
    return {
        "": baselines.toward_radius(subject, running_mean(np.linalg.norm(subject.studied, axis=1)))
    }


def _neighbour(subject: Subject, offset: int) -> Candidates:
    padded = np.pad(subject.recalled, [(1, 1), (0, 0)], constant_values=np.nan)
    return {"": padded[1 + offset :][: len(subject.recalled)]}


PAPERS_MODEL = Rival("The paper's model", "dots", papers_model)
CHANGE_POINT = Rival("Never returns", "dots", change_point)
DRIFT = Rival("One drifting context", "dots", drifting_context)
CHANCE = Rival(
    "Chance: a shuffled order", "future", lambda subject, seed: {"": shuffled_recall(subject, seed)}
)
OWN_RESPONSES = Rival("Model on own earlier responses", "responses", own_responses)
SEEDED = (PAPERS_MODEL, CHANCE, CHANGE_POINT, OWN_RESPONSES)  # The others need only one go.
RIVALS = (
    PAPERS_MODEL,
    CHANCE,
    CHANGE_POINT,
    DRIFT,
    Rival("Toward the centre", "dots", lambda subject, _: {"": baselines.toward_centre(subject)}),
    Rival("Toward the mean radius", "dots", mean_radius_so_far),
    Rival("Known clusters", "blocks", lambda subject, _: {"": baselines.known_clusters(subject)}),
    OWN_RESPONSES,
    Rival("Toward the previous response", "responses", lambda subject, _: _neighbour(subject, -1)),
    Rival("Control: toward the next response", "future", lambda subject, _: _neighbour(subject, 1)),
)
