"""Play: do the experiment yourself, or with a whole class."""

from functools import partial

import streamlit as st

from contextmem.spatial.data import classes
from contextmem.spatial.ui import teaching
from contextmem.spatial.ui.playing import play
from contextmem.ui import link
from contextmem.ui.text import literal

CLASS = "class"


def as_code(text: str) -> str:
    return "".join(text.split()).upper()[:20]


def take_code() -> None:
    link.settings()[CLASS] = as_code(st.session_state["typed_code"])


def offer_classes() -> None:
    with st.container(horizontal=True, horizontal_alignment="center", key="classes"):
        st.text_input(
            "Class code",
            key="typed_code",
            on_change=take_code,
            placeholder="Type a class's code",
            label_visibility="collapsed",
            autocomplete="off",
            width=170,
        )
        st.button("Start a class", on_click=teaching.start_a_class)
        for own in teaching.own_classes():
            go = partial(link.settings().update, {teaching.TEACH: own})
            st.button(literal(f"Your class {own}"), on_click=go, type="tertiary")


teaching.take_private_link()
if taught := link.setting(teaching.TEACH, "", as_code):
    teaching.teach(taught)
else:
    code = link.setting(CLASS, "", as_code)
    joined = classes.with_code(code) if code else None
    if code and not joined:
        st.error(literal(f"There is no class with the code {code}. Check it, and type it again."))
    elif play(joined) and joined:
        st.button("Leave the class", on_click=link.forget, args=(CLASS,), type="tertiary")
    if not joined:
        offer_classes()
    if code and not joined:
        st.button("Play alone", on_click=link.forget, args=(CLASS,))
