"""Compare: the whole landscape of settings, or two runs side by side."""

import streamlit as st

from contextmem.spatial.comparing.ui import show_landscape, show_pair
from contextmem.ui.controls import Choice

VIEW = Choice("view", "View", "landscape", None, {"landscape": "Landscape", "pair": "A against B"})

top_row = st.container(horizontal=True, horizontal_alignment="distribute")
with top_row:
    view = VIEW.show_as_buttons(label_visibility="collapsed")
if view == "landscape":
    show_landscape(top_row)
else:
    show_pair(top_row)
