"""Showing a run, or two, in the player."""

from functools import partial
from typing import Any

from contextmem.spatial.data.subject import Subject
from contextmem.spatial.figures import scenes
from contextmem.spatial.model.settings import Settings
from contextmem.ui.components import mount
from contextmem.ui.computing import compute_one


def play(subject: Subject, settings: Settings, layout: str = "single", **callbacks: Any) -> bytes:
    size = len(subject.studied) * settings.n_particles
    packed = compute_one(partial(scenes.single, subject, settings, layout), size)
    mount("player", layout, packed, **callbacks)
    return packed


def play_pair(a: tuple[Subject, Settings], b: tuple[Subject, Settings]) -> bytes:
    size = sum(len(subject.studied) * settings.n_particles for subject, settings in (a, b))
    packed = compute_one(partial(scenes.pair, a, b), size)
    mount("player", "pair", packed)
    return packed
