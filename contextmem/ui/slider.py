"""The app's one slider. Python lays out its stops, and web/player/slider.js moves among them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from contextmem.ui.components import mount_with_courier
from contextmem.ui.controls import Control, number_between

N_STOPS = 251  # About one a pixel, so that the slider is continuous to the hand.


@dataclass(frozen=True)
class Slider(Control[float]):
    """A slider over evenly spaced `stops`. A link or the keyboard may give any value between."""

    stops: tuple[float, ...]
    mark: tuple[float, str] | None = field(default=None, kw_only=True)  # A value, and its name.
    band: tuple[float, float] | None = field(default=None, kw_only=True)  # An interval to shade.
    limits: tuple[float, float] | None = field(default=None, kw_only=True)  # Wider, for a link.

    def parse(self, text: str) -> float:
        low, high = self.limits or (self.stops[0], self.stops[-1])
        return number_between(text, low, high, isinstance(self.default, int))

    def show(self, follow: bool = False) -> float:
        """With `follow`, the page reruns during a drag as fast as it can."""
        data = self.description() | {"follow": follow}
        mount_with_courier("player/slider.js", f"control_{self.key}", data, self.take)
        return self.value

    def description(self) -> dict[str, Any]:
        return {
            "key": self.key,
            "label": self.label,
            "help": self.help,
            "value": self.value,
            "stops": self.stops,
            "mark": self.mark,
            "band": self.band,
            "whole": isinstance(self.default, int),
        }


def log_stops(low: float, high: float) -> tuple[float, ...]:
    return tuple(float(f"{stop:.3g}") for stop in np.geomspace(low, high, N_STOPS))


def whole_stops(stops: tuple[float, ...]) -> tuple[int, ...]:
    return tuple(map(round, stops))


def stops_toward_one(low: float, high: float) -> tuple[float, ...]:
    """For a probability whose effect grows as it nears 1, where the stops are closer."""
    roots = np.linspace(np.sqrt(1 - low), np.sqrt(1 - high), N_STOPS)
    return tuple((1 - roots**2).round(3).tolist())
