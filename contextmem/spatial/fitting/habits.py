"""The ways of predicting that need no contexts. Contexts must beat all of them together."""

from itertools import product
from typing import NamedTuple

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.runs.averages import running_average, window_average
from contextmem.tables.limits import MAX_TRIALS

RATES = np.linspace(0.05, 1, 20)
WINDOWS = (2, 3, 4, 5, 6, 8, 10, MAX_TRIALS)  # The last is every dot so far.
GAINS = np.linspace(0.1, 0.9, 9)


class Habit(NamedTuple):
    rate: float  # Of a running average,
    gain: float  # which is drawn toward the centre. At 0 they keep to a spot of their own.
    window: int = 0  # If there is one, they take the plain mean of that many dots instead.

    @property
    def name(self) -> str:
        if self.gain < 0.15:
            return "one spot"
        return "last dot" if self.rate > 0.92 else "running average"


KINDS = (
    (0.6, [Habit(rate, 1.0) for rate in RATES]),
    (0.145, [Habit(0.0, 1.0, window) for window in WINDOWS]),
    (0.25, [Habit(*each) for each in product(RATES[3::4], GAINS)]),
    (0.005, [Habit(1.0, 0.0)]),  # Little, because the spot is read from their own clicks.
)
HABITS = [habit for _, kind in KINDS for habit in kind]
PRIOR_OF_HABITS = np.array([share / len(kind) for share, kind in KINDS for _ in kind])


def aims_by_habit(subject: Subject, habits: list[Habit]) -> Floats:
    """(habits, predictions, dims)."""
    stimuli = subject.stimuli
    space = subject.space
    after, _, clicks = subject.predictions
    averages = {}
    for rate, window in {(habit.rate, habit.window) for habit in habits}:
        average = window_average(stimuli, window) if window else running_average(stimuli, rate)
        averages[rate, window] = space.embedded(average[after - 1])
    some = clicks[:: len(clicks) // 200 + 1]
    spot = some[space.distance(some[:, None], some).sum(axis=1).argmin()]
    return np.array(
        [
            space.projected(gain * averages[rate, window])
            if gain
            else np.broadcast_to(spot, clicks.shape)
            for rate, gain, window in habits
        ]
    )
