"""Taking results away."""

from functools import partial

import streamlit as st

from contextmem.core.shared_results import shared_results
from contextmem.spatial.analysis.results_table import python_lines, trial_results
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.data.writing import subjects_as_csv
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.ui.player import DRAWING
from contextmem.tables.writing import as_csv
from contextmem.ui.downloads import download
from contextmem.ui.player import offer_animation

TRIALS_FILE = "trials.csv"


@st.dialog("Export", width="medium")
def offer_exports(subject: Subject, settings: Settings, packed: bytes) -> None:
    with st.container(horizontal=True):
        results = partial(trial_results, subject, settings)
        download("Results (CSV)", "results.csv", lambda: as_csv(shared_results.get(results)))
        offer_animation(DRAWING, packed, subject.label)
    st.caption("For a PNG or a video, use the buttons under the player. To repeat this in Python:")
    download(TRIALS_FILE, TRIALS_FILE, lambda: subjects_as_csv([subject]))
    st.code(python_lines(subject, settings, TRIALS_FILE))
