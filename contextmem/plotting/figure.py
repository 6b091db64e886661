"""A figure as panels in a grid.

Figures are plain dictionaries: Plotly's validation would take longer than the models do.
"""

import html
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from contextmem.plotting.palette import NEUTRAL, faded

Part = dict[str, Any]
FONT_SIZE = 14
PLOTLY_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtons": [["toImage", "resetScale2d"]],
    "toImageButtonOptions": {"format": "svg", "filename": "contextmem"},
}


class Figure:
    """Panels in a grid, numbered from 0 across the rows."""

    def __init__(
        self,
        height: int,
        titles: Sequence[str] = ("",),
        columns: int | None = None,
        gap: float = 0.08,
        legend: bool = True,
    ) -> None:
        self.columns = columns or len(titles)
        rows = -(-len(titles) // self.columns)
        titled = any(titles)
        self.short_on_a_phone: Collection[int] = ()  # Panels that need little height.
        self.data: list[Part] = []
        self.layout: Part = {
            "height": height,
            "margin": {"l": 10, "r": 10, "t": 8 + 26 * titled + 30 * legend, "b": 10, "pad": 0},
            "font": {"size": FONT_SIZE},
            "showlegend": legend,
            "legend": {"orientation": "h", "yref": "container", "y": 1, "yanchor": "top", "x": 0},
            "annotations": [],
            "shapes": [],
        }
        self.layout["legend"]["font"] = {"size": FONT_SIZE}
        width = (1 + gap) / self.columns
        row_gap = 46 / height
        tall = (1 + row_gap) / rows
        for panel, title in enumerate(titles):
            row, column = divmod(panel, self.columns)
            x, y = self._names(panel)
            across = [column * width, min((column + 1) * width - gap, 1)]
            down = [max(1 - (row + 1) * tall + row_gap, 0), 1 - row * tall]
            self.axes(panel, {"domain": across, "anchor": y}, {"domain": down, "anchor": x})
            if title:
                place: Part = {"xref": f"{x} domain", "yref": f"{y} domain", "x": 0.5, "y": 1}
                self.label(f"<b>{as_text(title)}</b>", yanchor="bottom", yshift=2, **place)

    @staticmethod
    def _names(panel: int) -> tuple[str, str]:
        number = str(panel + 1) if panel else ""
        return f"x{number}", f"y{number}"

    def add(self, *traces: Part, panel: int = 0) -> None:
        x, y = self._names(panel)
        self.data += [{"type": "scatter", "xaxis": x, "yaxis": y, **trace} for trace in traces]

    def axes(self, panel: int = 0, x: Part | None = None, y: Part | None = None) -> None:
        for name, settings in zip(self._names(panel), (x, y), strict=True):
            plain = {
                "automargin": True,
                "zeroline": False,
                "tickfont": {"size": FONT_SIZE - 1},
                "ticklabelstandoff": 4,
            }
            axis = self.layout.setdefault(f"{name[0]}axis{name[1:]}", plain)
            axis |= settings or {}
            if isinstance(axis.get("title"), str):
                axis["title"] = {"text": axis["title"], "standoff": 6, "font": {"size": FONT_SIZE}}

    def share_width(self, shares: Sequence[float], gap: float = 0.05) -> None:
        """Make one row's panels unequal."""
        edges = np.cumsum([0, *shares]) / sum(shares) * (1 + gap)
        for panel, (left, right) in enumerate(pairwise(edges.tolist())):
            self.axes(panel, {"domain": [left, min(right - gap, 1)]})

    def shape(self, panel: int = 0, **shape: Any) -> None:
        x, y = self._names(panel)
        self.layout["shapes"].append({"xref": x, "yref": y, **shape})

    def level(self, y: float, panel: int = 0, **style: Any) -> None:
        """A horizontal line across a panel."""
        across = {"xref": f"{self._names(panel)[0]} domain", "x0": 0, "x1": 1}
        self.shape(
            panel, type="line", y0=y, y1=y, line={"color": NEUTRAL, "width": 1} | style, **across
        )

    def label(self, text: str, panel: int = 0, **place: Any) -> None:
        x, y = self._names(panel)
        plain = {"xref": x, "yref": y, "showarrow": False, "font": {"size": FONT_SIZE}}
        self.layout["annotations"].append({"text": text, **plain, **place})

    def square(self, panel: int, x: Part, y: Part) -> None:
        """Axes of equal scale, so that circles are round."""
        fixed = {"constrain": "domain", "showgrid": False}
        self.axes(panel, fixed | x, fixed | {"scaleanchor": self._names(panel)[0]} | y)

    def arena(self, panel: int = 0, ticks: bool = True) -> None:
        axis = {"range": [-1.06, 1.06], "tickvals": [-1, 0, 1], "visible": ticks}
        self.square(panel, axis, axis)
        style = {"line": {"color": NEUTRAL, "width": 1}, "fillcolor": faded(NEUTRAL, 0.07)}
        self.shape(panel, type="circle", x0=-1, y0=-1, x1=1, y1=1, layer="below", **style)


def as_text(text: str) -> str:
    """Plotly reads HTML tags in labels."""
    return html.escape(text, quote=False)
