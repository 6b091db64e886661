"""Showing a subject, or two, in the player."""

from dataclasses import replace
from functools import partial
from typing import Any

from contextmem.spatial.data.demonstrations import demonstration_subjects
from contextmem.spatial.figures import scenes
from contextmem.spatial.model.settings import HORIZONS
from contextmem.spatial.ui.dot_controls import START
from contextmem.ui.computing import compute
from contextmem.ui.player import View, playhead, show_player, view_choice

DRAWING = "dots"


_PANEL = view_choice("panel", "similarity", "distance", "arrows")
VIEWS: dict[str, View] = {
    "single": {
        "at": playhead("at"),
        "panel": _PANEL,
        "colour": view_choice("colour", "context", "block"),
    },
    "pair": {
        "at": playhead("at"),
        "horizon": replace(view_choice("horizon", *map(str, HORIZONS)), default="5"),
    },
    "sandbox": {"at": playhead("at_learn"), "panel": replace(_PANEL, key="panel_learn")},
}


def play(layout: str, *sides: scenes.Side, **callbacks: Any) -> bytes:
    show = compute(partial(scenes.show, layout, *sides), cheap=True)
    show_player(DRAWING, layout, show, VIEWS[layout], **callbacks)
    return show


def warm_up() -> None:
    """Load the compiled filter, or compile it."""
    scenes.show("single", scenes.Side(demonstration_subjects()["simulated-demo-alpha"], START))
