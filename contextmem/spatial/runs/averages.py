"""What someone with no contexts could keep track of. Each starts afresh with an episode."""

import numpy as np
from numpy.typing import NDArray

from contextmem.core.arrays import Floats
from contextmem.core.compiled import kernel
from contextmem.spatial.model.filtering import Stimuli
from contextmem.spatial.model.spaces import ON_RING, wrap


def previous_dots(stimuli: Stimuli) -> Floats:
    """The dot before each one, or the dot itself if there is none."""
    return stimuli.dots[np.arange(len(stimuli.dots)) - 1 + stimuli.opens[1:]]


def running_average(stimuli: Stimuli, rate: float) -> Floats:
    """Just after each dot, which moves it by `rate` of the way."""
    return stimuli.space.wrapped(_average(stimuli.space.code, stimuli.dots, stimuli.opens, rate))


@kernel
def _average(space: int, dots: Floats, opens: NDArray[np.bool_], rate: float) -> Floats:
    averages = dots.copy()
    for row in range(1, len(dots)):
        for axis in range(0 if opens[row + 1] else dots.shape[1]):
            before = averages[row - 1, axis]
            step = dots[row, axis] - before
            averages[row, axis] = before + rate * (wrap(step) if space == ON_RING else step)
    return averages


def window_average(stimuli: Stimuli, count: int) -> Floats:
    """Just after each dot: the mean of the last `count`."""
    rows = np.arange(len(stimuli.dots))
    firsts = np.maximum(np.maximum.accumulate(rows * stimuli.opens[1:]), rows - count + 1)
    points = stimuli.space.embedded(stimuli.dots)
    sums = points.cumsum(axis=0)
    return stimuli.space.projected((sums - (sums - points)[firsts]) / (rows - firsts + 1)[:, None])
