"""What a fit to recall scores by chance.

That is not always 0. The model pulls toward wherever dots usually are, and people have steady
biases that may do the same. Showing the model the dots in a shuffled order keeps that, and takes
away the contexts' timing.
"""

from dataclasses import replace

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.seeds import Seed, generator, spawn
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.runs.run import run_filter
from contextmem.spatial.runs.scores import cosines


def shuffled_recall(subject: Subject, seed: Seed) -> Floats:
    order = generator(seed).permutation(len(subject.studied))
    shuffled = replace(subject, studied=subject.studied[order])
    return run_filter(shuffled, seed=seed).recall()[np.argsort(order)]


def chance_cosines(subject: Subject, seed: Seed, shuffles: int) -> Floats:
    """For each trial, the mean cosine over shuffled orders."""
    recalls = (shuffled_recall(subject, each) for each in spawn(seed, shuffles))
    return np.mean([cosines(subject, recalled) for recalled in recalls], axis=0)
