"""Putting text on a page, with users' text kept as text."""

import re

import streamlit as st


def literal(text: object) -> str:
    """Markdown that shows `text` exactly, with no link, image, emoji or formatting made of it."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Links and emoji are found after escapes are read. An empty span breaks them up, and
    # unlike an invisible character it is not copied with the text.
    return re.sub(r"(\\:(?=\S)|\\@|www)", r"\1:gray[]", escaped, flags=re.IGNORECASE)


def refuse(error: Exception) -> None:
    st.error(literal(error), icon=":material/error:")


def note(text: str) -> None:
    if text:
        st.caption(literal(text))
