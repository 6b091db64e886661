"""Where stimuli live: in the paper's disc, on a line or on a ring.

In the model's units the disc has radius 1, a line runs from -1 to 1, and a ring has circumference
2. Points are arrays whose last axis has 2 coordinates in the disc, and otherwise 1.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from contextmem.core import checks
from contextmem.core.arrays import Floats
from contextmem.core.compiled import step
from contextmem.core.errors import InputError

IN_DISC, ON_LINE, ON_RING = range(3)  # How compiled code knows a space.
PAPERS_SIZE = 0.04338
TIE = 1e-9  # A value exactly opposite must go the same way round, whatever the rounding.


@step
def wrap(offset: float) -> float:
    """The same place on a ring, from -1 to below 1."""
    return offset - 2 * np.floor((offset + 1 + TIE) / 2)


@step
def move_inside(space: int, point: Floats) -> None:
    """To the nearest place that can be clicked."""
    if space == IN_DISC:
        shrink = 1 / math.sqrt(max(point[0] ** 2 + point[1] ** 2, 1.0))
        point[0] *= shrink
        point[1] *= shrink
    elif space == ON_LINE:
        point[0] = min(max(point[0], -1.0), 1.0)


@step
def squared_distance(space: int, point: Floats, other: Floats) -> float:
    across = point[0] - other[0]
    if space == IN_DISC:
        return across**2 + (point[1] - other[1]) ** 2
    return wrap(across) ** 2 if space == ON_RING else across**2


@step
def share_on_axis(space: int, value: float, sd: float) -> float:
    """How much of a Gaussian round `value` lies on a line or a ring."""
    if space == ON_RING:
        return 1.0
    scale = sd * math.sqrt(2)
    return (math.erf((1 - value) / scale) + math.erf((1 + value) / scale)) / 2


@step
def add_embedded(space: int, point: Floats, weight: float, total: Floats) -> None:
    """`total` has two coordinates, as from Space.embedded."""
    if space == ON_RING:
        total[0] += weight * math.cos(math.pi * point[0])
        total[1] += weight * math.sin(math.pi * point[0])
    else:
        for axis in range(len(point)):
            total[axis] += weight * point[axis]


@dataclass(frozen=True)
class Space:
    """`low` and `high` are the file's numbers for the model's -1 and 1."""

    low: float = -1.0
    high: float = 1.0

    code: ClassVar[int]
    name: ClassVar[str]
    axes: ClassVar[tuple[str, ...]] = ("value",)  # The columns of a stimulus.
    response_axes: ClassVar[tuple[str, ...]] = ("response",)
    things: ClassVar[str] = "values"
    area: ClassVar[float] = 2.0
    usual_size: ClassVar[float] = 0.06  # The default of `context_size`.

    def __post_init__(self) -> None:
        for end in ("low", "high"):
            object.__setattr__(self, end, checks.number("limits", getattr(self, end), -1e12, 1e12))
        if not self.high - self.low >= 1e-9:
            raise InputError(f"limits must rise, not go from {self.low:g} to {self.high:g}")

    @property
    def dims(self) -> int:
        return len(self.axes)

    @property
    def unit(self) -> float:
        """The file's length for the model's 1."""
        return (self.high - self.low) / 2

    def in_model_units(self, values: Floats) -> Floats:
        return self.wrapped((values - self.low) / self.unit - 1)

    def in_file_units(self, points: Floats) -> Floats:
        """Rounded, so that a number comes back with the digits that it had in its file."""
        digits = 13 - math.ceil(math.log10(max(abs(self.low), abs(self.high))))
        return np.round((points + 1) * self.unit + self.low, digits) + 0.0

    def wrapped(self, points: Floats) -> Floats:
        return points

    def offset(self, start: Floats, end: Floats) -> Floats:
        """The shortest step from `start` to `end`."""
        return self.wrapped(end - start)

    def distance(self, start: Floats, end: Floats) -> Floats:
        return np.linalg.norm(self.offset(start, end), axis=-1)

    def inside(self, points: Floats) -> Floats:
        """The nearest places that can be clicked."""
        points = self.wrapped(points)
        return points / np.maximum(1, np.linalg.norm(points, axis=-1, keepdims=True))

    def anywhere(self, count: int, rng: np.random.Generator) -> Floats:
        return rng.uniform(-1, 1, (count, 1))

    def embedded(self, points: Floats) -> Floats:
        """In coordinates with no seam, which can be averaged. `projected` undoes it."""
        return points

    def projected(self, embedded: Floats) -> Floats:
        return embedded[..., : self.dims]

    def bias_terms(self, dots: Floats) -> Floats:
        """(dots, dims, terms): the shapes of a steady bias, which depends on place alone."""
        to_middles = self.category_middles(dots) - dots
        return np.dstack([self.smooth_terms(dots), to_middles])

    def smooth_terms(self, dots: Floats) -> Floats:
        raise NotImplementedError

    def category_middles(self, dots: Floats) -> Floats:
        """The middle of each dot's part of the space, as people tend to divide it."""
        raise NotImplementedError


@dataclass(frozen=True)
class Disc(Space):
    """Its file's units are the model's: `contextmem.load` converts them once and for all."""

    code = IN_DISC
    name = "disc"
    axes = ("x", "y")
    response_axes = ("x_resp", "y_resp")
    things = "dots"
    area = math.pi
    usual_size = PAPERS_SIZE

    def __str__(self) -> str:
        return "dots in a circle"

    def in_file_units(self, points: Floats) -> Floats:
        return points

    def anywhere(self, count: int, rng: np.random.Generator) -> Floats:
        radii = np.sqrt(rng.random(count))
        return from_polar(radii, rng.uniform(0, 2 * np.pi, count))

    def smooth_terms(self, dots: Floats) -> Floats:
        """Constant x and y; radial r, r² and r³; tangential r and r sin 4θ."""
        points = dots @ (1, 1j)
        radius = np.abs(points)
        constant = np.ones_like(points)
        radial = points, points * radius, points * radius**2
        tangential = 1j * points, 1j * points * np.sin(4 * np.angle(points))
        terms = np.column_stack([constant, 1j * constant, *radial, *tangential])
        return np.stack([terms.real, terms.imag], axis=1)

    def category_middles(self, dots: Floats) -> Floats:
        """Of the quadrants."""
        return np.sign(dots) * 0.65 / np.sqrt(2)


@dataclass(frozen=True)
class Line(Space):
    code = ON_LINE
    name = "line"

    def __str__(self) -> str:
        return f"values on a line from {self.low:g} to {self.high:g}"

    def smooth_terms(self, dots: Floats) -> Floats:
        return dots[:, :, None] ** np.arange(4)

    def category_middles(self, dots: Floats) -> Floats:
        """Of the halves."""
        return np.sign(dots) / 2


@dataclass(frozen=True)
class Ring(Space):
    code = ON_RING
    name = "ring"

    def __str__(self) -> str:
        return f"values on a ring of period {self.high - self.low:g}"

    def wrapped(self, points: Floats) -> Floats:
        return wrap(points)  # type: ignore[arg-type, return-value]

    def embedded(self, points: Floats) -> Floats:
        return from_polar(np.ones(len(points)), np.pi * points[:, 0])

    def projected(self, embedded: Floats) -> Floats:
        return self.wrapped(np.arctan2(embedded[..., 1:], embedded[..., :1]) / np.pi)

    def smooth_terms(self, dots: Floats) -> Floats:
        return _waves(dots, range(1, 5))

    def bias_terms(self, dots: Floats) -> Floats:
        """Quarters begin wherever the ring was turned to, so their sawtooth is made of waves."""
        return _waves(dots, (1, 2, 3, 4, 8, 12))

    def category_middles(self, dots: Floats) -> Floats:
        """Of the quarters."""
        return np.floor(2 * dots) / 2 + 0.25


def _waves(dots: Floats, cycles: Iterable[int]) -> Floats:
    """Turning the ring only mixes these."""
    angles = np.pi * dots[:, :, None] * list(cycles)
    return np.dstack([np.ones_like(dots), np.cos(angles), np.sin(angles)])


DISC = Disc()
SPACES: dict[str, type[Space]] = {kind.name: kind for kind in (Disc, Line, Ring)}


def from_polar(radii: Floats, angles: Floats) -> Floats:
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
