"""The kind of screen that the visitor has, and where the controls go on it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from contextmem.ui.components import mount


def watch() -> None:
    def remember() -> None:
        st.session_state["screen_kind"] = st.session_state["screen"]["screen"]["kind"]

    mount(
        "shell/viewport.js",
        ["shell/viewport.css"],
        "screen",
        {"known": kind()},
        on_screen_change=remember,
    )


def kind() -> str:
    """Which of "phone", "usual" and "large" it is."""
    return st.session_state.get("screen_kind", "usual")


def begin() -> None:
    st.session_state["controls_area"] = None if kind() == "phone" else st.sidebar


def controls_area(expanded: bool = False) -> DeltaGenerator:
    """The sidebar; on a phone, where that would hide the figure, a sheet along the bottom."""
    if st.session_state["controls_area"] is None:
        st.session_state["controls_area"] = st.expander("Controls", expanded, key="controls")
    return st.session_state["controls_area"]
