"""What the server answers besides Streamlit's own addresses."""

import mimetypes

import streamlit as st
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles

from contextmem.ui.assets import WEB, served_folder


def routes() -> list[BaseRoute]:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry can say text/plain.
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [Mount(f"{base}/{served_folder()}", StaticFiles(directory=WEB))]
