"""The player, for any model: on a page, or as one file that plays offline.

A model supplies a drawing, which is a folder of web/ with NAME.js and NAME.css in it, and a show
for it, which is made by `plotting.packing.pack`.
"""

import base64
import html
import json
from string import Template
from typing import Any

from contextmem.ui.assets import import_map, read_asset
from contextmem.ui.components import mount
from contextmem.ui.downloads import download


def show_player(drawing: str, key: str, show: bytes, **callbacks: Any) -> None:
    mount(_module(drawing), _styles(drawing), key, show, **callbacks)


def offer_animation(drawing: str, show: bytes, title: str) -> None:
    download("Animation (HTML)", "contextmem.html", lambda: offline_page(drawing, show, title))


def offline_page(drawing: str, show: bytes, title: str) -> str:
    return Template(read_asset("player/offline.html")).substitute(
        title=html.escape(title),
        style=read_asset(*_styles(drawing)),
        imports=json.dumps({"imports": import_map(_module(drawing))}),
        module=_module(drawing),
        packed=base64.b64encode(show).decode(),
    )


def _module(drawing: str) -> str:
    return f"{drawing}/{drawing}.js"


def _styles(drawing: str) -> tuple[str, ...]:
    return "player/player.css", f"{drawing}/{drawing}.css"
