"""What a slider is called and where it can stand, for the app and for an offline page."""

from typing import NamedTuple

import numpy as np

N_POSITIONS = 251  # About one a pixel, so that the slider is continuous to the hand.


class Dial(NamedTuple):
    label: str
    help: str
    positions: tuple[float, ...]
    limits: tuple[float, float] | None = None  # Wider, for a link.


def log_positions(low: float, high: float) -> tuple[float, ...]:
    return tuple(float(f"{value:.3g}") for value in np.geomspace(low, high, N_POSITIONS))


def positions_toward_one(low: float, high: float) -> tuple[float, ...]:
    """For a probability whose effect grows as it nears 1, where the positions are closer."""
    roots = np.linspace(np.sqrt(1 - low), np.sqrt(1 - high), N_POSITIONS)
    return tuple((1 - roots**2).round(3).tolist())
