"""Reading what the player is sent, as web/player/payload.js does. The benchmarks share this."""

import json
import zlib

import numpy as np


def unpack(packed):
    raw = zlib.decompress(packed)
    size = int.from_bytes(raw[:4], "little")

    def array(part):
        if "dtype" not in part:
            return part
        return np.frombuffer(raw, part["dtype"], part["length"], 4 + size + part["start"])

    return json.loads(raw[4 : 4 + size], object_hook=array)


def matrix(scene, frame):
    """One frame's whole similarity matrix, from a scene's list of changes."""
    changes = np.zeros((scene["first"] + scene["count"]) ** 3 // 6 + 1, int)
    changes[np.cumsum(scene["similarity"]["gaps"])] = scene["similarity"]["amounts"]
    cells = np.zeros(frame * (frame + 1) // 2, int)
    for earlier in range(scene["first"], frame + 1):
        size = earlier * (earlier + 1) // 2
        cells[:size] += changes[:size]
        changes = changes[size:]
    below = np.zeros((frame + 1, frame + 1))
    below[np.tril_indices(frame + 1, -1)] = cells / 100
    return below + below.T + np.eye(frame + 1)
