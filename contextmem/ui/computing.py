"""Computing for a page: shared with other visitors, with progress, and dropped on leaving."""

import time
from functools import partial
from typing import TypeVar

import streamlit as st

from contextmem.core.compiled import being_compiled, is_compiling
from contextmem.core.shared_results import shared_results
from contextmem.ui import link

Result = TypeVar("Result")

QUIET_SECONDS = 0.5
COMPILING = "Compiling the model. This happens once, and takes a few seconds"


def compute(
    job: partial[Result], message: str = "Running the filter", cheap: bool = False
) -> Result:
    """The result of `job`, which must not be changed. A slider's result is `cheap`."""
    slot = st.session_state["status_slot"]
    started = time.monotonic()
    shown = None

    def is_held_up() -> bool:
        return job.func.__module__.startswith(tuple(being_compiled))

    def report(share: float) -> None:
        nonlocal shown
        # Any call into Streamlit raises once the visitor has moved on, which lets go of this work.
        st.session_state.get("status_slot")
        status = round(share, 2), f"{COMPILING if is_held_up() or is_compiling() else message}…"
        if time.monotonic() - started > QUIET_SECONDS and status != shown:
            link.publish(is_finished=False)  # The address should not have to wait for long work.
            slot.progress(*status)
            shown = status

    try:
        while is_held_up():
            report(0)
            time.sleep(0.1)
        return shared_results.get(job, report, cheap)
    finally:
        if shown:
            slot.empty()
