"""Showing figures that do not animate."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from contextmem.plotting.figure import PLOTLY_CONFIG, Figure, Part
from contextmem.plotting.responsive import fitted
from contextmem.ui import viewport

FORMATS = ("PNG", "SVG")


def choose_format() -> None:
    st.segmented_control(
        "Figures save as",
        FORMATS,
        default=FORMATS[0],
        required=True,
        help="Point at a figure, and press the camera in its corner.",
        key="figure_format",
        persist_state="session",
    )


def chart(figure: Figure, key: str, **options: Any) -> Any:
    figure = fitted(figure, viewport.kind())
    file_format = st.session_state.get("figure_format", FORMATS[0]).lower()
    saving = {"format": file_format, "filename": key, "scale": 3 if file_format == "png" else 1}
    layout: Part = figure.layout | {"template": {"layout": {}}}
    drawn = go.Figure({"data": figure.data, "layout": layout}, _validate=False)
    config = PLOTLY_CONFIG | {"toImageButtonOptions": saving}
    if viewport.kind() == "phone":
        config["displayModeBar"] = False
    return st.plotly_chart(drawn, config=config, key=key, height=figure.layout["height"], **options)
