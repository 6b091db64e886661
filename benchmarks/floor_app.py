"""The least that a Streamlit slider can do."""

import streamlit as st

value = st.sidebar.select_slider("Concentration", range(11), 2)
st.text(f"The value is {value}")
