"""The pieces that every Plotly figure is made of.

Figures are plain dictionaries: Plotly's validation would take longer than the models do.
"""

import html
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from contextmem.core.arrays import Floats
from contextmem.core.statistics import Estimate
from contextmem.plotting.palette import MODEL, NEUTRAL, faded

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
        rows, titled = -(-len(titles) // self.columns), any(titles)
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
        width, row_gap = (1 + gap) / self.columns, 46 / height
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


def _named(name: str | None) -> Part:
    return {
        "name": as_text(name or ""),
        "showlegend": name is not None,
        "legendgroup": as_text(name or ""),
    }


def line(x: ArrayLike, y: ArrayLike, colour: str, name: str | None = None, **style: Any) -> Part:
    stroke = {"color": colour, "width": 2.5} | style
    return {"x": x, "y": y, "mode": "lines", "line": stroke, "yhoverformat": ".3f", **_named(name)}


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str) -> Part:
    outline = np.r_[x, np.flip(x)], np.r_[low, np.flip(high)]
    return line(*outline, colour, width=0) | {
        "fill": "toself",
        "fillcolor": faded(colour, 0.2),
        "hoverinfo": "skip",
    }


def dots(points: Floats, colour: str | list[str], name: str | None = None, **style: Any) -> Part:
    marker = {"color": colour, "size": 7} | style
    where = {"x": points[:, 0], "y": points[:, 1], "xhoverformat": ".3f", "yhoverformat": ".3f"}
    return {**where, "mode": "markers", "marker": marker, **_named(name)}


def arrows(
    starts: Floats, ends: Floats, colour: str, name: str | None = None, width: float = 1.3
) -> Part:
    path = np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2)
    sizes = np.tile([0, 4 + 2.6 * width, 0], len(starts))
    heads = {
        "symbol": "arrow",
        "angleref": "previous",
        "size": sizes,
        "color": colour,
        "opacity": 1,
        "line": {"width": 0},
    }
    shafts = line(path[:, 0], path[:, 1], colour, name, width=width)
    return shafts | {"mode": "lines+markers", "marker": heads, "hoverinfo": "skip"}


def bars(
    labels: Sequence[Any], values: ArrayLike, colour: str | list[str], name: str | None = None
) -> Part:
    return {
        "type": "bar",
        "x": list(labels),
        "y": values,
        "marker": {"color": colour},
        "yhoverformat": ".3f",
        **_named(name),
    }


def whiskers(estimates: Sequence[Estimate], colour: str = NEUTRAL) -> Part:
    """The value of a trace's `error_x` or `error_y`."""
    value, low, high = np.array(estimates).T
    return {
        "array": high - value,
        "arrayminus": value - low,
        "color": colour,
        "thickness": 2,
        "width": 0,
    }


def heatmap(values: ArrayLike, colour: str = MODEL, scale: str | None = None, **more: Any) -> Part:
    """From clear to `colour`, which suits either background. `scale` labels the colour bar."""
    ramp = [[0, faded(colour, 0.03)], [1, faded(colour, 1)]]
    bar = {
        "title": {"text": scale, "side": "right", "font": {"size": FONT_SIZE}},
        "thickness": 12,
        "outlinewidth": 0,
    }
    shades = {
        "colorscale": ramp,
        "showscale": scale is not None,
        "colorbar": bar | more.pop("colorbar", {}),
    }
    return {"type": "heatmap", "z": values, "zhoverformat": ".3f", "name": "", **shades, **more}


def step_axis(title: str, steps: Sequence[float]) -> Part:
    """An axis whose positions 0, 1, 2 ... stand for a slider's steps."""
    texts = [f"{step:g}" for step in steps]
    return {
        "title": title,
        "tickvals": list(range(len(steps))),
        "ticktext": texts,
        "showgrid": False,
    }


def forest(
    figure: Figure, panel: int, estimates: Mapping[str, Estimate], colours: Sequence[str], axis: str
) -> None:
    """A row for each estimate, with its interval, against a line at zero."""
    for (name, estimate), colour in zip(estimates.items(), colours, strict=True):
        point = dots(np.array([[estimate.value, 0]]), colour, size=12)
        figure.add(
            point | {"y": [as_text(name)], "error_x": whiskers([estimate], colour)}, panel=panel
        )
    zero = {"zeroline": True, "zerolinecolor": NEUTRAL, "rangemode": "tozero", "showgrid": True}
    rows = {"type": "category", "range": [len(estimates) - 0.5, -0.5], "showgrid": False}
    figure.axes(panel, {"title": axis} | zero, rows)
