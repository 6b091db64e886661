"""What surrounds every page."""

import importlib
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from contextmem.core.errors import InputError
from contextmem.ui import link, viewport
from contextmem.ui.assets import read_asset
from contextmem.ui.text import refuse

_importing = threading.Lock()


def show(page: st.Page) -> None:
    st.set_page_config(f"{page.title} · contextmem", read_asset("icon.svg"), layout="wide")
    st.html(f"<style>{read_asset('app.css')}</style>")
    # The slot always exists, so that progress never moves or remounts the page below.
    with st.container(key="status"):
        st.session_state["status_slot"] = st.empty()
        viewport.watch()
    viewport.begin()
    link.begin()
    _import_the_libraries()
    try:
        page.run()
    except InputError as error:  # The library's way of saying what is wrong with an input.
        refuse(error)
    link.publish()


def _import_the_libraries() -> None:
    """One thread at a time: two that import pandas and Numba at once can meet half-made modules."""
    with _importing:
        importlib.import_module("contextmem.spatial.ui.player")
        importlib.import_module("contextmem.spatial.ui.subjects")


def _first_picture() -> None:
    _import_the_libraries()
    from contextmem.core.seeds import generator
    from contextmem.spatial.data.design import short_session
    from contextmem.spatial.data.subject import dots_only
    from contextmem.spatial.figures import scenes
    from contextmem.spatial.model.settings import PAPER

    scenes.single(dots_only("", short_session(generator(0)).dots), PAPER)


@asynccontextmanager
async def warm_up(_app: object) -> AsyncIterator[None]:
    """Load the filter while the browser is still loading Streamlit."""
    threading.Thread(target=_first_picture, daemon=True).start()
    yield
