"""Checks on arguments. Each failure is an InputError that names the argument."""

import reprlib
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from contextmem.core.arrays import Floats, Ints
from contextmem.core.errors import InputError


def number(name: str, value: object, low: float, high: float, *, below: bool = False) -> float:
    """`value` as a float from `low` to `high`; with `below`, `high` itself is excluded."""
    if isinstance(value, Real) and not isinstance(value, bool) and not _is_huge(value):
        result = float(value)
        if low <= result <= high and not (below and result == high):
            return result
    limit = f"{'below ' if below else ''}{high:g}"
    raise InputError(f"{name} must be a number from {low:g} to {limit}, not {_shown(value)}")


def whole(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {_shown(value)}")


def floats(name: str, values: ArrayLike) -> Floats:
    """A private, contiguous copy of `values`."""
    try:
        return np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be an array of numbers ({error})") from None


def shaped(
    name: str, values: ArrayLike, shape: tuple[int | None, ...], gaps: bool = False
) -> Floats:
    """Finite `floats` of this shape, in which None is any length. With `gaps`, NaN is allowed."""
    array = floats(name, values)
    if array.shape == (0,) and not shape[0]:  # An empty list has lost its other lengths.
        array = array.reshape(0, *(length or 0 for length in shape[1:]))
    if array.ndim != len(shape) or any(
        wanted not in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    ):
        wanted = str(shape).replace("None", "any")
        raise InputError(f"{name} must have shape {wanted}, not {array.shape}")
    if (np.isinf(array) if gaps else ~np.isfinite(array)).any():
        raise InputError(f"{name} must hold finite numbers{' or NaN' * gaps}")
    return array


def wholes(name: str, values: ArrayLike, length: int, low: int, high: int) -> Ints:
    array = shaped(name, values, (length,))
    if (wrong := (array < low) | (array > high) | (array != np.floor(array))).any():
        raise InputError(
            f"{name} must hold whole numbers from {low:,} to {high:,}, not {array[wrong][0]:g}"
        )
    return array.astype(np.int64)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be text, not {_shown(value)}")
    return value


def _is_huge(value: object) -> bool:
    """A whole number or a fraction can be too large to become a float, or even to be printed."""
    return abs(getattr(value, "numerator", 0)) // getattr(value, "denominator", 1) > 10**300


def _shown(value: object) -> str:
    return "a number that large" if _is_huge(value) else reprlib.repr(value)
