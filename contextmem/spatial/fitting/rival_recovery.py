"""Model recovery: if people really followed one rival, would a small experiment show it?"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.parallel import run_all
from contextmem.core.seeds import Seed, generator, spawn
from contextmem.core.statistics import t_mean
from contextmem.spatial.data.design import full_session
from contextmem.spatial.data.subject import dots_only
from contextmem.spatial.fitting.rival import Rival
from contextmem.spatial.fitting.rival_scoring import held_out
from contextmem.spatial.fitting.rivals import CHANGE_POINT, DRIFT, PAPERS_MODEL
from contextmem.spatial.runs.scores import mean_cosine
from contextmem.spatial.simulation.samples import with_response_noise

TRUTHS = ((PAPERS_MODEL, ""), (CHANGE_POINT, "ρ 0.9"), (DRIFT, "drift 1"))
GROUP_SIZE = 8
EXPERIMENTS = 20
# So weak against the response noise that the true account scores about 0.11, as on real people.
MEAN_SHIFT = 0.014


class Recovery(NamedTuple):
    wins: Floats  # (true rival, winner): the share of experiments.
    clear_wins: Floats  # (true rival,): the share where it beats both by a paired t interval.
    true_fit: float  # The true rival's mean cosine.


def model_recovery(seed: Seed) -> Recovery:
    seeds = iter(spawn(seed, len(TRUTHS) * EXPERIMENTS))
    jobs = [
        partial(_experiment, *truth, next(seeds)) for truth in TRUTHS for _ in range(EXPERIMENTS)
    ]
    scores = np.reshape(run_all(jobs), (len(TRUTHS), EXPERIMENTS, len(TRUTHS), GROUP_SIZE))
    winners = scores.mean(axis=3).argmax(axis=2)
    clear = [
        [
            all(t_mean(each[true] - other).sign > 0 for other in np.delete(each, true, axis=0))
            for each in experiments
        ]
        for true, experiments in enumerate(scores)
    ]
    true_fit = float(np.diagonal(scores, axis1=0, axis2=2).mean())
    return Recovery(np.eye(len(TRUTHS))[winners].mean(axis=1), np.mean(clear, axis=1), true_fit)


def _experiment(truth: Rival, setting: str, seed: Seed) -> Floats:
    """(rivals, subjects): held-out scores on fresh simulated subjects."""
    group = []
    for subject_seed in spawn(seed, GROUP_SIZE):
        design_seed, mind_seed, fit_seed = spawn(subject_seed, 3)
        rng = generator(design_seed)
        subject = dots_only("", full_session(rng).dots)
        shift = truth.recall(subject, mind_seed)[setting] - subject.studied
        shift *= MEAN_SHIFT / np.linalg.norm(shift, axis=1).mean()
        group.append(
            (replace(subject, recalled=with_response_noise(subject.studied + shift, rng)), fit_seed)
        )
    tables = [
        [
            [mean_cosine(subject, each) for each in rival.recall(subject, fit_seed).values()]
            for subject, fit_seed in group
        ]
        for rival, _ in TRUTHS
    ]
    return np.array([held_out(np.array(table))[0] for table in tables])
