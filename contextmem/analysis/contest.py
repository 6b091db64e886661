"""Scoring rivals fairly: free parameters are chosen on everyone but the subject being scored."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from contextmem.analysis.rivals import PAPERS_MODEL, RIVALS, Rival, change_point_runs
from contextmem.analysis.scores import mean_cosine
from contextmem.analysis.statistics import Estimate, t_mean
from contextmem.core.arrays import Floats
from contextmem.core.repetitions import Seed, in_turn, run_all, spawn
from contextmem.data.subject import Subject
from contextmem.spatial.readouts import mixture_density
from contextmem.spatial.run import Run, run_filter

REPETITIONS = 4
Scorer = Callable[[Subject, Seed], dict[str, float]]


class Standing(NamedTuple):
    scores: Floats  # (subjects,), each held out; NaN where there is none.
    chosen: str  # The parameters chosen most often.

    def against(self, other: "Standing") -> Estimate:
        return t_mean(self.scores - other.scores)


def held_out(scores: Floats) -> tuple[Floats, np.ndarray]:
    """From (subjects, candidates): each subject's score under the others' best, and which it was."""
    known = np.nan_to_num(scores)
    choice = (known.sum(axis=0) - known).argmax(axis=1)
    if scores.shape[1] > 1 and np.isfinite(scores).any(axis=1).sum() < 2:
        return np.full(len(scores), np.nan), choice  # Nobody else to choose on.
    return scores[np.arange(len(scores)), choice], choice


def recall_scores(rival: Rival, subject: Subject, seed: Seed) -> dict[str, float]:
    return {name: mean_cosine(subject, each) for name, each in rival.recall(subject, seed).items()}


def standing(scorer: Scorer, group: Sequence[Subject], seed: Seed, repetitions: int) -> Standing:
    seeds = spawn(seed, repetitions)
    runs = pd.DataFrame(
        run_all([partial(scorer, subject, each) for subject in group for each in seeds])
    )
    scores, choice = held_out(
        runs.to_numpy(float).reshape(len(group), repetitions, -1).mean(axis=1)
    )
    return Standing(scores, runs.columns[np.bincount(choice).argmax()])


def recall_standings(group: Sequence[Subject], seed: Seed) -> dict[str, Standing]:
    stages = [
        partial(standing, partial(recall_scores, rival), group, seed, REPETITIONS)
        for rival in RIVALS
    ]
    return dict(zip((rival.name for rival in RIVALS), in_turn(stages), strict=True))


def standings_table(standings: dict[str, Standing]) -> pd.DataFrame:
    paper = standings[PAPERS_MODEL.name]
    rows = [
        (
            name,
            f"{t_mean(each.scores)}",
            "" if each is paper else f"{each.against(paper):+.3f}",
            each.chosen * bool(np.isfinite(each.scores).any()),
        )
        for name, each in standings.items()
    ]
    return pd.DataFrame(
        rows, columns=["Account", "Held-out cosine", "Minus the paper's model", "Usually chosen"]
    )


def far_prediction_score(subject: Subject, run: Run) -> float:
    """The mean log density that the run gives to the person's +10 predictions."""
    densities = [
        mixture_density(run.history.pool, run.forecast(after, horizon), position)
        for after, horizon, position in zip(*subject.predictions, strict=True)
        if horizon == 10
    ]
    return float(np.log(densities).mean()) if densities else np.nan


def far_prediction_standings(group: Sequence[Subject], seed: Seed) -> tuple[Standing, Standing]:
    """The paper's model, and the one that never returns."""

    def returning(subject: Subject, seed: Seed) -> dict[str, float]:
        return {"": far_prediction_score(subject, run_filter(subject.studied, seed=seed))}

    def never(subject: Subject, seed: Seed) -> dict[str, float]:
        runs = change_point_runs(subject, seed)
        return {name: far_prediction_score(subject, run) for name, run in runs.items()}

    return standing(returning, group, seed, REPETITIONS), standing(never, group, seed, REPETITIONS)
