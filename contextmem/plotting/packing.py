"""Packing numbers for the browser. web/player/payload.js undoes it."""

import json
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from contextmem.plotting import palette


def pack(**content: Any) -> bytes:
    """Deflated: the length of a JSON header, the header, and the arrays that it points into."""
    parts: list[Any] = []
    size = 0

    def pointer(array: NDArray[Any]) -> dict[str, Any]:
        nonlocal size
        array = np.ascontiguousarray(array, np.float32 if array.dtype == np.float64 else None)
        start = size
        padding = bytes(-array.nbytes % 4)
        parts.extend([array.ravel().data, padding])
        size += array.nbytes + len(padding)
        return {"dtype": array.dtype.name, "start": start, "length": array.size}

    colours = {
        "model": palette.MODEL,
        "people": palette.PEOPLE,
        "second": palette.SECOND,
        "neutral": palette.NEUTRAL,
        "contexts": palette.CONTEXTS,
    }
    header = json.dumps(content | {"palette": colours}, default=pointer).encode()
    header += b" " * (-len(header) % 4)
    packer = zlib.compressobj(level=1)
    parts = [len(header).to_bytes(4, "little"), header, *parts]
    return b"".join([*map(packer.compress, parts), packer.flush()])
