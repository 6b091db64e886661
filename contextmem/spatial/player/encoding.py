"""A subject's dots as a piece of text, which the browser hands back with each live request.

The socket therefore needs no session. Results are cached by their content, for anyone who has it.
"""

import base64
from dataclasses import replace
from functools import lru_cache

import numpy as np

from contextmem.core.arrays import Ints
from contextmem.core.errors import InputError
from contextmem.spatial.data.subject import Subject, dots_only
from contextmem.spatial.model.filtering import checked_dots
from contextmem.spatial.model.spaces import SPACES, Space
from contextmem.spatial.runs.thinning import MAX_FRAMES


def _trial_type(space: Space) -> np.dtype[np.void]:
    points = [(name, "<f8", (space.dims,)) for name in ("studied", "recalled")]
    return np.dtype([*points, ("block", "<u2"), ("opens", "u1"), ("shown", "u1")])


def encode(subject: Subject, rows: Ints) -> str:
    """`rows` are the trials that have a frame."""
    trials = np.zeros(len(subject.studied), _trial_type(subject.space))
    trials["studied"] = subject.studied
    trials["recalled"] = subject.recalled
    trials["block"] = subject.blocks
    trials["opens"] = subject.episodes is not None and subject.stimuli.opens[1:]
    trials["shown"][rows - 1] = True
    return f"{subject.space.name}:{base64.b64encode(trials.tobytes()).decode()}"


@lru_cache(maxsize=64)
def decode(data: str) -> tuple[Subject, Ints]:
    try:
        name, text = data.split(":")
        space = SPACES[name]()
        trials = np.frombuffer(base64.b64decode(text, validate=True), _trial_type(space))
    except (KeyError, ValueError):
        raise InputError("the request's dots are damaged") from None
    subject = dots_only("", checked_dots(trials["studied"], space), space)
    rows = np.flatnonzero(trials["shown"]) + 1
    if not 1 <= len(rows) <= MAX_FRAMES:
        raise InputError("the request's frames are damaged")
    subject = replace(subject, recalled=trials["recalled"], blocks=trials["block"])
    return replace(subject, episodes=trials["opens"].cumsum()), rows
