"""The paper's three baselines, each of which gives recalled positions, and chance.

Chance is not always 0. The model pulls toward wherever dots usually are, and people have steady
biases that may do the same. Showing the model the dots in a shuffled order keeps that, and takes
away the contexts' timing.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from contextmem.core.arrays import Floats, Ints, Records
from contextmem.core.compiled import kernel
from contextmem.core.seeds import Seed, generator, spawn
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.model.contexts import (
    ContextPrior,
    add_dot,
    add_recall_shift,
    context_prior,
    new_pool,
)
from contextmem.spatial.model.settings import PAPER
from contextmem.spatial.runs.run import run_filter
from contextmem.spatial.runs.scores import mean_cosine


def known_clusters(subject: Subject, sigma_x: float = PAPER.sigma_x) -> Floats:
    """The model's recall rule, told each dot's true block. NaN where that is unknown."""
    prior = context_prior(subject.space)
    episodes = subject.stimuli.opens[1:].cumsum()
    blocks = np.unique([episodes, subject.blocks], axis=1, return_inverse=True)[1].ravel()
    pool = new_pool(prior).repeat(blocks.max() + 1)
    shifts = _shifts_by_block(prior, subject.studied, blocks, pool, sigma_x)
    return np.where(subject.blocks[:, None] > 0, subject.studied + shifts, np.nan)


@kernel
def _shifts_by_block(
    prior: ContextPrior, dots: Floats, blocks: Ints, pool: Records, sigma_x: float
) -> Floats:
    shifts = np.zeros(dots.shape)
    for trial in range(len(dots)):
        context = pool[blocks[trial]]
        add_dot(prior, context, dots[trial], context)
        add_recall_shift(prior, context, dots[trial], sigma_x, 1.0, shifts[trial])
    return shifts


def toward_centre(subject: Subject) -> Floats:
    return np.zeros_like(subject.studied)


def toward_radius(subject: Subject, radius: float | Floats) -> Floats:
    """Each dot moved along its own ray to `radius`. A dot at the centre has none, and stays."""
    radii = np.linalg.norm(subject.studied, axis=1)
    return subject.studied * (radius / np.where(radii > 0, radii, np.inf))[:, None]


def mean_radius(group: list[Subject]) -> float:
    return float(np.linalg.norm(np.concatenate([each.studied for each in group]), axis=1).mean())


def baseline_recalls(subject: Subject, radius: float) -> dict[str, Floats]:
    return {
        "known clusters": known_clusters(subject),
        "centre": toward_centre(subject),
        "mean radius": toward_radius(subject, radius),
    }


def baseline_scores(group: list[Subject]) -> pd.DataFrame:
    """Mean cosine, with a row for each subject and a column for each baseline."""
    radius = mean_radius(group)
    scores = [
        {
            name: mean_cosine(subject, each)
            for name, each in baseline_recalls(subject, radius).items()
        }
        for subject in group
    ]
    return pd.DataFrame(scores, [subject.name for subject in group])


def chance_cosine(subject: Subject, seed: Seed, shuffles: int) -> float:
    def recalled(each: Seed) -> Floats:
        order = generator(each).permutation(len(subject.studied))
        shuffled = replace(subject, studied=subject.studied[order])
        return run_filter(shuffled, seed=each).recall()[np.argsort(order)]

    return float(np.mean([mean_cosine(subject, recalled(each)) for each in spawn(seed, shuffles)]))
