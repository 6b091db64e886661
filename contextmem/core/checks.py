"""Checks on arguments. Each failure is a ValueError that names the argument."""

from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from contextmem.core.arrays import Floats


def number(name: str, value: object, low: float, high: float, *, below: bool = False) -> float:
    """`value` as a float from `low` to `high`; with `below`, `high` itself is excluded."""
    if isinstance(value, Real) and not isinstance(value, bool):
        result = float(value)
        if low <= result <= high and not (below and result == high):
            return result
    limit = f"{'below ' if below else ''}{high:g}"
    raise ValueError(f"{name} must be a number from {low:g} to {limit}, not {value!r}")


def whole(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")


def floats(name: str, values: ArrayLike) -> Floats:
    """A private, contiguous copy of `values`."""
    try:
        return np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of numbers ({error})") from None
