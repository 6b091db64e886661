"""How well a model's output matches a person or the experiment's design."""

import numpy as np

from contextmem.core.arrays import Floats, Ints
from contextmem.core.compiled import kernel
from contextmem.spatial.data.subject import Subject


def cosines(subject: Subject, recalled: Floats) -> Floats:
    """For each trial, the cosine between the model's and the person's error.

    NaN where the person gave no response or either error has no direction.
    """
    model = subject.space.offset(subject.studied, recalled)
    person = subject.errors
    lengths = np.sqrt(np.einsum("ij,ij->i", model, model) * np.einsum("ij,ij->i", person, person))
    return (model * person).sum(axis=1) / np.where(lengths > 0, lengths, np.nan)


def mean_cosine(subject: Subject, recalled: Floats) -> float:
    return float(running_mean(cosines(subject, recalled))[-1])


def running_mean(values: Floats) -> Floats:
    """The mean so far of the values that are not NaN; NaN until there is one."""
    counts = np.cumsum(np.isfinite(values))
    return np.nancumsum(values) / np.where(counts > 0, counts, np.nan)


@kernel
def agreement(labels: Ints, blocks: Ints) -> float:
    """The adjusted Rand index over the dots whose block is known: 1 is perfect, 0 is chance."""
    n_labels = n_blocks = 1
    for dot in range(len(labels)):
        n_labels = max(n_labels, labels[dot] + 1)
        n_blocks = max(n_blocks, blocks[dot] + 1)
    in_both = np.zeros((n_labels, n_blocks), np.int32)
    in_label = np.zeros(n_labels)
    in_block = np.zeros(n_blocks)

    # Each dot makes a pair with every earlier dot of its kind.
    both = same_label = same_block = pairs = known = 0.0
    for dot in range(len(labels)):
        label = labels[dot]
        block = blocks[dot]
        if block > 0:
            both = both + in_both[label, block]
            pairs = pairs + known
            same_label = same_label + in_label[label]
            same_block = same_block + in_block[block]
            in_both[label, block] += 1
            in_label[label] += 1
            in_block[block] += 1
            known += 1
    if pairs == 0:
        return np.nan
    chance = same_label * same_block / pairs
    best = (same_label + same_block) / 2
    return 1.0 if best == chance else (both - chance) / (best - chance)
