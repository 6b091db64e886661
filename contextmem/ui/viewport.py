"""The kind of screen that the visitor has, and where the controls go on it."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from contextmem.ui.components import mount

# Streamlit fetches Plotly only once it has a chart to draw, which takes a second.
PLOTLY = [path.name for path in Path(st.__file__).parent.glob("static/static/js/PlotlyChart.*.js")]


def watch(opens_on_a_chart: bool) -> None:
    def remember(screen: str) -> None:
        st.session_state["screen_kind"] = screen

    data = {"known": kind(), "plotly": PLOTLY, "opensOnAChart": opens_on_a_chart}
    mount("shell/viewport.js", "screen", data, remember)


def kind() -> str:
    """Which of "phone", "usual" and "large" it is."""
    return st.session_state.get("screen_kind", "usual")


def begin(has_controls: bool) -> None:
    if has_controls and kind() != "phone":  # It holds their place until they come.
        st.sidebar.container(key="no_controls_yet", height=400, border=False)
    st.session_state["controls_area"] = None if kind() == "phone" else st.sidebar


def controls_area(expanded: bool = False) -> DeltaGenerator:
    """The sidebar; on a phone, where that would hide the figure, a sheet along the bottom."""
    if st.session_state["controls_area"] is None:
        st.session_state["controls_area"] = st.expander("Controls", expanded, key="controls")
    return st.session_state["controls_area"]
