"""Explore: move a slider, and see what the model believes."""

import streamlit as st

from contextmem.spatial.data.subject import what_is_missing
from contextmem.spatial.model.settings import PAPER
from contextmem.spatial.ui import player, subjects
from contextmem.spatial.ui.dot_controls import DOTS
from contextmem.spatial.ui.exports import offer_exports
from contextmem.spatial.ui.presets import choose_preset, explain_preset
from contextmem.ui.text import note
from contextmem.ui.viewport import controls_area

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
