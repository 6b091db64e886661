"""Mounting the parts that run in the browser."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from contextmem.plotting.assets import read_asset, served_folder

# Streamlit runs this from a blob, which has no address to import relative to. Every page is one
# step below the app's own address, even behind a proxy, so the page's address serves instead.
# WebKit fails on a top-level await in a module that is imported twice at once (its bug 242740).
# Every call waits on one promise, since separate imports can finish in either order.
LOADER = """
const loading = import(new URL("{address}", location.href));
export default async (component) => (await loading).default(component);
"""


def mount(
    module: str,
    key: str,
    data: Any,
    receive: Callable[[Any], None] | None = None,
    styles: Sequence[str] = (),
) -> None:
    """Show a module of web/. `receive` gets each message from its outbox, once."""
    receipt = f"{key}_receipt"

    def take() -> None:
        message = st.session_state[key]["message"]
        if receive and message and message["id"] != st.session_state.get(receipt):
            receive(message["content"])
            st.session_state[receipt] = message["id"]

    # Registering the same definition again costs next to nothing.
    component = st.components.v2.component(
        f"contextmem_{module.removesuffix('.js').replace('/', '_')}",
        js=LOADER.format(address=f"{served_folder()}/{module}"),
        css=read_asset(*styles) or None,
        isolate_styles=False,
    )
    data = data | {"receipt": st.session_state.get(receipt)} if receive else data
    component(key=key, data=data, on_message_change=take)
