"""The Learn page's sandbox: the player, on dots that the visitor clicks in."""

from dataclasses import replace

import numpy as np
import streamlit as st

from contextmem.core import checks
from contextmem.core.arrays import Floats
from contextmem.spatial.analysis.lessons import STARTERS
from contextmem.spatial.data.subject import dots_only
from contextmem.spatial.ui import player
from contextmem.spatial.ui.dot_controls import LEARN
from contextmem.ui.viewport import controls_area

MAX_DOTS = 250
NO_DOTS = np.zeros((0, 2))


def _dots() -> Floats:
    return st.session_state.get("sandbox_dots", NO_DOTS)


def _replace_dots(dots: Floats, simulated: bool | None = None) -> None:
    st.session_state["sandbox_dots"] = dots[:MAX_DOTS]
    if simulated is not None:
        st.session_state["sandbox_simulated"] = simulated


def _take_clicks() -> None:
    """The player sends all its clicks since it appeared; only the new ones are added."""
    clicks = st.session_state["sandbox"]["clicks"]
    since, taken = st.session_state.get("sandbox_taken", (None, 0))
    fresh = checks.floats("clicks", clicks["points"][taken if since == clicks["since"] else 0 :])
    st.session_state["sandbox_taken"] = clicks["since"], len(clicks["points"])
    _replace_dots(np.vstack([_dots(), fresh.reshape(-1, 2)]))


def sandbox() -> None:
    with controls_area():
        st.caption("Click in dots, or start from:")
        with st.container(horizontal=True, gap="xsmall"):
            for name, dots in STARTERS.items():
                st.button(name, on_click=_replace_dots, args=(dots, True))
        with st.container(horizontal=True, gap="xsmall"):
            empty = not len(_dots())
            st.button(
                "Undo",
                on_click=lambda: _replace_dots(_dots()[:-1]),
                disabled=empty,
                icon=":material/undo:",
            )
            st.button("Clear", on_click=_replace_dots, args=(NO_DOTS, False), disabled=empty)
        LEARN.show()
        if len(_dots()) == MAX_DOTS:
            st.caption(f"The sandbox is full, at {MAX_DOTS} dots.")
    subject = dots_only("Sandbox", _dots())
    if st.session_state.get("sandbox_simulated"):
        subject = replace(subject, origin="simulated")
    player.play("sandbox", LEARN.side(subject), on_clicks_change=_take_clicks)
