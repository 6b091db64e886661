"""Settings worth seeing, each with the lesson that explains it."""

from functools import partial
from typing import NamedTuple

import streamlit as st

from contextmem.spatial.model.settings import Settings
from contextmem.spatial.ui.dot_controls import DOTS, LEARN, START
from contextmem.ui import link


class Preset(NamedTuple):
    settings: Settings
    lesson: str


PRESETS = {
    "Sticky": Preset(START._replace(alpha=1.0, rho=0.99), "clouds"),
    "Restless": Preset(START._replace(alpha=1.0, rho=0.0), "clouds"),
    "Lumper": Preset(START._replace(alpha=0.001, rho=0.5), "prior"),
    "Splitter": Preset(START._replace(alpha=100.0, rho=0.5), "prior"),
    "Blurry memory": Preset(START._replace(sigma_x=0.5), "task"),
    "One particle": Preset(START._replace(n_particles=1, n_runs=1), "particles"),
}


def choose_preset() -> None:
    def load() -> None:
        DOTS.set(PRESETS[st.session_state["preset"]].settings)

    st.menu_button("Try", list(PRESETS), key="preset", on_click=load)


def explain_preset() -> None:
    for name, (settings, lesson) in PRESETS.items():
        if settings == DOTS.value:
            go = partial(link.leave_for, "learn", step=lesson, **LEARN.as_settings(settings))
            st.button(f"{name}: learn why", icon=":material/school:", on_click=go)
