"""The app's one slider. web/player/slider.js moves among the positions that Python lays out."""

from dataclasses import dataclass, field
from typing import Any

from contextmem.ui.components import mount
from contextmem.ui.controls import Control, number_between
from contextmem.ui.reruns import forget_the_click


@dataclass(frozen=True)
class Slider(Control[float]):
    """Its `positions` are evenly spaced. A link or the keyboard may give any value between."""

    positions: tuple[float, ...]
    mark: tuple[float, str] | None = field(default=None, kw_only=True)  # A value, and its name.
    band: tuple[float, float] | None = field(default=None, kw_only=True)  # An interval to shade.
    limits: tuple[float, float] | None = field(default=None, kw_only=True)  # Wider, for a link.

    def parse(self, text: str) -> float:
        low, high = self.limits or (self.positions[0], self.positions[-1])
        return number_between(text, low, high, isinstance(self.default, int))

    def set(self, value: float) -> None:
        forget_the_click()  # A button that is still working must not undo this later choice.
        super().set(value)

    def show(self, follow: bool = False) -> float:
        """With `follow`, the page reruns during a drag as fast as it can."""
        data = self.description() | {"follow": follow}
        mount("player/slider.js", f"slider_{self.key}", data, self.take)
        return self.value

    def description(self) -> dict[str, Any]:
        return {
            "key": self.key,
            "label": self.label,
            "help": self.help,
            "value": self.value,
            "positions": self.positions,
            "mark": self.mark,
            "band": self.band,
            "whole": isinstance(self.default, int),
        }
