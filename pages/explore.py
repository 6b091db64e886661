"""Explore: move a slider, and see what the model believes."""

import streamlit as st

from contextmem.spatial.data.demonstrations import introduction
from contextmem.spatial.fitting.ui.fitted_rho import show_controls_for
from contextmem.spatial.ui import player, subjects
from contextmem.spatial.ui.dot_controls import DOTS, START
from contextmem.spatial.ui.exports import offer_exports
from contextmem.spatial.ui.presets import choose_preset, explain_preset
from contextmem.ui.text import literal
from contextmem.ui.viewport import controls_area

with controls_area():
    subject = subjects.choose_subject(demonstrations=True)
    show_controls_for(subject)
    with st.container(horizontal=True, gap="xsmall"):
        choose_preset()
        st.button("Reset", on_click=DOTS.set, args=(START,), help="Back to the paper's values.")
        exports = st.popover("Export", key="export", on_change="rerun")
    explain_preset()
    subjects.offer_real_data()

with st.container(horizontal=True, vertical_alignment="center", key="introduction"):
    st.markdown(literal(introduction(subject)), width="content")
    st.page_link("pages/learn.py", label="Learn how it works →")
scene = DOTS.scene(subject)
player.play("single", scene)
if exports.open:
    with exports:
        offer_exports(scene)
