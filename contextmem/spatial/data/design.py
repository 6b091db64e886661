"""The design of the experiment of Robbins, Hemmer & Tang (2014)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from contextmem.core.arrays import Floats, Ints
from contextmem.spatial.model.settings import HORIZONS
from contextmem.spatial.model.spaces import from_polar


class Block(NamedTuple):
    dots: int
    radius: float
    degrees: float
    variance: float


class Session(NamedTuple):
    """What one person is shown and asked."""

    dots: Floats  # (trials, 2)
    blocks: Ints  # (trials,), from 1
    questions: list[tuple[int, int]]  # (dots seen, horizon) of each prediction


# fmt: off
BLOCKS = tuple(Block(*block) for block in [
    (20, 0, 0, .01), (3, 0, 0, .01), (6, 0, 0, .01), (6, 0, 0, .01), (9, 0, 0, .01),
    (6, .3, 82, .06), (9, .3, 135, .01), (12, .3, 244, .04), (3, .3, 270, .01), (9, .3, 296, .04),
    (9, .5, 64, .01), (12, .5, 172, .06), (3, .5, 206, .04), (6, .5, 278, .04), (12, .5, 360, .01),
    (12, .7, 26, .06), (3, .7, 98, .01), (6, .7, 180, .04), (9, .7, 262, .01), (12, .7, 315, .06),
    (12, .9, 8, .04), (9, .9, 90, .06), (3, .9, 154, .04), (6, .9, 225, .06), (3, .9, 352, .01),
])
# fmt: on


def full_session(rng: np.random.Generator) -> Session:
    """200 dots: the long central block, then the others shuffled."""
    order = [0, *rng.permutation(len(BLOCKS) - 1) + 1]
    return session([BLOCKS[index] for index in order], rng)


def short_session(
    rng: np.random.Generator,
    order: str = "ABCDEA",
    asked: Sequence[Sequence[int]] = ((1,), (1, 5), (), (1, 10)),
) -> Session:
    """The game's moles, and the predictions that it asks for.

    It visits places round a ring in `order`. `asked` has the horizons to predict after each dot of
    a visit. The first visit has none, since nothing yet tells staying from leaving.
    """
    places = np.unique(list(order), return_inverse=True)[1]
    count = places.max() + 1
    angles = rng.uniform(0, 360) + rng.permutation(count) * 360 / count
    visits = [Block(len(asked), 0.65, angles[place], 0.015) for place in places]
    dots = session(visits, rng).dots
    questions = {
        (seen + 1, horizon)
        for seen in range(len(asked), len(dots))
        for horizon in asked[seen % len(asked)]
    }
    finale = {(len(dots), horizon) for horizon in HORIZONS}  # What a class sees overlaid.
    return Session(dots, places.repeat(len(asked)) + 1, sorted(questions | finale))


def session(blocks: Sequence[Block], rng: np.random.Generator) -> Session:
    questions = []
    seen = 0
    for block in blocks:
        if seen:
            thirds = range(3, block.dots + 1, 3)
            questions += [(seen + dot, (1, 5)[turn % 2]) for turn, dot in enumerate(thirds)]
        seen += block.dots
        questions.append((seen, 10))
    numbers = np.repeat(np.arange(len(blocks)) + 1, [block.dots for block in blocks])
    return Session(np.concatenate([_dots(block, rng) for block in blocks]), numbers, questions)


def _dots(block: Block, rng: np.random.Generator) -> Floats:
    """Gaussian in polar coordinates, and never outside the circle."""
    radii = np.full(block.dots, np.inf)
    while (outside := np.abs(radii) > 1).any():
        spread = np.sqrt(block.variance / (2 * np.pi))
        radii[outside] = rng.normal(block.radius, spread, outside.sum())
    angles = rng.normal(np.radians(block.degrees), np.sqrt(block.variance), block.dots)
    return from_polar(radii, angles)
