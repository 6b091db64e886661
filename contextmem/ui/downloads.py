"""Buttons that save a file."""

import re
from collections.abc import Callable

import streamlit as st


def download(
    label: str, file_name: str, make: str | Callable[[], str], key: str | None = None
) -> None:
    """A button whose file is made only when it is pressed. Its name may hold users' text."""
    st.download_button(
        label,
        make,
        re.sub(r"[^\w.]+", "-", file_name).replace("-.", ".").lstrip("-."),
        key=key and f"download_{key}",
        on_click="ignore",
        icon=":material/download:",
    )
