"""The Learn page's sandbox: the player, on dots that the visitor clicks in."""

import json
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import streamlit as st

from contextmem.core import checks
from contextmem.core.arrays import Floats
from contextmem.spatial.data.subject import dots_only
from contextmem.spatial.learning.lessons import STARTERS
from contextmem.spatial.ui import player
from contextmem.spatial.ui.dot_controls import LEARN
from contextmem.ui import link
from contextmem.ui.browser_store import store
from contextmem.ui.viewport import controls_area

MAX_DOTS = 250
MAX_DRAWINGS = 20
KEPT = "sandbox-1"  # In the browser's store: a list of drawings, of which the last is showing.


class Drawing(NamedTuple):
    dots: list[list[float]]
    n_given: int = 0  # How many of them came from a starter.


def _drawings() -> list[Drawing]:
    return [Drawing(*each) for each in json.loads(store().get(KEPT) or "[[[]]]")]


def _keep(drawings: list[Drawing]) -> None:
    text = json.dumps(drawings[-MAX_DRAWINGS:] or [Drawing([])])
    link.or_notify(store().change, {KEPT: text})()


def _start(dots: Floats) -> None:
    _keep([*_drawings(), Drawing(dots.tolist(), len(dots))])


def _undo() -> None:
    """Take back the last click or, with none left, the starter or Clear that came before it."""
    *earlier, (dots, n_given) = _drawings()
    _keep([*earlier, Drawing(dots[:-1], n_given)] if len(dots) > n_given else earlier)


def _take_clicks() -> None:
    """The player sends all its clicks since it appeared; only the new ones are added."""
    clicks = st.session_state["sandbox"]["clicks"]
    if not store().is_open:  # A new session hears the old one's clicks, which are saved already.
        st.session_state["sandbox_taken"] = clicks["since"], len(clicks["points"])
        return
    since, taken = st.session_state.get("sandbox_taken", (None, 0))
    fresh = checks.floats("clicks", clicks["points"][taken if since == clicks["since"] else 0 :])
    st.session_state["sandbox_taken"] = clicks["since"], len(clicks["points"])
    *earlier, (dots, n_given) = _drawings()
    _keep([*earlier, Drawing((dots + fresh.reshape(-1, 2).tolist())[:MAX_DOTS], n_given)])


def sandbox() -> None:
    *earlier, (dots, n_given) = _drawings()
    with controls_area():
        st.caption("Click in dots, or start from:")
        with st.container(horizontal=True, gap="xsmall"):
            for name, given in STARTERS.items():
                st.button(name, on_click=_start, args=(given,))
        with st.container(horizontal=True, gap="xsmall"):
            st.button(
                "Undo", on_click=_undo, disabled=not (dots or earlier), icon=":material/undo:"
            )
            st.button("Clear", on_click=_start, args=(np.zeros((0, 2)),), disabled=not dots)
        LEARN.show()
        if len(dots) == MAX_DOTS:
            st.caption(f"The sandbox is full, at {MAX_DOTS} dots.")
    subject = dots_only("Sandbox", np.reshape(dots, (-1, 2)))
    if n_given:
        subject = replace(subject, origin="simulated")
    player.play("sandbox", LEARN.side(subject), on_clicks_change=_take_clicks)
