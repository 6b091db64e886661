"""Fitting a figure to a phone, or to a large screen."""

import copy
import textwrap
from typing import Any

from contextmem.plotting.figure import Figure

LARGE_TEXT = 1.25
LARGE_HEIGHT = 1.45
PHONE_PANEL = 240
PHONE_GAP = 100  # Above a panel.
SHORT_PANEL = 66
SHORT_GAP = 30
PHONE_LETTERS = 38
CAMERA = 24


def fitted(figure: Figure, screen: str) -> Figure:
    if screen not in ("phone", "large"):
        return figure
    figure = copy.deepcopy(figure)
    if screen == "phone":
        _stack(figure)
    else:
        figure.layout["height"] = round(figure.layout["height"] * LARGE_HEIGHT)
        figure.layout["margin"]["t"] *= LARGE_TEXT
        _enlarge_text([figure.layout, *figure.data])
    return figure


def _enlarge_text(part: Any, is_font: bool = False) -> None:
    if isinstance(part, list):
        for each in part:
            _enlarge_text(each)
    elif isinstance(part, dict):
        if is_font and "size" in part:
            part["size"] *= LARGE_TEXT
        for key, value in part.items():
            _enlarge_text(value, key.endswith("font"))


def _stack(figure: Figure) -> None:
    """One panel under another, each with the full width."""
    layout = figure.layout
    numbers = [name[5:] for name in layout if name.startswith("xaxis")]
    in_legend = sum(len(trace["name"]) + 10 for trace in figure.data if trace.get("showlegend"))
    layout["margin"]["t"] = 50 + 26 * -(-in_legend // PHONE_LETTERS)
    if len(numbers) > 1:
        panel = min(PHONE_PANEL, layout["height"] * figure.columns // len(numbers))
        sizes = [
            (SHORT_PANEL, SHORT_GAP) if row in figure.short_on_a_phone else (panel, PHONE_GAP)
            for row in range(len(numbers))
        ]
        total = sum(map(sum, sizes)) - sizes[0][1]
        layout["height"] = total + layout["margin"]["t"] + 50
        for row, number in enumerate(numbers):
            bottom = max(1 - (sum(map(sum, sizes[: row + 1])) - sizes[0][1]) / total, 0)
            layout[f"xaxis{number}"] |= {"domain": [0, 1], "showticklabels": True}
            down = [bottom, min(bottom + sizes[row][0] / total, 1)]
            layout[f"yaxis{number}"] |= {"domain": down, "showticklabels": True}
    if in_legend:  # Clear of the camera button.
        layout["margin"]["t"] += CAMERA
        layout["height"] += CAMERA
        layout["legend"]["y"] = 1 - CAMERA / layout["height"]
    for number in numbers:  # A finger must be able to scroll the page.
        layout[f"xaxis{number}"]["fixedrange"] = layout[f"yaxis{number}"]["fixedrange"] = True
    titles = [layout[f"xaxis{number}"].get("title", {"text": ""}) for number in numbers]
    for label in (*layout["annotations"], *titles):
        label["text"] = "<br>".join(textwrap.wrap(label["text"], PHONE_LETTERS + 6))
    for trace in figure.data:
        if "colorbar" in trace:
            trace["colorbar"] |= {"x": 1.02, "len": 1 / len(numbers), "y": 1, "yanchor": "top"}
            if number := trace["yaxis"][1:]:
                trace["colorbar"]["y"] = layout[f"yaxis{number}"]["domain"][1]
