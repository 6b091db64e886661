"""The accounts of recall that the Open questions page compares."""

from itertools import product

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.compiled import kernel
from contextmem.core.seeds import Seed
from contextmem.spatial.analysis import baselines
from contextmem.spatial.analysis.rival import Candidates, Rival
from contextmem.spatial.analysis.scores import running_mean
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.model.readouts import next_recall_shift
from contextmem.spatial.model.run import run_filter
from contextmem.spatial.model.settings import PAPER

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


def with_category_pulls(subject: Subject, seed: Seed) -> Candidates:
    """The paper's model, plus pulls toward one radius and toward each quadrant's diagonal.

    The three are added as directions, because the score is one of direction.
    """
    dots = subject.studied
    (recalled,) = papers_model(subject, seed).values()
    points = dots @ (1, 1j)
    turn = np.pi / 4 - np.angle(points) % (np.pi / 2)
    model = _direction(recalled - dots)
    quadrant = _direction((1j * points * turn)[:, None].view(float))
    radial = {
        at: _direction(baselines.toward_radius(subject, at) - dots) for at in (0.5, 0.65, 0.8)
    }
    weights = (0, 0.25, 0.5, 1, 2)
    return {
        f"radial {w_r:g} (to {at:g}), quadrant {w_q:g}": dots
        + 0.02 * (model + w_r * radial[at] + w_q * quadrant)
        for at, w_r, w_q in product(radial, weights, weights)
    }


def _direction(shifts: Floats) -> Floats:
    lengths = np.linalg.norm(shifts, axis=1, keepdims=True)
    return shifts / np.where(lengths > 0, lengths, 1)


def own_responses(subject: Subject, seed: Seed) -> Candidates:
    """The same model, but its contexts are learned from where the person said the dots were."""
    answered = np.isfinite(subject.recalled[:, 0])
    remembered = np.where(answered[:, None], subject.recalled.clip(-2, 2), subject.studied)
    candidates = {}
    for alpha, rho in product((0.1, 1.0, 10.0), (0.5, 0.9)):
        run = run_filter(remembered, alpha, rho, seed=seed)
        recalled = subject.studied.copy()
        for trial, dot in enumerate(subject.studied[1:], 1):
            recalled[trial] += next_recall_shift(*run.forecast(trial, 1), dot, PAPER.sigma_x)
        candidates[f"α {alpha:g}, ρ {rho:g}"] = recalled
    return candidates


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
RIVALS = (
    PAPERS_MODEL,
    CHANGE_POINT,
    DRIFT,
    Rival("Model + radial and quadrant pulls", "dots", with_category_pulls),
    Rival("Toward the centre", "dots", lambda subject, _: {"": baselines.toward_centre(subject)}),
    Rival("Toward the mean radius", "dots", mean_radius_so_far),
    Rival("Known clusters", "blocks", lambda subject, _: {"": baselines.known_clusters(subject)}),
    Rival("Model on own earlier responses", "responses", own_responses),
    Rival("Toward the previous response", "responses", lambda subject, _: _neighbour(subject, -1)),
    Rival("Control: toward the next response", "future", lambda subject, _: _neighbour(subject, 1)),
)
