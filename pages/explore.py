"""Explore: move a slider, and see what the model believes."""

import streamlit as st

from contextmem.spatial.settings import PAPER
from contextmem.ui import player, subjects
from contextmem.ui.dot_controls import DOTS
from contextmem.ui.presets import choose_preset, explain_preset

with st.sidebar:
    subject = subjects.choose_subject()
    DOTS.show()
    with st.container(horizontal=True, gap="xsmall"):
        choose_preset()
        st.button("Reset", on_click=DOTS.set, args=(PAPER,), help="Back to the paper's values.")
        exports = st.popover("Export", on_change="rerun", key="exports")
    explain_preset()
    subjects.offer_real_data()

settings = DOTS.value_for(subject)
packed = player.play(subject, settings)
if exports.open:
    with exports:
        player.offer_exports(subject, settings, packed)
