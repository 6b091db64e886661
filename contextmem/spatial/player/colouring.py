"""Each frame's contexts as the picture shows them: their labels, their colours and a score.

A context's colour depends on its own dots alone, and so holds along a slider and through time. A
few dots that belong together under any setting, such as the first of a visit, make a flag of one
fixed colour. A context takes the colour of the first flag that it holds most of.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from contextmem.core.arrays import Floats, Ints
from contextmem.core.compiled import kernel
from contextmem.core.turns import in_pieces
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.model.consensus import consensus
from contextmem.spatial.player.frames import Frames
from contextmem.spatial.runs.run import run_filter
from contextmem.spatial.runs.scores import agreement

N_COLOURS = 12
FLAG_SIZE = 5
SHORTEST_VISIT = 3  # Anything shorter may be a stray, which should not recolour what it joins.


class Colouring(NamedTuple):
    colours: NDArray[np.uint8]  # (frames, dots)
    labels: NDArray[np.int16]  # (frames, dots)
    agreement: Floats  # (frames,): the contexts against the true blocks


class _Flags(NamedTuple):
    dots: Ints  # (flags, FLAG_SIZE), in order, and filled up with a number past the last dot
    colours: Ints


def colour_frames(frames: Frames, subject: Subject) -> Colouring:
    size = len(frames.trials), len(subject.studied)
    found = Colouring(np.zeros(size, np.uint8), np.zeros(size, np.int16), np.empty(size[0]))
    flags = _flags(subject)
    for piece in in_pieces(size[0], 8):
        _colour_frames(frames.stories, frames.trials, subject.blocks, flags, found, *piece)
    return found


@lru_cache(maxsize=64)
def _flags(subject: Subject) -> _Flags:
    """Visits come first, then the pieces that a splitter makes of them, and then each dot alone."""
    dots = subject.studied
    space = subject.space
    places = run_filter(subject, alpha=3, n_particles=30, n_runs=5).labels()
    stretches = np.split(np.arange(len(dots)), np.flatnonzero(np.diff(places)) + 1)
    visits = [
        each for each in stretches if len(each) >= SHORTEST_VISIT or each[-1] == len(dots) - 1
    ]
    split = run_filter(subject, alpha=30, rho=0.3, n_particles=30).labels()
    pieces = [np.flatnonzero(split == label) for label in np.flatnonzero(np.bincount(split) > 1)]
    groups = [each[:FLAG_SIZE] for each in (*visits, *pieces)]

    members = np.full((len(groups) + len(dots), FLAG_SIZE), len(dots))
    for row, group in enumerate(groups):
        members[row, : len(group)] = group
    members[len(groups) :, 0] = np.arange(len(dots))
    points = space.embedded(dots)
    centres = np.array([points[group].mean(axis=0) for group in groups])
    firsts = np.unique([places[visit[0]] for visit in visits], return_index=True)[1]
    return _Flags(members, _colours_apart(centres, np.sort(firsts), points))


def _colours_apart(centres: Floats, firsts: Ints, dots: Floats) -> Ints:
    """For groups and then dots, the colour that is in use furthest away.

    The first visits to each place choose first, and the others from the palette's far end.
    """
    points = np.r_[centres, dots] @ np.array([1, 1j])[: dots.shape[1]]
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
    blocks: Ints,
    flags: _Flags,
    found: Colouring,
    first: int,
    stop: int,
) -> None:
    for frame in range(first, stop):
        labels = consensus(stories[frame], trials[frame])
        found.agreement[frame] = agreement(labels, blocks)
        colour_of = _colours_of_contexts(labels, flags)
        for dot in range(len(labels)):
            found.colours[frame, dot] = colour_of[labels[dot]]
            found.labels[frame, dot] = labels[dot]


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
