"""What the upload forms of both models share."""

from collections.abc import Sequence
from typing import Literal

import streamlit as st

from contextmem.tables.files import SUFFIXES

FILE_TYPES = [suffix[1:] for suffix in SUFFIXES]
READING = "Reading your files"


def choose_column(
    label: str,
    columns: Sequence[str],
    suggested: str | None,
    key: str,
    keep: Literal["session"] | None = None,
) -> str | None:
    options = ["", *columns]
    index = options.index(suggested) if suggested in options else 0
    return (
        st.selectbox(label, options, index, lambda name: name or "None", key, persist_state=keep)
        or None
    )
