"""Fit: which setting is each person, and how do groups differ?"""

from functools import partial

import numpy as np
import streamlit as st

from contextmem.spatial.data.subject import Subject, by_name, describe
from contextmem.spatial.fitting import plots, sentences
from contextmem.spatial.fitting.fit import Fit, fit_group, fits_table
from contextmem.spatial.fitting.ui import fitted_rho, group_questions
from contextmem.spatial.ui import subjects
from contextmem.tables.writing import as_csv
from contextmem.ui import charts, link
from contextmem.ui.computing import compute
from contextmem.ui.controls import SEED
from contextmem.ui.downloads import download
from contextmem.ui.text import literal
from contextmem.ui.viewport import controls_area


def show_people(group: list[Subject], chosen: int, fits: list[Fit], seed: int) -> None:
    def choose_row(_rho: float, row: float) -> None:
        subjects.select(group[np.take(rows, round(row), mode="clip")])

    subject = group[chosen]
    fit = fits[chosen]
    if rows := plots.by_stickiness(fits):
        charts.chart(plots.everyone(group, fits, chosen, describe(group)), "stickiness", choose_row)
        st.caption(
            f"{sentences.on_everyones_stickiness(fits)} Choose a row to see that person. Brackets "
            "and bars are 95% intervals."
        )

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(subject.label)}.** {sentences.on_stickiness(fit.stickiness)}")
        if fit.belief is not None:
            go = partial(link.leave_for, "explore", **fitted_rho.settings_for(subject, fit.rho))
            st.button(f"{fitted_rho.LABEL} on Explore", type="primary", on_click=go)
    if fit.stickiness:
        winner = compute(partial(plots.against_the_winner, subject, fit.stickiness, seed))
        charts.chart(winner, "predictions")
    if "responses" not in subject.missing:
        st.write(sentences.on_pull(fit))
    if fit.lean:
        charts.chart(compute(partial(plots.previous_and_pull, group, fits, chosen)), "pulls")
        st.caption(
            "The pull is how far recall moves toward contexts, where the model's own shift is 1. "
            "Any steady bias, and any lean toward the previous dot, is allowed for first."
        )


with controls_area():
    subject = subjects.choose_subject()
    seed = SEED.show()
    charts.choose_format()
    fits_button = st.empty()  # Emptied now, or it would offer the last fits until these are ready.
    subjects.offer_real_data()

group = subjects.group_of(subject)
st.title("Which setting is this person?", anchor=False)
if all({"responses", "predictions"} <= set(each.missing) for each in group):
    group_questions.show_their_own_settings(group, seed)
else:
    subjects.introduce_group(group)
    fits = compute(partial(fit_group, group, seed), "Fitting everyone")
    with fits_button:
        whose = subject.group or describe(group).removeprefix("the ")
        table = partial(fits_table, by_name(group), fits)
        download(
            "Fits (CSV)",
            f"{whose} fits.csv",
            lambda: as_csv(table().assign(group=whose, seed=seed)),
        )
    show_people(group, group.index(subject), fits, seed)
    st.header("The whole group", anchor=False, divider="gray")
    if any(each.lean for each in fits):
        group_questions.ask_about_recall(group, fits)
    group_questions.ask_about_another_group(group, fits, seed)
    group_questions.ask_about_power(group, fits)
    group_questions.ask_about_the_dots(group, seed)
