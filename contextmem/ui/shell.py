"""What surrounds every page."""

import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from importlib import import_module

import streamlit as st

from contextmem.core.errors import APOLOGY, InputError
from contextmem.ui import link, viewport
from contextmem.ui.assets import read_asset
from contextmem.ui.text import refuse

_importing = threading.Lock()


def show(page: st.Page) -> None:
    st.set_page_config(f"{page.title} · contextmem", read_asset("shell/icon.svg"), layout="wide")
    st.html(f"<style>{read_asset('shell/app.css')}</style>")
    # The slot always exists, so that progress never moves or remounts the page below.
    with st.container(key="status"):
        st.session_state["status_slot"] = st.empty()
        viewport.watch()
    viewport.begin()
    link.begin()
    _import_the_libraries()
    try:
        page.run()
    except InputError as error:
        refuse(error)
    link.publish()


def apologise(error: Exception) -> bool:
    """For whatever a page or a callback did not catch. Streamlit has logged its traceback."""
    if isinstance(error, InputError):
        refuse(error)
    else:
        st.error(f"{APOLOGY} The details are in the server's log.", icon=":material/error:")
    return True


def starting_with(
    warm_up: Callable[[], None],
) -> Callable[[object], AbstractAsyncContextManager[None]]:
    """A lifespan that calls `warm_up` while the first browser is still loading Streamlit."""

    def in_the_background() -> None:
        _import_the_libraries()
        warm_up()

    @asynccontextmanager
    async def lifespan(_app: object) -> AsyncIterator[None]:
        # A thread that reads a file holds Python's lock for this long each time another needs it.
        sys.setswitchinterval(0.0005)
        threading.Thread(target=in_the_background, daemon=True).start()
        yield

    return lifespan


def _import_the_libraries() -> None:
    """One thread at a time: two that import pandas and Numba at once can meet half-made modules."""
    with _importing:
        for library in ("numba", "pandas", "scipy.linalg"):
            import_module(library)
