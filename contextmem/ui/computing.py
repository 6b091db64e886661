"""Computing for a page: shared with other visitors, with progress, and dropped on leaving."""

import time
from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from contextmem.core.compiled import is_compiling
from contextmem.core.shared_results import shared_results
from contextmem.ui import link

Result = TypeVar("Result")

QUIET_SECONDS = 0.5
COMPILING = "Compiling the model. This happens once, and takes a few seconds"


def compute(
    job: Callable[[], Result], message: str = "Running the filter", cheap: bool = False
) -> Result:
    """The result of `job`, a `partial`, which must not be changed. A slider's result is `cheap`."""
    slot = st.session_state["status_slot"]
    started = time.monotonic()
    shown = None

    def report(share: float) -> None:
        nonlocal shown
        # Any call into Streamlit raises once the visitor has moved on, which lets go of this work.
        st.session_state.get("status_slot")
        status = round(share, 2), f"{COMPILING if is_compiling() else message}…"
        if time.monotonic() - started > QUIET_SECONDS and status != shown:
            link.publish(is_finished=False)  # The address should not have to wait for long work.
            slot.progress(*status)
            shown = status

    try:
        return shared_results.get(job, report, cheap)
    finally:
        if shown:
            slot.empty()
