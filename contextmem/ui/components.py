"""Mounting the parts that run in the browser."""

from typing import Any

import streamlit as st

from contextmem.ui.assets import read_asset, script


def mount(name: str, key: str, data: object, **callbacks: Any) -> Any:
    """Show web/NAME.js. Registering the same definition again costs next to nothing."""
    component = st.components.v2.component(
        f"contextmem_{name}",
        js=script(f"{name}.js"),
        css=read_asset(f"{name}.css"),
        isolate_styles=False,
    )
    return component(key=key, data=data, **callbacks)
