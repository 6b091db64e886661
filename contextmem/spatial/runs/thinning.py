"""Which trials a picture shows, when there are too many to show them all."""

import numpy as np

from contextmem.core.arrays import Ints
from contextmem.core.seeds import generator
from contextmem.spatial.data.subject import Predictions

MAX_FRAMES = 250


def frame_trials(n_trials: int, predictions: Predictions | None = None) -> Ints:
    """Every trial or, for a long run, one in every few: one with a prediction, if there is any."""
    stride = max(-(-n_trials // MAX_FRAMES), 1)
    trials = np.arange(n_trials, 0, -stride)[::-1].copy()
    if predictions is not None and stride > 1:
        # Of several, one is picked at random, or some horizon might never be shown.
        after = generator(0).permutation(predictions.after)
        trials[np.searchsorted(trials, after)] = after
        trials[-1] = n_trials
    return trials
