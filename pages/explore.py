"""Explore: move a slider, and see what the model believes."""

import streamlit as st

from contextmem.data.subject import what_is_missing
from contextmem.spatial.settings import PAPER
from contextmem.ui import player, subjects
from contextmem.ui.dot_controls import DOTS
from contextmem.ui.exports import offer_exports
from contextmem.ui.presets import choose_preset, explain_preset
from contextmem.ui.screen import controls_area
from contextmem.ui.text import note

with controls_area():
    subject = subjects.choose_subject()
    DOTS.show()
    with st.container(horizontal=True, gap="xsmall"):
        choose_preset()
        st.button("Reset", on_click=DOTS.set, args=(PAPER,), help="Back to the paper's values.")
        exporting = st.button("Export")
    explain_preset()
    note(what_is_missing([subject]))
    subjects.offer_real_data()

settings = DOTS.value_for(subject)
packed = player.play(subject, settings)
if exporting:
    offer_exports(subject, settings, packed)
