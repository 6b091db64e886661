"""Scoring rivals fairly: free parameters are chosen on everyone but the subject being scored."""

from collections.abc import Callable, Iterable, Mapping, Sequence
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
from contextmem.spatial.analysis.rival import Rival
from contextmem.spatial.analysis.rivals import NEVER_RETURNS, PAPERS_MODEL, RHOS, RIVALS
from contextmem.spatial.analysis.scores import mean_cosine
from contextmem.spatial.data.simulation import RESPONSE_SD
from contextmem.spatial.data.subject import Subject, by_name
from contextmem.spatial.model.run import run_filter
from contextmem.spatial.model.settings import PAPER

REPETITIONS = 4
Scorer = Callable[[Subject, Seed], dict[str, float]]


class Standing(NamedTuple):
    scores: Floats  # (subjects,), each held out; NaN where there is none.
    chosen: str  # The parameters chosen most often.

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

    The rival's free parameters are chosen on the other subjects, so with only one subject a rival
    that has any scores NaN.
    """
    if not isinstance(rival, Rival) or not callable(rival.recall):
        raise InputError("rival must be a contextmem.Rival, whose recall is a function")
    named = by_name(subjects)
    theirs, papers = (
        standing(partial(recall_scores, each), list(named.values()), seed, REPETITIONS).scores
        for each in (rival, PAPERS_MODEL)
    )
    return pd.DataFrame({"subject": list(named), "cosine": theirs, "paper": papers})


def recall_scores(rival: Rival, subject: Subject, seed: Seed) -> dict[str, float]:
    candidates = rival.recall(subject, seed)
    shapes = (
        {np.shape(each) for each in candidates.values()} if isinstance(candidates, dict) else {}
    )
    if shapes != {subject.studied.shape}:
        raise InputError(f"the rival {rival.name!r} must return a dict of (trials, 2) arrays")
    return {name: mean_cosine(subject, each) for name, each in candidates.items()}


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
    return dict(zip((rival.name for rival in RIVALS), in_stages(stages), strict=True))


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


def far_prediction_scores(alpha: float, subject: Subject, seed: Seed) -> dict[str, float]:
    """The mean log density of the person's +10 predictions, for each rho and share of guesses.

    Clicks are blurred by motor noise and some are guesses. Without those two, a model would win
    merely by being vague.
    """
    after, horizon, position = subject.predictions
    after = after[horizon == 10]
    clicks = position[horizon == 10]
    scores = {}
    for rho in RHOS:
        run = run_filter(subject.studied, alpha, rho, seed=seed)
        densities = np.empty(len(after))
        for row, each in enumerate(spawn(seed, len(after))):
            misses = ((run.predict(after[row], 10, 300, each) - clicks[row]) ** 2).sum(axis=1)
            densities[row] = np.exp(-misses / (2 * RESPONSE_SD**2)).mean() / (
                2 * np.pi * RESPONSE_SD**2
            )
        for guesses in (0.02, 0.1, 0.3, 0.6):
            logs = np.log((1 - guesses) * densities + guesses / np.pi)
            scores[f"ρ {rho:g}, {guesses:.0%} guesses"] = (
                float(logs.mean()) if len(logs) else np.nan
            )
    return scores


def far_prediction_standings(group: Sequence[Subject], seed: Seed) -> tuple[Standing, Standing]:
    """At the paper's alpha, and never returning."""
    scorers = (partial(far_prediction_scores, alpha) for alpha in (PAPER.alpha, NEVER_RETURNS))
    returning, never = in_stages([partial(standing, scorer, group, seed, 2) for scorer in scorers])
    return returning, never
