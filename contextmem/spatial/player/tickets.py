"""A subject's dots as a piece of text, which the browser hands back with each live request.

The server therefore keeps nothing about a visitor between requests, and has nothing to leak.
"""

import base64
from dataclasses import replace
from functools import lru_cache

import numpy as np

from contextmem.core.arrays import Ints
from contextmem.core.errors import InputError
from contextmem.spatial.data.subject import Subject, dots_only
from contextmem.spatial.model.run import checked_dots
from contextmem.spatial.runs.thinning import MAX_FRAMES

TRIAL = np.dtype([("studied", "<f8", 2), ("recalled", "<f8", 2), ("block", "<u2"), ("shown", "u1")])


def write_ticket(subject: Subject, rows: Ints) -> str:
    """`rows` are the trials that have a frame."""
    trials = np.zeros(len(subject.studied), TRIAL)
    trials["studied"] = subject.studied
    trials["recalled"] = subject.recalled
    trials["block"] = subject.blocks
    trials["shown"][rows - 1] = True
    return base64.b64encode(trials.tobytes()).decode()


@lru_cache(maxsize=64)
def read_ticket(ticket: str) -> tuple[Subject, Ints]:
    try:
        trials = np.frombuffer(base64.b64decode(ticket, validate=True), TRIAL)
    except ValueError:
        raise InputError("the request's dots are damaged") from None
    subject = dots_only("", checked_dots(trials["studied"]))
    rows = np.flatnonzero(trials["shown"]) + 1
    if not 1 <= len(rows) <= MAX_FRAMES or trials["block"].max() > 5_000:
        raise InputError("the request's frames or blocks are damaged")
    blocks = trials["block"].astype(np.int64)
    return replace(subject, recalled=trials["recalled"].copy(), blocks=blocks), rows
