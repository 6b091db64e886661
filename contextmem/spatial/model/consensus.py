"""One story from many runs' stories."""

import numpy as np
from numpy.typing import NDArray

from contextmem.core.arrays import Ints
from contextmem.core.compiled import kernel


@kernel
def consensus(stories: NDArray[np.int16], n_dots: int) -> Ints:
    """From (runs, dots) labels, those of the first `n_dots` that most runs would agree with.

    Each dot in turn joins the context whose dots the runs most often put with it, if they do so
    more than half the time, and otherwise opens a new one. A single story comes back as it is.
    """
    n_runs = len(stories)
    labels = np.empty(n_dots, np.int64)
    sizes = np.zeros(n_dots, np.int64)
    votes = np.zeros(n_dots, np.int64)
    # In each story, a dot leads back to the one before it in its context.
    latest = np.full((n_runs, n_dots), -1)
    before = np.empty((n_runs, n_dots), np.int64)
    n_contexts = 0
    for dot in range(n_dots):
        for run in range(n_runs):
            earlier = before[run, dot] = latest[run, stories[run, dot]]
            latest[run, stories[run, dot]] = dot
            while earlier >= 0:
                votes[labels[earlier]] += 1
                earlier = before[run, earlier]

        labels[dot] = n_contexts
        support = 0.5
        for context in range(n_contexts):
            share = votes[context] / (sizes[context] * n_runs)
            votes[context] = 0
            if share > support:
                labels[dot] = context
                support = share
        sizes[labels[dot]] += 1
        n_contexts = max(n_contexts, labels[dot] + 1)
    return labels
