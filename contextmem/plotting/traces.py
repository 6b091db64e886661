"""The traces that figures are made of: lines, dots, arrows, bars and heatmaps."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from contextmem.core.arrays import Floats
from contextmem.core.estimate import Estimate
from contextmem.plotting.figure import FONT_SIZE, Figure, Part, as_text
from contextmem.plotting.palette import MODEL, NEUTRAL, faded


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
    """An axis whose positions 0, 1, 2 ... stand for these values."""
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
