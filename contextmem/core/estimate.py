"""A number with its 95% interval."""

from typing import NamedTuple

import numpy as np


class Estimate(NamedTuple):
    """A value and its 95% interval, which is NaN when there is too little data for one."""

    value: float
    low: float
    high: float

    @property
    def sign(self) -> int:
        """+1 or -1 if the interval is clear of zero, and otherwise 0."""
        return int(self.low > 0) - int(self.high < 0)

    def __format__(self, spec: str) -> str:
        spec = (spec or ".3f").replace(".", "z.")  # The z keeps −0.00 from appearing.
        value, low, high = (f"{number:{spec}}".replace("-", "−") for number in self)
        if np.isnan(self.value):
            return "–"
        return value if np.isnan(self.low) else f"{value} ({low} to {high})"


UNKNOWN = Estimate(np.nan, np.nan, np.nan)
