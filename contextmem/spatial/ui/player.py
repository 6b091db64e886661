"""Showing a subject, or two, in the player."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from contextmem.spatial.data.demonstrations import opening_of
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.model.settings import HORIZONS
from contextmem.spatial.player import scenes
from contextmem.ui import link
from contextmem.ui.computing import compute
from contextmem.ui.controls import Control
from contextmem.ui.player import END, View, playhead, show_player, view_choice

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
    "sandbox": {
        "at": playhead("at_learn"),
        "panel": view_choice("panel_learn", "plane", *_PANEL.options),
    },
}


def play(layout: str, *shown: scenes.Scene, **extras: Any) -> bytes:
    """A layout with no view is a lesson's, and has no transport."""
    view = VIEWS.get(layout, {})
    if layout in ("single", "pair"):
        _open_on_its_trial(shown[0].subject, view["at"])
    job = partial(scenes.movie, layout, *shown, hasNoTransport=not view, **extras)
    movie = compute(job, cheap=True)
    show_player(DRAWING, layout, movie, view)
    return movie


def _open_on_its_trial(subject: Subject, at: Control[str]) -> None:
    """A link's trial wins. Between ordinary subjects, the playhead stays where it is."""
    start = replace(at, default=opening_of(subject))
    if at.key not in link.settings():
        start.set(start.value)
        first, last = subject.trials[[0, -1]] if len(subject.trials) else (0, 0)
        if at.value != END and not first <= int(at.value) <= last:
            link.notify(f"The link's trial {at.value} is ignored: they run from {first} to {last}.")
            start.reset()
    elif st.session_state.get("opened") != subject.title:
        start.reset()
    st.session_state["opened"] = subject.title
