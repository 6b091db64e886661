"""Each frame's contexts as the picture shows them: colours, an outline and a score.

A context's colour depends on its own dots alone, and so holds along a slider and through time. A
few dots that belong together under any setting, such as the first of a visit, make a flag of one
fixed colour. A context takes the colour of the first flag that it holds most of.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from contextmem.core.arrays import Floats, Ints, Records
from contextmem.core.compiled import kernel
from contextmem.core.turns import in_pieces
from contextmem.spatial.model.consensus import consensus
from contextmem.spatial.model.contexts import add_dot, ellipse, new_pool
from contextmem.spatial.model.run import run_filter
from contextmem.spatial.player.frames import Frames
from contextmem.spatial.runs.scores import agreement

N_COLOURS = 12
FLAG_SIZE = 5
SHORTEST_VISIT = 3  # Anything shorter may be a stray, which should not recolour what it joins.


class Colouring(NamedTuple):
    colours: NDArray[np.uint8]  # (frames, dots)
    ellipses: Floats  # (frames, 5): the outline of the latest dot's context
    agreement: Floats  # (frames,): the contexts against the true blocks


class _Flags(NamedTuple):
    dots: Ints  # (flags, FLAG_SIZE), in order, and filled up with a number past the last dot
    colours: Ints


def colour_frames(frames: Frames, dots: Floats, blocks: Ints) -> Colouring:
    count = len(frames.trials)
    colours = np.zeros((count, len(dots)), np.uint8)
    current = new_pool(0).repeat(count)
    scores = np.empty(count)
    known = frames.stories, frames.trials, dots, blocks, _flags(dots.tobytes())
    for piece in in_pieces(count, 8):
        _colour_frames(*known, colours, current, scores, *piece)
    return Colouring(colours, ellipse(current.view(np.recarray)), scores)


@lru_cache(maxsize=64)
def _flags(packed: bytes) -> _Flags:
    """Visits come first, then the pieces that a splitter makes of them, and then each dot alone."""
    dots = np.frombuffer(packed).reshape(-1, 2)
    places = run_filter(dots, alpha=3, n_particles=30, n_runs=5).labels()
    stretches = np.split(np.arange(len(dots)), np.flatnonzero(np.diff(places)) + 1)
    visits = [
        each for each in stretches if len(each) >= SHORTEST_VISIT or each[-1] == len(dots) - 1
    ]
    split = run_filter(dots, alpha=30, rho=0.3, n_particles=30).labels()
    pieces = [np.flatnonzero(split == label) for label in np.flatnonzero(np.bincount(split) > 1)]
    groups = [each[:FLAG_SIZE] for each in (*visits, *pieces)]

    members = np.full((len(groups) + len(dots), FLAG_SIZE), len(dots))
    for row, group in enumerate(groups):
        members[row, : len(group)] = group
    members[len(groups) :, 0] = np.arange(len(dots))
    centres = np.array([dots[group].mean(axis=0) for group in groups]) @ (1, 1j)
    firsts = np.unique([places[visit[0]] for visit in visits], return_index=True)[1]
    return _Flags(members, _colours_apart(centres, np.sort(firsts), dots @ (1, 1j)))


def _colours_apart(centres: NDArray[Any], firsts: Ints, dots: NDArray[Any]) -> Ints:
    """For groups and then dots, the colour that is in use furthest away.

    The first visits to each place choose first, and the others from the palette's far end.
    """
    points = np.r_[centres, dots]
    nearest = np.full((len(points), N_COLOURS), np.inf)
    colours = np.zeros(len(points), np.int64)
    others = np.setdiff1d(np.arange(len(centres)), firsts)
    for turn, group in enumerate([*firsts, *others]):
        order = np.arange(N_COLOURS)[:: 1 if turn < len(firsts) else -1]
        colour = colours[group] = order[nearest[group, order].argmax()]
        nearest[:, colour] = np.minimum(nearest[:, colour], np.abs(points - points[group]))
    furthest = np.argsort(-nearest[len(centres) :], kind="stable")
    # Strays that fall in one place should differ from each other too.
    colours[len(centres) :] = furthest[np.arange(len(dots)), np.arange(len(dots)) % 4]
    return colours


@kernel
def _colour_frames(
    stories: NDArray[np.int16],
    trials: Ints,
    dots: Floats,
    blocks: Ints,
    flags: _Flags,
    colours: NDArray[np.uint8],
    current: Records,
    scores: Floats,
    first: int,
    stop: int,
) -> None:
    for frame in range(first, stop):
        labels = consensus(stories[frame, :, : trials[frame]])
        scores[frame] = agreement(labels, blocks)
        colour_of = _colours_of_contexts(labels, flags)
        for dot in range(len(labels)):
            colours[frame, dot] = colour_of[labels[dot]]
            if labels[dot] == labels[-1]:
                add_dot(current[frame], dots[dot], current[frame])


@kernel
def _colours_of_contexts(labels: Ints, flags: _Flags) -> Ints:
    colour_of = np.full(len(labels), -1)
    for flag in range(len(flags.colours)):
        seen = 0
        while seen < FLAG_SIZE and flags.dots[flag, seen] < len(labels):
            seen += 1
        for member in range(seen):
            label = labels[flags.dots[flag, member]]
            held = 0
            for other in range(seen):
                held += labels[flags.dots[flag, other]] == label
            if colour_of[label] < 0 and 2 * held > seen:
                colour_of[label] = flags.colours[flag]
    return colour_of
