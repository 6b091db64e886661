"""Buttons that save a file."""

import re
from collections import deque
from collections.abc import Callable

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

MOST_KEPT = 24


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
    keep_recent_files()


def keep_recent_files() -> None:
    """Streamlit forgets a button's file once a rerun starts, so a click just then would fail.

    Call this as a run starts. It uses Streamlit's private record of the session's files.
    """
    recent = st.session_state.setdefault("recent_files", deque(maxlen=MOST_KEPT))
    manager = st.runtime.get_instance().media_file_mgr
    with manager._lock:
        in_use = manager._files_by_session_and_coord[get_script_run_ctx().session_id]  # type: ignore[union-attr]
        recent.extend({file for place, file in in_use.items() if place != file} - {*recent})
        in_use |= {file: file for file in recent}
