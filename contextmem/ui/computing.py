"""Computing for a page: cached, with progress, and dropped when the visitor moves on."""

import hashlib
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import ParamSpec, TypeVar

import streamlit as st
from cachetools import LRUCache

from contextmem.core.compiled import is_compiling
from contextmem.core.parallel import CORES, run_all, supervised
from contextmem.ui import link

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

CACHE_BYTES = 96 * 2**20
QUIET_SECONDS = 0.4
SMALL_RUN = 200_000  # Trials x particles.


def _lower_priority() -> None:
    if sys.platform == "linux":  # Elsewhere, priority belongs to the whole process.
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 10)


# Small jobs have their own workers, so one visitor's long job never holds up another's slider.
_quick = ThreadPoolExecutor(CORES, "quick")
_slow = ThreadPoolExecutor(CORES, "slow", initializer=_lower_priority)

# Keyed by the arguments' content, so a visitor can only hit results for data they already hold.
_results: LRUCache[bytes, bytes] = LRUCache(CACHE_BYTES, getsizeof=len)
_results_lock = threading.Lock()


def compute(
    message: str,
    function: Callable[Arguments, Result],
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Result:
    """The result of a function that spreads its work with `run_all`."""
    job = partial(function, *args, **kwargs)
    return _cached(job, lambda: _watched(message, job, _slow))


def compute_one(
    job: Callable[[], Result], size: int = 0, message: str = "Running the filter"
) -> Result:
    """The result of one job, a `partial`, whose `size` is in trials x particles, or bytes."""
    workers = _quick if size <= SMALL_RUN else _slow
    return _cached(job, lambda: _watched(message, lambda: run_all([job])[0], workers))


def _cached(job: Callable[[], Result], work: Callable[[], Result]) -> Result:
    key = hashlib.sha256(pickle.dumps(job)).digest()
    with _results_lock:
        stored = _results.get(key)
    if stored is not None:
        return pickle.loads(stored)
    result = work()
    stored = pickle.dumps(result)
    if len(stored) < CACHE_BYTES / 4:
        with _results_lock:
            _results[key] = stored
    return result


def _watched(message: str, job: Callable[[], Result], workers: ThreadPoolExecutor) -> Result:
    slot = st.session_state["status_slot"]
    started = time.monotonic()
    shown_at = 0.0

    def report(share: float) -> None:
        # Any call into Streamlit raises once a control has moved, which abandons this work.
        nonlocal shown_at
        st.session_state.get("status_slot")
        now = time.monotonic()
        if now - started > QUIET_SECONDS and now - shown_at > 0.15:
            compiling = "Compiling the model. This happens once, and takes a few seconds"
            link.publish()  # The address should not have to wait for long work.
            slot.progress(share, f"{compiling if is_compiling() else message}…")
            shown_at = now

    with supervised(report, workers):
        result = job()
    if shown_at:
        slot.empty()
    return result


def run_one(job: Callable[[], Result]) -> Result:
    """For work outside a page's run, such as a download: it waits its turn like any other."""
    return _slow.submit(job).result()
