"""Showing figures that do not animate."""

from collections.abc import Callable

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from contextmem.plotting.figure import PLOTLY_CONFIG, Figure, Part
from contextmem.plotting.responsive import fitted
from contextmem.ui import viewport
from contextmem.ui.components import mount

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


def chart(figure: Figure, key: str, on_click: Callable[[float, float], None] | None = None) -> None:
    """`on_click` gets the place that was clicked, on the first panel's axes, which are fixed."""
    figure = fitted(figure, viewport.kind())
    file_format = st.session_state.get("figure_format", FORMATS[0]).lower()
    saving = {"format": file_format, "filename": key, "scale": 3 if file_format == "png" else 1}
    layout: Part = figure.layout | {"template": {"layout": {}}}
    drawn = go.Figure({"data": figure.data, "layout": layout}, _validate=False)
    config = PLOTLY_CONFIG | {"toImageButtonOptions": saving}
    if viewport.kind() == "phone":
        config |= {"displayModeBar": True, "modeBarButtons": [["toImage"]]}  # Nothing can hover.
    st.plotly_chart(drawn, config=config, key=key, height=figure.layout["height"])
    if on_click:
        ranges = figure.layout["xaxis"]["range"], figure.layout["yaxis"]["range"]

        def take(shares: list[float]) -> None:
            x, y = (
                np.interp(share, (0, 1), ends) for share, ends in zip(shares, ranges, strict=True)
            )
            on_click(x, y)

        mount("shell/chart_clicks.js", f"clicks_{key}", {"chart": key}, take)
