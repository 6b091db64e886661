"""The accounts of recall that the Fit page compares."""

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.compiled import kernel
from contextmem.core.seeds import Seed
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.fitting.rival import Candidates, Rival
from contextmem.spatial.paper import baselines
from contextmem.spatial.paper.chance import shuffled_recall
from contextmem.spatial.runs.run import run_filter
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
SEEDED = (PAPERS_MODEL, CHANCE, CHANGE_POINT)  # The others need only one go.
RIVALS = (
    PAPERS_MODEL,
    CHANCE,
    CHANGE_POINT,
    DRIFT,
    Rival("Toward the centre", "dots", lambda subject, _: {"": baselines.toward_centre(subject)}),
    Rival("Toward the mean radius", "dots", mean_radius_so_far),
    Rival("Known clusters", "blocks", lambda subject, _: {"": baselines.known_clusters(subject)}),
    Rival("Toward the previous response", "responses", lambda subject, _: _neighbour(subject, -1)),
    Rival("Control: toward the next response", "future", lambda subject, _: _neighbour(subject, 1)),
)
