"""Taking results away."""

from functools import partial

import numpy as np
import streamlit as st

from contextmem.core.shared_results import shared_results
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.data.writing import subjects_as_csv
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.player.scenes import Scene, affordable, frame_rows
from contextmem.spatial.player.sliding_page import sliding_page
from contextmem.spatial.runs.run import trial_results
from contextmem.spatial.ui.player import VIEWS
from contextmem.tables.writing import as_csv
from contextmem.ui.downloads import download
from contextmem.ui.player import END, values_of

TRIALS_FILE = "trials.csv"
CODE_FILE = "repeat.py"


def offer_exports(scene: Scene) -> None:
    subject = scene.subject
    settings = affordable(scene.asked, len(subject.studied))
    with st.container(horizontal=True):
        results = partial(trial_results, subject, settings)
        whose = f"{subject.group} {subject.label}"
        download(
            "Results (CSV)", f"{whose} results.csv", lambda: as_csv(shared_results.get(results))
        )
        page = partial(sliding_page, subject, scene.asked, values_of(VIEWS["single"]))
        download("Page with sliders (HTML)", f"{whose}.html", lambda: shared_results.get(page).html)
    st.caption(
        "The page works offline, and takes a few seconds to make. For a PNG or a video, use the "
        "buttons under the player. These two files, in one folder, give the picture's numbers:"
    )

    at = VIEWS["single"]["at"].value
    rows = frame_rows(subject, len(subject.studied))
    frame = -1 if at == END else np.searchsorted(subject.trials[rows[:-1] - 1], int(at))
    code = python_lines(subject, settings, TRIALS_FILE, rows[frame])
    with st.container(horizontal=True):
        download(TRIALS_FILE, TRIALS_FILE, lambda: subjects_as_csv([subject]))
        download(CODE_FILE, CODE_FILE, code)
    st.code(code)


def python_lines(subject: Subject, settings: Settings, file_name: str, trial: int) -> str:
    """Code that repeats the run, from the subject's trials saved as `file_name`."""
    number = subject.trials[trial - 1]
    numbering = f"  # Counted from 1; the file calls it {number}." * bool(number != trial)
    return f"""import contextmem as cm

subject = cm.load({file_name!r})[{subject.name!r}]
run = cm.run_filter(
    subject, alpha={settings.alpha!r}, rho={settings.rho!r},
    n_particles={settings.n_particles}, seed={settings.seed}, method={settings.method!r},
    n_runs={settings.n_runs}, context_size={settings.in_space(subject.space).context_size!r},
)
trial = {trial}{numbering}
similarity = run.similarity(trial)
recalled = run.recall(sigma_x={settings.sigma_x!r})
clouds = {{n: run.predict(trial, horizon=n) for n in (1, 5, 10)}}
print(run.to_frame(sigma_x={settings.sigma_x!r}))
"""
