"""A number with its 95% interval."""

from typing import NamedTuple

import numpy as np

from contextmem.core.arrays import Floats


class Estimate(NamedTuple):
    """A value and its 95% interval, which is NaN when there is too little data for one."""

    value: float
    low: float
    high: float

    @property
    def sign(self) -> int:
        """+1 or -1 if the interval is clear of zero, and otherwise 0."""
        return int(self.low > 0) - int(self.high < 0)

    def times(self, factor: float) -> "Estimate":
        low, high = sorted((self.low * factor, self.high * factor))
        return Estimate(self.value * factor, low, high)

    def __format__(self, spec: str) -> str:
        sign, _, digits = (spec or ".3f").removesuffix("f").partition(".")
        # An end that rounds to zero would hide which side of it the interval lies on.
        nearest = min(abs(self.low), abs(self.high))
        more = sum(0 < nearest < 0.5 * 10.0 ** -(int(digits) + extra) for extra in range(2))
        spec = f"{sign}z.{int(digits) + more}f"  # The z keeps −0.00 from appearing.
        value, low, high = (f"{number:{spec}}".replace("-", "−") for number in self)
        if np.isnan(self.value):
            return "–"
        return value if np.isnan(self.low) else f"{value} ({low} to {high})"


UNKNOWN = Estimate(np.nan, np.nan, np.nan)


def estimate_on(belief: Floats, edges: Floats) -> Estimate:
    """The mean and the central 95% of a distribution over the cells between `edges`."""
    low, high = np.interp([0.025, 0.975], np.r_[0, belief.cumsum()], edges)
    return Estimate(float(belief @ (edges[1:] + edges[:-1]) / 2), float(low), float(high))
