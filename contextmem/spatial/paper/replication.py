"""The analysis of Kleinschmidt & Hemmer (2019), on any group of subjects."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from contextmem.core.arrays import Floats, Ints
from contextmem.core.compiled import kernel
from contextmem.core.errors import InputError
from contextmem.core.parallel import in_stages, run_all
from contextmem.core.seeds import Seed, generator, spawn
from contextmem.core.turns import in_pieces
from contextmem.spatial.data.subject import Subject, describe
from contextmem.spatial.model.particles import History
from contextmem.spatial.model.readouts import Noise, belief_at, sample_mixture
from contextmem.spatial.model.settings import PAPER
from contextmem.spatial.model.spaces import DISC
from contextmem.spatial.model.transitions import Grill
from contextmem.spatial.paper.baselines import baseline_scores, chance_cosine
from contextmem.spatial.runs.run import run_filter
from contextmem.spatial.runs.sweep import repetitions_for, sweep

SAMPLES = 100
ONLY_DOTS = "The paper is about dots in a circle, so it has nothing to say of a line or a ring."


class Replication(NamedTuple):
    fits: pd.DataFrame  # The sweep over the paper's alpha and rho, at its sigma_x.
    baselines: pd.DataFrame  # Subjects by baselines.
    chance: pd.Series  # Each subject's cosine with the model of their dots in a shuffled order.
    distances: pd.DataFrame  # Each prediction's distance from the last dot.
    who: str
    is_real: bool


def replicate(group: list[Subject], seed: int = 0) -> Replication:
    if any(subject.space != DISC for subject in group):
        raise InputError(ONLY_DOTS)
    count = repetitions_for(group, most=20, trials=32_000)
    stages: list[Callable[[], Any]] = [
        partial(sweep, group, sigma_x=PAPER.sigma_x, repetitions=count, seed=seed, evidence=False),
        partial(run_all, [partial(chance_cosine, each, seed, count) for each in group]),
        partial(run_all, [partial(prediction_distances, each, seed, count) for each in group]),
    ]
    fits, chance, distances = in_stages(stages)
    return Replication(
        fits,
        baseline_scores(group),
        pd.Series(chance, [each.name for each in group]),
        pd.concat(distances, ignore_index=True),
        describe(group),
        [subject.origin for subject in group] == ["real"] * 8,
    )


def prediction_distances(subject: Subject, seed: Seed, repetitions: int) -> pd.DataFrame:
    after, horizons, positions = subject.predictions
    last_dots = subject.studied[after - 1]
    sums = np.zeros(len(after))
    for run_seed in spawn(seed, repetitions if len(after) else 0):
        run = run_filter(subject, seed=run_seed)
        asked = after, horizons, last_dots, generator(spawn(run_seed, 1)[0])
        for piece in in_pieces(len(after), 200):
            _add_distances(run.histories[0], run.settings.grill, *asked, sums, *piece)
    person = np.linalg.norm(positions - last_dots, axis=1)
    model = sums / (repetitions * SAMPLES)
    columns = {"subject": subject.name, "horizon": horizons, "person": person, "model": model}
    return pd.DataFrame(columns)


@kernel
def _add_distances(
    history: History,
    grill: Grill,
    after: Ints,
    horizons: Ints,
    last_dots: Floats,
    rng: np.random.Generator,
    sums: Floats,
    first: int,
    stop: int,
) -> None:
    places = np.arange(SAMPLES)
    noise = Noise(
        np.empty(SAMPLES), places, np.empty(SAMPLES), np.empty(SAMPLES), np.empty(SAMPLES)
    )
    samples = np.empty((SAMPLES, 2))
    for row in range(first, stop):
        for place in places:
            angle = 2 * np.pi * rng.random()
            noise.choice[place] = (place + rng.random()) / SAMPLES
            noise.tail[place] = 1 - rng.random()
            noise.cos[place] = np.cos(angle)
            noise.sin[place] = np.sin(angle)
        belief = belief_at(history, after[row], grill.alpha)
        stays = grill.rho ** horizons[row]
        weights = stays * belief.current + (1 - stays) * belief.usual
        sample_mixture(history.prior, history.pool, weights, noise, samples)
        for x, y in samples:
            sums[row] += np.hypot(x - last_dots[row, 0], y - last_dots[row, 1])


def centred_within_horizon(distances: pd.DataFrame) -> pd.DataFrame:
    means = distances.groupby("horizon")[["person", "model"]].transform("mean")
    return distances.assign(**(distances[["person", "model"]] - means))
