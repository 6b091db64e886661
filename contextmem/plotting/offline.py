"""The player as one HTML file that needs no server.

A drawing is a folder of ui/web/ with NAME.js and NAME.css in it, and a movie is made by `pack`.
"""

import base64
import html
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from contextmem.core import output
from contextmem.plotting.assets import import_map, read_asset


class Grid(NamedTuple):
    """What the sliders can show, worked out beforehand. web/player/grid.js reads it."""

    sliders: Sequence[Mapping[str, Any]] = ()  # As web/player/slider.js takes them.
    stops: Mapping[str, Sequence[float]] = {}  # By the name of their setting.
    cells: Sequence[bytes] = ()  # A packed result for every combination of stops.


@dataclass(frozen=True, repr=False)
class Page:
    """It shows itself in a notebook."""

    title: str
    html: str

    def save(self, path: str | Path) -> None:
        output.write(str(path), self.html)

    def _repr_html_(self) -> str:
        frame = 'allow="fullscreen" style="width: 100%; height: 720px; border: 0"'
        source = f'title="{html.escape(self.title)}" srcdoc="{html.escape(self.html)}"'
        return f"<iframe {frame} {source}></iframe>"

    def __repr__(self) -> str:
        return f"Page({self.title!r}, {len(self.html) / 1e6:.1f} MB)"


def offline_page(
    drawing: str,
    movie: bytes,
    view: Mapping[str, str],
    title: str,
    grid: Grid | None = None,
    sentence: str = "",
) -> Page:
    sliders, stops, cells = grid or Grid()
    text = Template(read_asset("player/offline.html")).substitute(
        title=html.escape(title),
        sentence=html.escape(sentence),
        style=read_asset("player/slider.css", *styles_of(drawing)),
        imports=json.dumps({"imports": import_map(module_of(drawing), "player/grid.js")}),
        module=module_of(drawing),
        view=json.dumps(view),
        sliders=json.dumps(sliders),
        stops=json.dumps(stops),
        packed="\n".join(base64.b64encode(each).decode() for each in (movie, *cells)),
    )
    return Page(title, text)


def module_of(drawing: str) -> str:
    return f"{drawing}/{drawing}.js"


def styles_of(drawing: str) -> tuple[str, ...]:
    return "player/player.css", f"{drawing}/{drawing}.css"
