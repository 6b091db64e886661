"""Scoring a user's own account of recall. Its parameters are chosen on the other subjects."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.core.parallel import run_all
from contextmem.core.seeds import Seed, spawn
from contextmem.spatial.data.subject import Subject, by_name
from contextmem.spatial.fitting.fit import Subjects
from contextmem.spatial.fitting.held_out_blocks import rescaled, variance_explained
from contextmem.spatial.runs.run import run_filter
from contextmem.spatial.runs.scores import mean_cosine

REPETITIONS = 4  # A user's rival may be slow.
Candidates = dict[str, Floats]


class Rival(NamedTuple):
    """An account of recall.

    `recall(subject, seed)` returns recalled positions, shaped like `subject.studied`, for every
    value of its free parameters, by name. Its answer for a trial may use nothing later, nor that
    trial's response. `sees` says the most that it uses beyond that trial's dot.
    """

    name: str
    sees: Literal["dots", "blocks", "responses", "future"]
    recall: Callable[[Subject, Seed], Candidates]


PAPERS_MODEL = Rival(
    "The paper's model", "dots", lambda subject, seed: {"": run_filter(subject, seed=seed).recall()}
)


def score_rival(rival: Rival, subjects: Subjects, seed: int = 0) -> pd.DataFrame:
    """One row a subject: the rival's held-out `cosine`, and the paper's model's, as `paper`.

    `variance_explained` and `paper_variance_explained` go with them. The rival's free parameters
    are chosen on the other subjects, so with only one subject a rival that has any scores NaN.
    """
    if not isinstance(rival, Rival) or not callable(rival.recall):
        raise InputError("rival must be a contextmem.Rival, whose recall is a function")
    named = by_name(subjects)
    theirs, papers = (_standing(each, list(named.values()), seed) for each in (rival, PAPERS_MODEL))
    return pd.DataFrame(
        {
            "subject": list(named),
            "cosine": theirs[0],
            "paper": papers[0],
            "variance_explained": theirs[1],
            "paper_variance_explained": papers[1],
        }
    )


def held_out(scores: Floats) -> tuple[Floats, np.ndarray]:
    """From (subjects, candidates): each one's score under the others' best, and which that was."""
    known = np.nan_to_num(scores)
    choice = (known.sum(axis=0) - known).argmax(axis=1)
    if scores.shape[1] > 1 and np.isfinite(scores).any(axis=1).sum() < 2:
        return np.full(len(scores), np.nan), choice  # Nobody else to choose on.
    return scores[np.arange(len(scores)), choice], choice


def _standing(rival: Rival, group: Sequence[Subject], seed: Seed) -> tuple[Floats, Floats]:
    seeds = spawn(seed, REPETITIONS)
    measures = np.array(run_all([partial(_measures, rival, subject, seeds) for subject in group]))
    scores, choice = held_out(measures[:, :, 0])
    explained = measures[np.arange(len(group)), choice, 1]
    return scores, np.where(np.isnan(scores), np.nan, explained)


def _measures(rival: Rival, subject: Subject, seeds: Sequence[Seed]) -> list[tuple[float, float]]:
    """For each candidate: its mean cosine, and the variance that its mean shift explains."""
    runs = [_candidates(rival, subject, seed) for seed in seeds]
    measures = []
    for name in runs[0]:
        cosine = np.mean([mean_cosine(subject, run[name]) for run in runs])
        shifts = np.mean([subject.space.offset(subject.studied, run[name]) for run in runs], axis=0)
        measures.append((float(cosine), variance_explained(subject, rescaled(subject, shifts))))
    return measures


def _candidates(rival: Rival, subject: Subject, seed: Seed) -> Candidates:
    candidates = rival.recall(subject, seed)
    shapes = (
        {np.shape(each) for each in candidates.values()} if isinstance(candidates, dict) else {}
    )
    if shapes != {subject.studied.shape}:
        raise InputError(
            f"the rival {rival.name!r} must return a dict of (trials, {subject.space.dims}) arrays"
        )
    return candidates
