"""Fit: which setting is each person, and what is still open?"""

from functools import partial

import numpy as np
import streamlit as st

from contextmem.spatial.data.subject import by_name, describe
from contextmem.spatial.fitting import plots, sentences
from contextmem.spatial.fitting.fit import fit_group, fits_table
from contextmem.spatial.fitting.ui import fitted_rho
from contextmem.spatial.fitting.ui.open_questions import show_open_questions
from contextmem.spatial.ui import subjects
from contextmem.tables.writing import as_csv
from contextmem.ui import charts, link
from contextmem.ui.computing import compute
from contextmem.ui.controls import SEED
from contextmem.ui.downloads import download
from contextmem.ui.text import literal
from contextmem.ui.viewport import controls_area


def choose_row(_rho: float, row: float) -> None:
    subjects.select(group[np.take(rows, round(row), mode="clip")])


with controls_area():
    subject = subjects.choose_subject()
    seed = SEED.show()
    charts.choose_format()
    fits_button = st.empty()  # Emptied now, or it would offer the last fits until these are ready.
    subjects.offer_real_data()

group = subjects.group_of(subject)
chosen = group.index(subject)
st.title("Which setting is this person?", anchor=False)
subjects.introduce_group(group)
with charts.preloading():
    fits = compute(partial(fit_group, group, seed), "Fitting everyone")
fit = fits[chosen]
with fits_button:
    download("Fits (CSV)", "fits.csv", lambda: as_csv(fits_table(by_name(group), fits)))

if rows := plots.by_stickiness(fits):
    left, right = st.columns([5, 3])
    figure = plots.everyone(group, fits, chosen, describe(group))
    with left:
        charts.chart(figure, "stickiness", on_click=choose_row)
        st.caption("Choose a row to see that person. ρ comes from their predictions alone.")
    with right:
        profiles = plots.alpha_profiles(group, fits, chosen, figure.layout["height"])
        charts.chart(profiles, "alpha-profiles")
        st.caption(
            "The data rule out some values of α but leave a wide range, so there is no estimate."
        )

with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown(f"**{literal(subject.label)}.** {sentences.on_stickiness(fit)}")
    if fit.stickiness:
        go = partial(link.leave_for, "explore", **fitted_rho.settings_for(subject, fit.rho))
        st.button(f"{fitted_rho.LABEL} on Explore", type="primary", on_click=go)
if fit.stickiness:
    clouds = compute(partial(plots.fitted_clouds, subject, fit.stickiness, seed))
    charts.chart(clouds, "fitted-clouds")
st.write(sentences.on_pull(fit))
if fit.lean:
    charts.chart(plots.bias_and_pull(subject, fit.lean, fits), "bias-and-pull")

show_open_questions(group, fits, seed)
