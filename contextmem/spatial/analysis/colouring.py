"""Each frame's contexts as the picture shows them: colours, an outline and a score.

Colours depend on no earlier frame or setting. Every dot has a home, which is its context in one
fixed reference run, and a context takes the colour of the home of its first dots.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from contextmem.core.arrays import Floats, Ints, Records
from contextmem.core.compiled import kernel
from contextmem.core.turns import in_pieces
from contextmem.spatial.analysis.frames import Frames
from contextmem.spatial.analysis.scores import agreement
from contextmem.spatial.model.consensus import consensus
from contextmem.spatial.model.contexts import add_dot, ellipse, new_pool
from contextmem.spatial.model.run import run_filter

N_COLOURS = 12
FOUNDER = 2  # A context's first dot is often a stray, so its home is that of its second.


class Colouring(NamedTuple):
    colours: NDArray[np.uint8]  # (frames, dots)
    ellipses: Floats  # (frames, 5): the outline of the latest dot's context
    agreement: Floats  # (frames,): the contexts against the true blocks


def colour_frames(frames: Frames, dots: Floats, blocks: Ints) -> Colouring:
    count = len(frames.trials)
    colours = np.zeros((count, len(dots)), np.uint8)
    current = new_pool(0).repeat(count)
    scores = np.empty(count)
    known = frames.stories, frames.trials, dots, blocks, _homes(dots.tobytes())
    for piece in in_pieces(count, 8):
        _colour_frames(*known, colours, current, scores, *piece)
    return Colouring(colours, ellipse(current.view(np.recarray)), scores)


@lru_cache(maxsize=64)
def _homes(dots: bytes) -> Ints:
    return run_filter(np.frombuffer(dots).reshape(-1, 2), alpha=1, n_particles=30).labels()


@kernel
def _colour_frames(
    stories: NDArray[np.int16],
    trials: Ints,
    dots: Floats,
    blocks: Ints,
    homes: Ints,
    colours: NDArray[np.uint8],
    current: Records,
    scores: Floats,
    first: int,
    stop: int,
) -> None:
    for frame in range(first, stop):
        labels = consensus(stories[frame, :, : trials[frame]])
        scores[frame] = agreement(labels, blocks)
        colour_of = _colours_of_contexts(labels, homes)
        for dot in range(len(labels)):
            colours[frame, dot] = colour_of[labels[dot]]
            if labels[dot] == labels[-1]:
                add_dot(current[frame], dots[dot], current[frame])


@kernel
def _colours_of_contexts(labels: Ints, homes: Ints) -> Ints:
    sizes = np.zeros(len(labels), np.int64)
    home_of = np.zeros(len(labels), np.int64)
    for dot in range(len(labels)):
        sizes[labels[dot]] += 1
        if sizes[labels[dot]] <= FOUNDER:
            home_of[labels[dot]] = homes[dot]

    colour_of = np.zeros(len(labels), np.int64)
    is_taken = np.zeros(len(homes), np.bool_)
    uses = np.zeros(N_COLOURS)
    for label in range(len(labels)):
        if sizes[label] == 0:
            break
        colour = home_of[label] % N_COLOURS
        if is_taken[home_of[label]]:  # The home is split. Later homes want the early colours.
            colour = N_COLOURS - 1
            for other in range(N_COLOURS - 1, -1, -1):
                if uses[other] < uses[colour]:
                    colour = other
        is_taken[home_of[label]] = True
        uses[colour] += 1
        colour_of[label] = colour
    return colour_of
