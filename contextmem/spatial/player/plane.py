"""The plane of alpha against rho, as web/dots/plane.js draws it.

Places on it run from 0 to 1: across in log alpha, and up in rho.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from contextmem.core import checks
from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.core.seeds import generator
from contextmem.plotting.fields import Fields
from contextmem.spatial.model.filtering import Stimuli, checked_dots
from contextmem.spatial.runs.implied import LOG_ALPHA_EDGES, Implied, implied_by

MOST_DOTS = 250
FEWEST_DOTS = 2
CONVINCING = 0.9  # The share of belief with which a world has landed in a corner.


class Corner(NamedTuple):
    words: tuple[str, str]
    is_new: bool  # High alpha,
    is_sticky: bool  # and high rho.
    example: str  # A letter for the place of each dot.


CORNERS = {
    "haunts": Corner(("Stays put, and keeps", "to old haunts"), False, True, "aaaabbbbaaaabbbb"),
    "settler": Corner(("Stays put, then moves", "somewhere new"), True, True, "aaaabbbbccccdddd"),
    "hopper": Corner(("Restless, but keeps", "to old haunts"), False, False, "abababbabaababab"),
    "wanderer": Corner(("Restless, and always", "somewhere new"), True, False, "abcdefghijklmnop"),
}


def patch_of(found: Implied) -> Fields:
    """Its shades, a row for each rho from the lowest, and where its middle lies."""
    shades = np.round(255 * found.belief / found.belief.max()).astype(int)
    return {"shades": shades.tolist(), "middle": place_of(found)}


def place_of(found: Implied) -> tuple[float, float]:
    low, high = LOG_ALPHA_EDGES[[0, -1]]
    return float((np.log10(found.alpha.value) - low) / (high - low)), found.rho.value


def share_in(corner: Corner, found: Implied) -> float:
    half = np.split(found.belief, 2)[corner.is_sticky]
    return float(np.split(half, 2, axis=1)[corner.is_new].sum())


def patch_for(dots: Floats) -> Fields | None:
    return patch_of(implied_by(Stimuli(dots))) if len(dots) >= FEWEST_DOTS else None


@cache
def frame() -> Fields:
    """All that is the same wherever the plane is drawn."""
    corners = {
        name: {
            "words": each.words,
            "at": [each.is_new, each.is_sticky],
            "path": _path(each.example),
        }
        for name, each in CORNERS.items()
    }
    return {"logAlphas": LOG_ALPHA_EDGES[[0, -1]].tolist(), "corners": corners}


def _path(example: str) -> list[list[float]]:
    """Places lie on a sunflower's spiral if they are many, and otherwise round a ring."""
    places = np.unique(list(example), return_inverse=True)[1]
    count = places.max() + 1
    radii = np.sqrt((places + 1) / count) * 0.8 if count > 4 else 0.55
    points = radii * np.exp(1j * (0.5 + places * (2.4 if count > 4 else 2 * np.pi / count)))
    scatter = generator(1).normal(0, 0.1 * (count <= 4), (len(places), 2))
    return (np.column_stack([points.real, points.imag]) + scatter).round(2).tolist()


def answer(question: dict[str, Any], _share: float = 1) -> Fields:
    """For the live socket, so that the patch follows a click sooner than the page can."""
    if "dots" not in question:
        raise InputError("a question needs dots")
    dots = checked_dots(question["dots"])
    checks.whole("the number of dots", len(dots), 1, MOST_DOTS)
    return {"patch": patch_for(dots)}
