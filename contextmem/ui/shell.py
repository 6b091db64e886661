"""What surrounds every page."""

import gc
import sys
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from importlib import import_module

import streamlit as st

from contextmem.core.errors import APOLOGY, InputError
from contextmem.plotting.assets import page_styles, read_asset
from contextmem.ui import browser_store, downloads, link, reruns, viewport
from contextmem.ui.libraries import import_the_libraries, importing
from contextmem.ui.text import refuse


def show(
    page: st.Page,
    in_menu: bool = False,
    has_controls: bool = True,
    opens_on_a_chart: bool = False,
    saving: Sequence[str] = (),
) -> None:
    st.set_page_config(f"{page.title} · contextmem", read_asset("shell/icon.svg"), layout="wide")
    # Streamlit marks the current page in the top bar, but not the menu that holds it.
    styles = "shell/app.css", "player/slider.css", *["shell/in_menu.css"] * in_menu
    st.html(f"<style>{page_styles(*styles)}</style>")
    # The slot always exists, so that progress never moves or remounts the page below.
    with st.container(key="status"):
        st.session_state["status_slot"] = st.empty()
        viewport.watch(opens_on_a_chart)
        browser_store.connect(saving)
    viewport.begin(has_controls)
    link.begin(page.url_path)
    import_the_libraries()
    try:
        page.run()
    except InputError as error:
        refuse(error)
    link.publish()
    link.arrive()
    reruns.forget_the_click()
    browser_store.store().wanted = frozenset()
    if browser_store.store().has_news:  # The page has changed what the browser is to keep.
        st.rerun()


def apologise(error: Exception) -> bool:
    """For whatever a page or a callback did not catch. Streamlit has logged its traceback."""
    if isinstance(error, InputError):
        refuse(error)
    else:
        st.error(f"{APOLOGY} The details are in the server's log.", icon=":material/error:")
    return True


def starting_with(module: str) -> Callable[[object], AbstractAsyncContextManager[None]]:
    """A lifespan that gets this module ready while the first browser is still loading Streamlit."""

    def in_the_background() -> None:
        with importing:
            import_the_libraries()
            import_module(module).start_helpers()
        import_module(module).warm_up()

    @asynccontextmanager
    async def lifespan(_app: object) -> AsyncIterator[None]:
        reruns.keep_clicks()
        downloads.keep_files()
        # A thread that reads a file holds Python's lock for this long each time another needs it.
        sys.setswitchinterval(0.0005)
        gc.set_threshold(20_000)  # Or collecting takes a tenth of importing and compiling.
        threading.Thread(target=in_the_background, daemon=True).start()
        yield

    return lifespan
