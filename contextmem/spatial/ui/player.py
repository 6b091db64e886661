"""Showing a run, or two, in the player."""

from functools import partial
from typing import Any

from contextmem.core.seeds import generator
from contextmem.spatial.data.design import short_session
from contextmem.spatial.data.subject import Subject, dots_only
from contextmem.spatial.figures import scenes
from contextmem.spatial.model.settings import PAPER, Settings
from contextmem.ui.computing import compute
from contextmem.ui.player import show_player

DRAWING = "dots"


def play(subject: Subject, settings: Settings, layout: str = "single", **callbacks: Any) -> bytes:
    packed = compute(partial(scenes.single, subject, settings, layout), cheap=True)
    show_player(DRAWING, layout, packed, **callbacks)
    return packed


def play_pair(a: tuple[Subject, Settings], b: tuple[Subject, Settings]) -> bytes:
    packed = compute(partial(scenes.pair, a, b), cheap=True)
    show_player(DRAWING, "pair", packed)
    return packed


def warm_up() -> None:
    """Load the compiled filter, or compile it."""
    scenes.single(dots_only("", short_session(generator(0)).dots), PAPER)
