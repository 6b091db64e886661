"""Play: do the experiment yourself, or with a whole class."""

from functools import partial

import streamlit as st

from contextmem.spatial.playing.classes import as_code
from contextmem.spatial.playing.ui import teacher_keys
from contextmem.spatial.playing.ui.playing import CLASS, classes_played, play
from contextmem.spatial.playing.ui.teaching import teach
from contextmem.ui import link
from contextmem.ui.text import literal


def join(code: str) -> None:
    teacher_keys.dismiss_notice()
    link.settings()[CLASS] = as_code(code)


def take_code() -> None:
    # Streamlit may also call this with an empty field, just after the field has left the page.
    if code := as_code(st.session_state.get("typed_code") or ""):
        join(code)
        st.session_state["typed_code"] = ""  # So that the same code can be typed again.


def offer_classes(joined: str) -> None:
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
        for label, plan in (("Start a class", "short"), ("Start a one-minute class", "mole")):
            st.button(label, on_click=link.or_notify(teacher_keys.start_a_class, plan))
        for own in teacher_keys.own_classes():
            go = partial(teacher_keys.go_to, own)
            st.button(literal(f"Your class {own}"), on_click=go)
        for played in (each for each in classes_played() if each != joined):
            go = partial(join, played)
            st.button(literal(f"Your game in class {played}"), on_click=go)


teacher_keys.take_private_link()
if taught := link.setting(teacher_keys.TEACH, "", as_code):
    teach(taught)
else:
    with st.container():
        teacher_keys.show_notice()
    code = link.setting(CLASS, "", as_code)
    if play(code) in ("alone", "gone"):
        offer_classes(code)
