"""What the server answers besides Streamlit's own addresses."""

import mimetypes
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles

from contextmem.plotting.assets import WEB, served_folder
from contextmem.ui import live


def routes(
    first_page: str, drawings: Mapping[str, str], posts: Mapping[str, Callable[[Request], Any]]
) -> list[BaseRoute]:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry can say text/plain.
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        Mount(f"{base}/{served_folder()}", StaticFiles(directory=WEB)),
        WebSocketRoute(f"{base}/live", partial(live.serve, drawings=drawings)),
        *(Route(f"{base}/{path}", take, methods=["POST"]) for path, take in posts.items()),
        # Streamlit's first page has no name of its own, but people expect one.
        Route(f"{base}/{first_page}", _to_the_first_page),
    ]


async def _to_the_first_page(request: Request) -> RedirectResponse:
    return RedirectResponse(f"./?{request.url.query}".rstrip("?"))
