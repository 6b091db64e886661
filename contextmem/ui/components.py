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


def mount(module: str, styles: Sequence[str], key: str, data: object, **callbacks: Any) -> Any:
    """Show a module of web/. Registering the same definition again costs next to nothing."""
    component = st.components.v2.component(
        f"contextmem_{module.removesuffix('.js').replace('/', '_')}",
        js=LOADER.format(address=f"{served_folder()}/{module}"),
        css=read_asset(*styles) or None,
        isolate_styles=False,
    )
    return component(key=key, data=data, **callbacks)


def mount_with_courier(
    module: str,
    key: str,
    data: dict[str, Any],
    receive: Callable[[Any], None],
    styles: Sequence[str] = (),
) -> None:
    """The same, for a module that sends its messages through web/courier.js until they arrive."""
    receipt = f"{key}_receipt"

    def take() -> None:
        message = st.session_state[key]["message"]
        if message and message["id"] != st.session_state.get(receipt):
            receive(message["content"])
            st.session_state[receipt] = message["id"]

    mount(
        module,
        styles,
        key,
        data | {"receipt": st.session_state.get(receipt)},
        on_message_change=take,
    )
