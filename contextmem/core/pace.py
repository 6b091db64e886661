"""How many runs a drag can afford, going by how long its last pictures took."""

import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

# Runs -> the seconds they may take. Fewer runs make a luckier picture, so they get more time.
ALLOWANCES = {16: 0.02, 8: 0.03, 4: 0.04, 2: 0.06}
RELUCTANCE = 0.7  # Going back up needs time to spare, or the picture would flicker between counts.


class Pace:
    def __init__(self) -> None:
        self._seconds_per_unit = 2e-8
        self._n_runs = max(ALLOWANCES)

    def keeping_up(self, draw: Callable[[int], Result], most_runs: int, size: int) -> Result:
        """`draw(n_runs)`, with as many runs as there is time for. `size` is one run's work."""
        fitting = [
            n_runs
            for n_runs, seconds in ALLOWANCES.items()
            if n_runs * size * self._seconds_per_unit
            < seconds * (RELUCTANCE if n_runs > self._n_runs else 1)
        ]
        self._n_runs = max(fitting, default=1)
        n_runs = min(self._n_runs, most_runs)
        started = time.monotonic()
        result = draw(n_runs)
        measured = (time.monotonic() - started) / (n_runs * size)
        # One slow picture, such as the one that compiles, should not set the pace.
        self._seconds_per_unit += (
            min(measured, 4 * self._seconds_per_unit) - self._seconds_per_unit
        ) / 4
        return result
