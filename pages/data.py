"""Data: bring your own experiment."""

import pandas as pd
import streamlit as st

from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.spatial.data.subject import what_is_missing
from contextmem.spatial.data.writing import TEMPLATE
from contextmem.spatial.figures.dot_plots import preview
from contextmem.spatial.ui import subjects
from contextmem.spatial.ui.uploads import read_upload
from contextmem.tables.file_cells import File
from contextmem.ui.charts import chart
from contextmem.ui.downloads import download
from contextmem.ui.text import literal, note, refuse
from contextmem.ui.uploading import FILE_TYPES


def use(uploads: list[File], key: str) -> None:
    form, picture = st.columns([5, 3], gap="medium")
    with form:
        loaded, asked = read_upload(uploads, key)
    if asked:
        with picture:
            chart(preview(next(iter(loaded.subjects.values()))), "preview")
        count = f"{len(loaded.subjects)} subject{'s' * (len(loaded.subjects) > 1)}"
        confirmed = form.button(f"Use {count}", type="primary")
        with form:
            note(" ".join(loaded.notes[:3]))
        if not confirmed:
            return
    added = subjects.add(loaded.subjects.values())
    renamed = [
        f"{old} is now {subject.name}, because that name was taken."
        for old, subject in zip(loaded.subjects, added, strict=True)
        if old != subject.name
    ]
    st.session_state["last_upload"] = (
        [s.label for s in added],
        [*loaded.notes, *renamed, what_is_missing(added)],
    )
    st.session_state["uploads"] += 1  # A fresh uploader, which also frees the files.
    st.rerun()


def remove_own() -> None:
    subjects.own().clear()
    st.session_state.pop("last_upload", None)


st.title("Your data")
st.caption("Dot experiments go here. A reaching experiment goes on the Motor learning page.")
with st.container(horizontal=True, vertical_alignment="bottom"):
    files = st.file_uploader(
        "CSV, TSV or Excel: one file, or one for each person. Only you can see them, until you "
        "close or reload this tab.",
        FILE_TYPES,
        accept_multiple_files=True,
        key=f"files{st.session_state.setdefault('uploads', 0)}",
    )
    download("Template", "template.csv", TEMPLATE)

if files:
    try:
        use([File(file.name, file.getvalue()) for file in files], files[0].file_id)
    except InputError as error:
        refuse(error)
else:
    if "last_upload" in st.session_state:
        labels, notes = st.session_state["last_upload"]
        st.success(literal(f"Added {some_of(labels)}."))
        if notes := list(filter(None, notes)):
            with st.container(height=200 if len(notes) > 5 else "content"):
                st.text("\n".join(notes))
        with st.container(horizontal=True):
            st.page_link("pages/explore.py", label="Explore them", icon=":material/arrow_forward:")
            st.page_link(
                "pages/paper.py", label="Analyse the group", icon=":material/arrow_forward:"
            )

    sources = {"real": "Robbins, Hemmer & Tang (2014)", "simulated": "Simulated", "own": "Yours"}
    listing = [
        (
            s.label,
            sources[s.origin],
            len(s.studied),
            int(pd.notna(s.recalled[:, 0]).sum()),
            len(s.predictions.after),
        )
        for s in (subjects.own() | subjects.available()).values()
    ]
    columns = ["Subject", "Source", "Dots", "Responses", "Predictions"]
    st.dataframe(pd.DataFrame(listing, columns=columns), hide_index=True)
    with st.container(horizontal=True):
        subjects.offer_real_data()
        if subjects.own():
            st.button("Remove my data", on_click=remove_own)
