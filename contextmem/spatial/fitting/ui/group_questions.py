"""What a lab meeting asks about a whole group, each with a one-line answer first."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from contextmem.core.errors import InputError
from contextmem.spatial.data.subject import Subject, describe, first_trials
from contextmem.spatial.fitting import group_plots, groups, sentences
from contextmem.spatial.fitting.fit import Fit, fit_group
from contextmem.spatial.fitting.group_plots import ENOUGH_POWER, GROUP_SIZES
from contextmem.spatial.runs.implied import Implied, implied_by_each
from contextmem.spatial.ui import subjects
from contextmem.tables.writing import as_csv
from contextmem.ui import link
from contextmem.ui.browser_store import wait_until_open
from contextmem.ui.charts import chart
from contextmem.ui.computing import compute
from contextmem.ui.controls import Choice
from contextmem.ui.downloads import download
from contextmem.ui.slider import Slider
from contextmem.ui.text import literal, note, refuse

PAIRED = Choice(
    "paired", "People", "no", None, {"no": "Different people", "yes": "The same people"}
)
DIFFERENCE = Slider(
    "difference", "Difference to find", 0.2, None, tuple((np.arange(5, 61) / 100).tolist())
)
MOST_DOTS = 400


def ask_about_recall(group: list[Subject], fits: list[Fit]) -> None:
    _ask("Does recall lean on contexts?", sentences.on_everyones_pull(fits))
    scores = sentences.accounts_scores(fits)
    if scores.shape[1] > 1:
        _ask("What explains recall best?", sentences.on_accounts(scores))
        chart(group_plots.accounts(scores, describe(group)), "accounts-of-recall")
        st.caption(
            "Each account is fitted to each person, and tested on blocks that it has not seen. A "
            "steady bias depends only on where the dot is, such as a lean toward the centre."
        )


def ask_about_another_group(group: list[Subject], fits: list[Fit], seed: int) -> None:
    st.subheader("Do two groups differ?", anchor=False)
    if "versus" not in link.settings() and st.query_params.get("versus", "").startswith("group/"):
        wait_until_open()
    own = subjects.group_key(group[0])
    labels = subjects.group_labels()
    options = {"": "Nobody"} | {key: label for key, label in labels.items() if key != own}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = Choice("versus", "Compare with", "", None, options).show(width=320)
        if not chosen:
            return
        is_paired = PAIRED.show_as_buttons(label_visibility="collapsed") == "yes"
        button = st.container(width="content")
    others = subjects.group_called(chosen)
    try:
        groups.check_comparable(group, others)
        their_fits = compute(partial(fit_group, others, seed), "Fitting the other group")
        a, b = (
            {subject.name: fit for subject, fit in zip(*each, strict=True)}
            for each in ((group, fits), (others, their_fits))
        )
        found = groups.compare_fits(a, b, is_paired)
    except InputError as error:
        refuse(error)
        return
    names = labels.get(own, group[0].label), labels[chosen]
    quoted = literal(f"“{names[0]}”"), literal(f"“{names[1]}”")
    st.write("  \n".join(sentences.on_comparison(found, quoted)))
    chart(group_plots.comparison(found, names), "comparison")
    table = groups.comparison_table(found).assign(
        a=names[0], b=names[1], paired=is_paired, seed=seed
    )
    with button:
        download("Comparison (CSV)", f"{names[0]} against {names[1]}.csv", as_csv(table))


def ask_about_power(group: list[Subject], fits: list[Fit]) -> None:
    st.subheader("How many people do I need?", anchor=False)
    curves = {
        measure: curve
        for measure in groups.MEASURES
        if (curve := groups.power(fits, measure, DIFFERENCE.value, GROUP_SIZES)) is not None
    }
    if not curves:
        st.write(f"That takes a pilot of {groups.FEWEST_FOR_POWER} people with a ρ or a pull.")
        return
    needs = [
        f"**about {GROUP_SIZES[enough.argmax()]}** for {name}"
        if (enough := curve >= ENOUGH_POWER).any()
        else f"**over {GROUP_SIZES[-1]}** for {name}"
        for measure, curve in curves.items()
        for name in ["ρ" if measure == "rho" else "the pull"]
    ]
    words, picture = st.columns([2, 3], vertical_alignment="center", gap="large")
    with words:
        DIFFERENCE.show()
        st.write(
            f"To find that difference four times in five, each of two groups needs "
            f"{' and '.join(needs)}."
        )
        st.caption("This takes the chosen group as a pilot, so it is rough if that is small.")
    with picture:
        chart(group_plots.power(curves, describe(group)), "power")


def show_their_own_settings(group: list[Subject], seed: int) -> None:
    """For people who gave nothing but dots, as in a one-minute class."""
    st.write(
        f"With no responses or predictions, these are the settings that the dots themselves imply, "
        f"up to the first {MOST_DOTS}. Brackets are 95% intervals."
    )
    note(f"Computed from {describe(group)}.")
    rows = [
        (subject.label, f"{each.alpha:.1f}", f"{each.rho:.2f}")
        for subject, each in zip(group, _implied(group, seed), strict=True)
    ]
    columns = "Subject", "Concentration α", "Stickiness ρ"
    st.dataframe(pd.DataFrame(rows, columns=columns), hide_index=True)


def _implied(group: list[Subject], seed: int) -> list[Implied]:
    starts = [first_trials(subject, MOST_DOTS) for subject in group]
    return compute(partial(implied_by_each, starts, seed), "Weighing every setting")


def ask_about_the_dots(group: list[Subject], seed: int) -> None:
    found = Implied(np.mean([one.belief for one in _implied(group, seed)], axis=0))
    st.subheader("Could α and ρ be learned?", anchor=False)
    st.write(
        f"The dots alone, up to the first {MOST_DOTS}, point to α {found.alpha:.1f} and ρ "
        f"{found.rho:.2f}. That describes the experiment, and not the people."
    )


def _ask(question: str, answer: sentences.Answer) -> None:
    st.subheader(question, anchor=False)
    st.write(f"**{answer[0]}** {answer[1]}")
