"""Keeping a click from being lost to a rerun.

The app's browser parts ask for reruns of their own, so one can come at any moment. `keep_clicks`
replaces one of Streamlit's private methods, and needs `fastReruns = false`.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import RerunException, get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequest, ScriptRequests

from contextmem.core.errors import InputError
from contextmem.ui.text import refuse

PRESSED = "pressed_button"

_next_request = ScriptRequests.on_scriptrunner_yield


def keep_clicks() -> None:
    ScriptRequests.on_scriptrunner_yield = _interrupt_only_the_page  # type: ignore[method-assign]


def slow_button(
    label: str,
    key: str,
    action: Callable[[], object],
    row: DeltaGenerator | None = None,
    **options: Any,
) -> None:
    """For an action that waits, which a callback must not. Interrupted, it starts again.

    `key` must name what is acted on, so that the click cannot pass to something else. A
    refusal shows below the button's `row`, if it has one.
    """
    remember = partial(st.session_state.update, {PRESSED: key})
    (row or st).button(label, key, on_click=remember, **options)
    if st.session_state.get(PRESSED) == key and not options.get("disabled"):
        forget_the_click()
        try:
            action()
        except RerunException:
            st.session_state[PRESSED] = key
            raise
        except InputError as error:
            refuse(error)
        else:
            st.rerun()


def forget_the_click() -> None:
    """For when the visitor has moved on, or the page has run to its end without that button."""
    st.session_state.pop(PRESSED, None)


def _interrupt_only_the_page(self: ScriptRequests) -> ScriptRequest | None:
    """A click is sent once, so neither its callback nor the rerun that holds it may be dropped."""
    run = get_script_run_ctx(suppress_warning=True)
    is_in_callbacks = run and not run.has_script_started
    is_unwinding = isinstance(sys.exc_info()[1], RerunException)
    return None if is_in_callbacks or is_unwinding else _next_request(self)
