"""Buttons that save a file."""

from collections.abc import Callable

import streamlit as st


def download(
    label: str, file_name: str, make: str | Callable[[], str], key: str | None = None
) -> None:
    """A button whose file is made only when it is pressed."""
    st.download_button(
        label,
        make,
        file_name,
        key=key and f"download_{key}",
        on_click="ignore",
        icon=":material/download:",
    )
