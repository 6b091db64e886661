"""Which classes a visitor teaches. Their browser holds each secret, and the address only a code."""

from contextlib import suppress

import streamlit as st

from contextmem.core.errors import InputError
from contextmem.spatial.playing import classes
from contextmem.spatial.playing.class_database import Unavailable
from contextmem.ui import link
from contextmem.ui.browser_store import store, wait_until_open

TEACH = "teach"  # The link's key for the code of the class on screen.
SECRET = "teacher"  # The private link's key.
KEPT = "class-1/"  # In the browser's store, before a code.
NOTICE = "class_notice"
NO_CLASS = (
    "This teacher's link opens no class here. The class has been deleted, or has been given a new "
    "link."
)


def start_a_class(plan: str) -> None:
    code, secret = classes.start(plan)
    try:
        _keep(code, secret)
    except InputError:
        classes.delete(code)  # Nobody could open it.
        raise


def take_private_link() -> None:
    if secret := st.query_params.get(SECRET):
        wait_until_open()  # By then the address is replaced, so that Back cannot return to it.
        found = classes.taught_with(secret)
        link.forget(SECRET)
        if found:
            _keep(found.code, secret)
        else:
            leave(NO_CLASS)


def secret_of(code: str) -> str:
    """Empty if this browser does not hold it."""
    if not store().get(KEPT + code):
        wait_until_open()
    return store().get(KEPT + code) or ""


def is_stored(code: str) -> bool:
    return store().state_of([KEPT + code]) != "refused"


def own_classes() -> list[str]:
    """A key that opens nothing is kept: the server may only be reading another folder today."""
    with suppress(Unavailable):
        opened = [classes.taught_with(item.text or "") for item in store().items(KEPT).values()]
        return [found.code for found in opened if found]
    return []


def dismiss_notice() -> None:
    st.session_state.pop(NOTICE, None)


def go_to(code: str) -> None:
    dismiss_notice()
    link.settings()[TEACH] = code


def leave(notice: str = "") -> None:
    """Back to the game, where the notice stays until it is dismissed."""
    go_to("")
    st.session_state[NOTICE] = notice


def show_notice() -> None:
    if notice := st.session_state.get(NOTICE):
        text, button = st.container(key="notice").columns([9, 1], vertical_alignment="center")
        text.info(notice)
        button.button("Dismiss", on_click=dismiss_notice)


def forget(code: str) -> None:
    store().change({KEPT + code: None})


def _keep(code: str, secret: str) -> None:
    store().change({KEPT + code: secret})
    go_to(code)
