"""Names for array types."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
# Structured arrays and their rows, whose fields compiled code reads as attributes.
Records: TypeAlias = Any
Record: TypeAlias = Any


def record_type(floats: str, ints: str) -> np.dtype[Any]:
    """A record with the named float64 and int32 fields."""
    fields = [(name, "f8") for name in floats.split()] + [(name, "i4") for name in ints.split()]
    # In Python, a field such as `size` would silently read as NumPy's attribute of that name.
    assert not any(hasattr(np.recarray, name) for name, _ in fields)
    return np.dtype((np.record, np.dtype(fields, align=True)))
