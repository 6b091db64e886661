"""A person's steady bias in recall, which depends on where a dot is and not on its context."""

import numpy as np

from contextmem.core.arrays import Floats

N_TERMS = 7


def bias_terms(dots: Floats) -> Floats:
    """(dots, 2, terms): constant x and y; radial r, r² and r³; tangential r and r sin 4θ."""
    points = dots @ (1, 1j)
    radius = np.abs(points)
    constant = np.ones_like(points)
    radial = points, points * radius, points * radius**2
    tangential = 1j * points, 1j * points * np.sin(4 * np.angle(points))
    terms = np.column_stack([constant, 1j * constant, *radial, *tangential])
    return np.stack([terms.real, terms.imag], axis=1)
