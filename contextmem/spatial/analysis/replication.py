"""The analysis of Kleinschmidt & Hemmer (2019), on any group of subjects."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from contextmem.core.parallel import run_all
from contextmem.core.seeds import Seed, spawn
from contextmem.spatial.analysis.baselines import baseline_scores
from contextmem.spatial.analysis.sweep import sweep
from contextmem.spatial.data.subject import Subject, describe
from contextmem.spatial.model.run import run_filter
from contextmem.spatial.model.settings import PAPER

REPETITIONS = 10
SAMPLES = 100


class Replication(NamedTuple):
    fits: pd.DataFrame  # The sweep over the paper's alpha and rho, at its sigma_x.
    baselines: pd.DataFrame  # Subjects by baselines.
    distances: pd.DataFrame  # subject, horizon, person, model: a prediction from the last dot.
    who: str
    is_real: bool


def replicate(group: list[Subject], seed: int = 0) -> Replication:
    fits = sweep(group, sigma_x=PAPER.sigma_x, repetitions=REPETITIONS, seed=seed)
    *distances, baselines = run_all(
        [
            *(partial(prediction_distances, subject, seed) for subject in group),
            partial(baseline_scores, group),
        ]
    )
    is_real = [subject.origin for subject in group] == ["real"] * 8
    return Replication(
        fits, baselines, pd.concat(distances, ignore_index=True), describe(group), is_real
    )


def prediction_distances(subject: Subject, seed: Seed) -> pd.DataFrame:
    after, horizons, positions = subject.predictions
    last_dots = subject.studied[after - 1]
    model = np.zeros(len(after))
    for run_seed in spawn(seed, REPETITIONS if len(after) else 0):
        run = run_filter(subject.studied, seed=run_seed)
        for row, sample_seed in enumerate(spawn(run_seed, len(after))):
            samples = run.predict(after[row], horizons[row], SAMPLES, sample_seed)
            model[row] += np.hypot(*(samples - last_dots[row]).T).mean() / REPETITIONS
    person = np.linalg.norm(positions - last_dots, axis=1)
    columns = {"subject": subject.name, "horizon": horizons, "person": person, "model": model}
    return pd.DataFrame(columns)


def centred_within_horizon(distances: pd.DataFrame) -> pd.DataFrame:
    means = distances.groupby("horizon")[["person", "model"]].transform("mean")
    return distances.assign(**(distances[["person", "model"]] - means))
