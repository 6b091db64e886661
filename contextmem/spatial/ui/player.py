"""Showing a run, or two, in the player."""

from functools import partial
from typing import Any

from contextmem.spatial.data.subject import Subject
from contextmem.spatial.figures import scenes
from contextmem.spatial.model.settings import Settings
from contextmem.ui.components import mount
from contextmem.ui.computing import compute


def play(subject: Subject, settings: Settings, layout: str = "single", **callbacks: Any) -> bytes:
    packed = compute(partial(scenes.single, subject, settings, layout), cheap=True)
    mount("player", layout, packed, **callbacks)
    return packed


def play_pair(a: tuple[Subject, Settings], b: tuple[Subject, Settings]) -> bytes:
    packed = compute(partial(scenes.pair, a, b), cheap=True)
    mount("player", "pair", packed)
    return packed
