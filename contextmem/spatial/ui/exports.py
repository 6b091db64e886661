"""Taking results away."""

from functools import partial

import numpy as np
import streamlit as st

from contextmem.core.shared_results import shared_results
from contextmem.spatial.analysis.results_table import python_lines, trial_results
from contextmem.spatial.data.writing import subjects_as_csv
from contextmem.spatial.figures.scenes import Side, affordable, show_rows
from contextmem.spatial.ui.player import DRAWING, VIEWS
from contextmem.tables.writing import as_csv
from contextmem.ui.downloads import download
from contextmem.ui.player import END, offer_animation

TRIALS_FILE = "trials.csv"


def offer_exports(side: Side, show: bytes) -> None:
    subject = side.subject
    settings = affordable(side.asked, len(subject.studied))
    with st.container(horizontal=True):
        results = partial(trial_results, subject, settings)
        download("Results (CSV)", "results.csv", lambda: as_csv(shared_results.get(results)))
        offer_animation(DRAWING, show, VIEWS["single"], subject.label)
    st.caption("For a PNG or a video, use the buttons under the player. To repeat this in Python:")
    download(TRIALS_FILE, TRIALS_FILE, lambda: subjects_as_csv([subject]))

    at = VIEWS["single"]["at"].value
    rows = show_rows(subject, len(subject.studied))
    frame = -1 if at == END else np.searchsorted(subject.trials[rows[:-1] - 1], int(at))
    st.code(python_lines(subject, settings, TRIALS_FILE, rows[frame]))
