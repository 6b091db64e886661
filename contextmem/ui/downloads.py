"""Buttons that save a file."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

import streamlit as st
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

MOST_FILES_KEPT = 24

_forget_files = MediaFileManager.clear_session_refs
_make_file = MediaFileManager.execute_deferred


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


def keep_files() -> None:
    """Replace two of Streamlit's private methods, so that a rerun cannot spoil a download."""
    MediaFileManager.clear_session_refs = _keep_recent_files  # type: ignore[method-assign]
    MediaFileManager.execute_deferred = _make_and_keep_file  # type: ignore[method-assign]


def _keep_recent_files(self: MediaFileManager, session_id: str | None = None) -> None:
    """Streamlit forgets a session's files as each run starts, while their buttons are on screen."""
    run = get_script_run_ctx(suppress_warning=True)
    if session_id or not run:  # The session has ended.
        _forget_files(self, session_id)
        return
    with self._lock:
        sessions = self._files_by_session_and_coord
        recent = list(sessions[run.session_id].values())[-MOST_FILES_KEPT:]
        sessions[run.session_id] = {file: file for file in recent}


def _make_and_keep_file(self: MediaFileManager, file_id: str) -> str:
    """Streamlit deletes a made file two runs later, anyone's, even if it has not been fetched."""
    button = self._deferred_callables.get(file_id)
    url = _make_file(self, file_id)
    with self._lock:
        if button and (files := self._files_by_session_and_coord.get(button["session_id"])):
            made = PurePosixPath(url).stem
            files.pop(made, None)  # So that it counts as the most recent.
            files[made] = made
    return url
