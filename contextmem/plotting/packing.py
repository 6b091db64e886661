"""Packing numbers for the browser. web/player/payload.js undoes it."""

import json
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from contextmem.plotting import palette

FINEST = 2**-11  # The relative precision of a number that is packed tightly.


@dataclass(frozen=True)
class Gradual:
    """Whole numbers that change little from row to row, and so pack better as changes."""

    rows: NDArray[Any]


def pack(**content: Any) -> bytes:
    return _pack(content, is_tight=False)


def pack_tightly(**content: Any) -> bytes:
    """For a file, where size matters more than time, or than digits that no picture shows."""
    return _pack(content, is_tight=True)


def _pack(content: dict[str, Any], is_tight: bool) -> bytes:
    """Deflated: the length of a JSON header, the header, and the arrays that it points into."""
    parts: list[Any] = []
    size = 0

    def pointer(array: NDArray[Any] | Gradual) -> dict[str, Any]:
        nonlocal size
        if isinstance(array, Gradual):
            changes = np.diff(array.rows, axis=0, prepend=np.zeros_like(array.rows[:1]))
            return pointer(changes) | {"row": array.rows[0].size}
        if is_tight and array.dtype == np.float64:
            digits, exponents = np.frexp(array)
            array = np.ldexp(np.round(digits / FINEST) * FINEST, exponents)
        array = np.ascontiguousarray(array, np.float32 if array.dtype == np.float64 else None)
        start = size
        padding = bytes(-array.nbytes % 4)
        parts.extend([array.ravel().data, padding])
        size += array.nbytes + len(padding)
        return {"dtype": array.dtype.name, "start": start, "length": array.size}

    header = json.dumps(content | {"palette": palette.FOR_THE_BROWSER}, default=pointer).encode()
    header += b" " * (-len(header) % 4)
    packer = zlib.compressobj(level=6 if is_tight else 1)
    parts = [len(header).to_bytes(4, "little"), header, *parts]
    return b"".join([*map(packer.compress, parts), packer.flush()])
