"""Model recovery: if people really followed one rival, would a small experiment show it?"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from contextmem.analysis.contest import held_out, recall_scores
from contextmem.analysis.rivals import CHANGE_POINT, DRIFT, PAPERS_MODEL, Rival
from contextmem.analysis.statistics import t_mean
from contextmem.core.arrays import Floats
from contextmem.core.repetitions import Seed, generator, run_all, spawn
from contextmem.data.design import full_session
from contextmem.data.simulation import with_response_noise
from contextmem.data.subject import dots_only

TRUTHS = ((PAPERS_MODEL, ""), (CHANGE_POINT, "ρ 0.9"), (DRIFT, "drift 1"))
GROUP_SIZE, EXPERIMENTS = 8, 20


class Recovery(NamedTuple):
    wins: Floats  # (true rival, winner): the share of experiments.
    clear_wins: (
        Floats  # (true rival,): the share where it beats both others by a paired t interval.
    )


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
    return Recovery(np.eye(len(TRUTHS))[winners].mean(axis=1), np.mean(clear, axis=1))


def _experiment(truth: Rival, setting: str, seed: Seed) -> Floats:
    """(rivals, subjects): held-out scores on fresh simulated subjects."""
    group = []
    for subject_seed in spawn(seed, GROUP_SIZE):
        design_seed, mind_seed, fit_seed = spawn(subject_seed, 3)
        rng = generator(design_seed)
        subject = dots_only("", full_session(rng).dots)
        (paper,) = PAPERS_MODEL.recall(subject, mind_seed).values()
        shift = truth.recall(subject, mind_seed)[setting] - subject.studied
        # Cosine ignores length, so every truth gets the same strength against the noise.
        shift *= np.median(np.hypot(*(paper - subject.studied).T)) / np.median(np.hypot(*shift.T))
        group.append(
            (replace(subject, recalled=with_response_noise(subject.studied + shift, rng)), fit_seed)
        )
    tables = [
        [list(recall_scores(rival, *member).values()) for member in group] for rival, _ in TRUTHS
    ]
    return np.array([held_out(np.array(table))[0] for table in tables])
