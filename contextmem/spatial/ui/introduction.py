"""The line that tells a newcomer what Explore is showing."""

import streamlit as st

from contextmem.spatial.data.demonstrations import DEMONSTRATIONS
from contextmem.spatial.data.subject import Subject
from contextmem.ui.text import literal


def introduce(subject: Subject) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="introduction"):
        st.markdown(literal(_sentence(subject)), width="content")
        st.page_link("pages/learn.py", label="Learn how it works →")


def _sentence(subject: Subject) -> str:
    if subject.title:
        return DEMONSTRATIONS[subject.name].sentence
    person = "A simulated person" if subject.origin == "simulated" else "A person"
    task = (
        "; their responses are not here"
        if "responses" in subject.missing
        else " and clicked where each had been"
    )
    return f"{person} saw these dots one at a time{task}. The model groups them into contexts."
