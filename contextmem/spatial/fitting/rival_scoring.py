"""Scoring rivals fairly: free parameters are chosen on everyone but the subject being scored."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.core.estimate import Estimate
from contextmem.core.parallel import in_stages, run_all
from contextmem.core.seeds import Seed, spawn
from contextmem.core.statistics import t_mean
from contextmem.spatial.data.subject import Subject, by_name
from contextmem.spatial.fitting.held_out_blocks import rescaled, variance_explained
from contextmem.spatial.fitting.pull import Lean
from contextmem.spatial.fitting.rival import Candidates, Rival
from contextmem.spatial.fitting.rivals import PAPERS_MODEL, RIVALS, SEEDED
from contextmem.spatial.runs.scores import mean_cosine
from contextmem.spatial.runs.sweep import repetitions_for

REPETITIONS = 4  # Of a user's rival, which may be slow.
FIELD = "Their own bias field"
FIELD_AND_PULL = "Their bias field and pull"


class Standing(NamedTuple):
    """Each is (subjects,), held out, and NaN where there is none."""

    scores: Floats
    explained: Floats

    def against(self, other: "Standing") -> Estimate:
        return t_mean(self.scores - other.scores)


def held_out(scores: Floats) -> tuple[Floats, np.ndarray]:
    """From (subjects, candidates): each one's score under the others' best, and which that was."""
    known = np.nan_to_num(scores)
    choice = (known.sum(axis=0) - known).argmax(axis=1)
    if scores.shape[1] > 1 and np.isfinite(scores).any(axis=1).sum() < 2:
        return np.full(len(scores), np.nan), choice  # Nobody else to choose on.
    return scores[np.arange(len(scores)), choice], choice


def score_rival(
    rival: Rival, subjects: Mapping[str, Subject] | Iterable[Subject] | Subject, seed: int = 0
) -> pd.DataFrame:
    """One row a subject: the rival's held-out `cosine`, and the paper's model's, as `paper`.

    `variance_explained` and `paper_variance_explained` go with them. The rival's free parameters
    are chosen on the other subjects, so with only one subject a rival that has any scores NaN.
    """
    if not isinstance(rival, Rival) or not callable(rival.recall):
        raise InputError("rival must be a contextmem.Rival, whose recall is a function")
    named = by_name(subjects)
    theirs, papers = (
        standing(each, list(named.values()), seed, REPETITIONS) for each in (rival, PAPERS_MODEL)
    )
    return pd.DataFrame(
        {
            "subject": list(named),
            "cosine": theirs.scores,
            "paper": papers.scores,
            "variance_explained": theirs.explained,
            "paper_variance_explained": papers.explained,
        }
    )


def standing(rival: Rival, group: Sequence[Subject], seed: Seed, repetitions: int) -> Standing:
    seeds = spawn(seed, repetitions)
    measures = np.array(run_all([partial(_measures, rival, subject, seeds) for subject in group]))
    scores, choice = held_out(measures[:, :, 0])
    explained = measures[np.arange(len(group)), choice, 1]
    return Standing(scores, np.where(np.isnan(scores), np.nan, explained))


def _measures(rival: Rival, subject: Subject, seeds: Sequence[Seed]) -> list[tuple[float, float]]:
    """For each candidate: its mean cosine, and the variance that its mean shift explains."""
    runs = [_candidates(rival, subject, seed) for seed in seeds]
    measures = []
    for name in runs[0]:
        cosine = np.mean([mean_cosine(subject, run[name]) for run in runs])
        shifts = np.mean([run[name] for run in runs], axis=0) - subject.studied
        measures.append((float(cosine), variance_explained(subject, rescaled(subject, shifts))))
    return measures


def _candidates(rival: Rival, subject: Subject, seed: Seed) -> Candidates:
    candidates = rival.recall(subject, seed)
    shapes = (
        {np.shape(each) for each in candidates.values()} if isinstance(candidates, dict) else {}
    )
    if shapes != {subject.studied.shape}:
        raise InputError(f"the rival {rival.name!r} must return a dict of (trials, 2) arrays")
    return candidates


def recall_standings(group: Sequence[Subject], seed: Seed) -> dict[str, Standing]:
    repetitions = repetitions_for(group, most=16, trials=25_600)
    stages = [
        partial(standing, rival, group, seed, repetitions if rival in SEEDED else 1)
        for rival in RIVALS
    ]
    return dict(zip((rival.name for rival in RIVALS), in_stages(stages), strict=True))


def fitted_standings(leans: Sequence[Lean | None]) -> dict[str, Standing]:
    """The two accounts that are fitted to each person."""
    scores = np.array(
        [(lean.field_alone, lean.with_pull) if lean else np.full((2, 2), np.nan) for lean in leans]
    )
    return {FIELD: Standing(*scores[:, 0].T), FIELD_AND_PULL: Standing(*scores[:, 1].T)}
