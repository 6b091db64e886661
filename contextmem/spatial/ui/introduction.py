"""The line that tells a newcomer what Explore is showing."""

import streamlit as st

from contextmem.spatial.data.demonstrations import DEMONSTRATIONS, SENTENCES
from contextmem.spatial.data.subject import Subject
from contextmem.ui.text import literal


def introduce(subject: Subject) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="introduction"):
        st.markdown(literal(_sentence(subject)), width="content")
        st.page_link("pages/learn.py", label="Learn how it works →")


def _sentence(subject: Subject) -> str:
    if subject.title:
        return DEMONSTRATIONS[subject.name].sentence
    if subject.origin == "simulated" and subject.name in SENTENCES:
        return SENTENCES[subject.name]
    person = "A simulated person" if subject.origin == "simulated" else "A person"
    task = " and reported each"
    if "responses" in subject.missing:
        task = "" if "predictions" in subject.missing else " and predicted the next"
    seen = f"{person} saw these {subject.space.things} one at a time{task}."
    return f"{seen} The model groups them into contexts."
