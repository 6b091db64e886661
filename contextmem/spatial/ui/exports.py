"""Taking results away."""

import base64
import html
from functools import partial
from string import Template

import streamlit as st

from contextmem.core.shared_results import shared_results
from contextmem.spatial.analysis.results_table import python_lines, trial_results
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.data.writing import subjects_as_csv
from contextmem.spatial.model.settings import Settings
from contextmem.tables.writing import as_csv
from contextmem.ui.assets import read_asset, script
from contextmem.ui.downloads import download

TRIALS_FILE = "trials.csv"


def animation_page(packed: bytes, title: str) -> str:
    """One HTML file that plays offline."""
    return Template(read_asset("animation.html")).substitute(
        title=html.escape(title),
        style=read_asset("player.css"),
        script=script("player.js"),
        packed=base64.b64encode(packed).decode(),
    )


def offer_animation(packed: bytes, title: str) -> None:
    download("Animation (HTML)", "contextmem.html", lambda: animation_page(packed, title))


@st.dialog("Export", width="medium")
def offer_exports(subject: Subject, settings: Settings, packed: bytes) -> None:
    with st.container(horizontal=True):
        results = partial(trial_results, subject, settings)
        download("Results (CSV)", "results.csv", lambda: as_csv(shared_results.get(results)))
        offer_animation(packed, subject.label)
    st.caption("For a PNG or a video, use the buttons under the player. To repeat this in Python:")
    download(TRIALS_FILE, TRIALS_FILE, lambda: subjects_as_csv([subject]))
    st.code(python_lines(subject, settings, TRIALS_FILE))
