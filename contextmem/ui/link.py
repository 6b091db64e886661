"""A visitor's settings: read from the link they arrived by, kept across pages, and written back."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from contextmem.core.errors import InputError
from contextmem.ui.text import literal

Value = TypeVar("Value")
LEAVING_SECONDS = 3


def begin(page: str) -> None:
    # A message that the old page had already sent would otherwise bring the visitor back to it.
    old_page, destination, until = st.session_state.get("leaving", (None, "", 0))
    if page == old_page and time.monotonic() < until:
        st.switch_page(destination)
    # The top bar's links carry no settings. Back and Forward do, and those must win.
    if st.session_state.get("page") != page:
        for key in st.query_params:
            settings().pop(key, None)
        st.session_state["page"] = page
    st.session_state["in_link"] = {}


def leave_for(page: str, **chosen: object) -> None:
    """A button's callback, which opens another page with these settings."""
    settings().update(chosen)
    until = time.monotonic() + LEAVING_SECONDS
    st.session_state["leaving"] = st.session_state["page"], f"pages/{page}.py", until


def arrive() -> None:
    """Call once a page has run to its end."""
    st.session_state.pop("leaving", None)


def notify(message: str) -> None:
    """A notice that floats over the page for a while."""
    st.toast(literal(message), icon=":material/warning:", duration=20)


def or_notify(action: Callable[..., object], *arguments: object) -> Callable[[], None]:
    """A button's callback. An error that left one would replace the whole page."""

    def attempt() -> None:
        try:
            action(*arguments)
        except InputError as error:
            notify(str(error))

    return attempt


def settings() -> dict[str, Any]:
    return st.session_state.setdefault("settings", {})


def setting(key: str, default: Value, parse: Callable[[str], Value]) -> Value:
    """The visitor's value for `key`. `parse` reads it from a link, or raises an InputError."""
    if key not in settings():
        settings()[key] = default
        if key in st.query_params:
            try:
                settings()[key] = parse(st.query_params[key])
            except InputError as error:
                asked = st.query_params[key][:30]
                notify(f"The link's {key} “{asked}” is ignored: {error}.")
    st.session_state["in_link"][key] = _as_text(settings()[key])
    return settings()[key]


def forget(key: str) -> None:
    """Take a key out of the address for good."""
    settings()[key] = ""
    st.session_state["in_link"].pop(key, None)
    st.query_params.pop(key, None)


def publish(is_finished: bool = True) -> None:
    """Put the settings that this page has used in the address bar. Until it ends, keep the rest."""
    read = settings() if is_finished else st.session_state["in_link"]
    used = {key: text for key, text in st.session_state["in_link"].items() if text}
    unread = {key: text for key, text in st.query_params.items() if key not in read}
    if st.query_params.to_dict() != used | unread:
        st.query_params.from_dict(used | unread)


def _as_text(value: object) -> str:
    if value is None:
        return ""
    return f"{value:.12g}" if isinstance(value, float) else str(value)
