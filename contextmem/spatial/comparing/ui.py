"""The two views of the Compare page."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from contextmem.core.errors import InputError
from contextmem.spatial.comparing import landscape
from contextmem.spatial.comparing.landscape import GRID_ALPHAS, GRID_RHOS
from contextmem.spatial.comparing.plots import landscape_map
from contextmem.spatial.data.subject import describe, what_is_missing
from contextmem.spatial.player.scenes import affordable
from contextmem.spatial.ui import player, subjects
from contextmem.spatial.ui.dot_controls import ALPHA, DOTS, RHO, START
from contextmem.spatial.ui.presets import PRESETS
from contextmem.ui import charts
from contextmem.ui.computing import compute
from contextmem.ui.controls import Choice
from contextmem.ui.player import offer_animation
from contextmem.ui.text import note
from contextmem.ui.viewport import controls_area

MEASURE = Choice("measure", "Measure", "cosine", None, landscape.MEASURES)
NEEDS = {"cosine": "responses", "agreement": "blocks"}
SCOPE = Choice("scope", "Of", "one", None, {"one": "This subject", "all": "The whole group"})
MAX_LANDSCAPE_WORK = 20_000_000  # Trials x particles, over all subjects: about five minutes.

MATCHES = {
    "Sticky against restless": (PRESETS["Sticky"].settings, PRESETS["Restless"].settings),
    "Lumper against splitter": (PRESETS["Lumper"].settings, PRESETS["Splitter"].settings),
    "1 particle against 1,000": (START._replace(n_particles=1), START._replace(n_particles=1000)),
}
# A is the setting that every page shares; B is this view's own.
DOTS_B = DOTS.with_suffix("_b", PRESETS["Splitter"].settings)


def show_landscape(top_row: DeltaGenerator) -> None:
    with controls_area():
        subject = subjects.choose_subject(demonstrations=True)
        scope = SCOPE.show_as_buttons(label_visibility="collapsed", width="stretch")
        DOTS.show(subject.space, average=False)
        charts.choose_format()
    group = subjects.group_of(subject) if scope == "all" else [subject]
    lacking = set.intersection(*(set(member.missing) for member in group))
    measures = {key: name for key, name in MEASURE.options.items() if NEEDS.get(key) not in lacking}
    with top_row:
        measure = replace(MEASURE, default=next(iter(measures)), options=measures).show_as_buttons(
            label_visibility="collapsed"
        )
    settings = affordable(DOTS.value, max(len(member.studied) for member in group))
    if sum(len(member.studied) for member in group) * settings.n_particles > MAX_LANDSCAPE_WORK:
        raise InputError(
            "This landscape is too large for the app. Use fewer particles, or contextmem sweep."
        )

    swept = landscape.settings_for(measure, settings)
    table = compute(partial(landscape.landscape_sweep, group, swept), "Mapping the landscape")
    found = landscape.landscape(table, measure)
    if np.isfinite(found.mean).all():
        who = describe(group) if scope == "all" else subject.label
        figure = landscape_map(found, measure, who, settings.alpha, settings.rho)
        charts.chart(figure, "landscape", on_click=_load_cell)
        method = " Evidence always uses Fearnhead's filter." * (measure == "log_evidence")
        note(
            f"Each cell is the mean of {landscape.REPETITIONS} runs of {swept.n_particles:,} "
            f"particles. Choose one to load its setting and see its value.{method}"
        )
    if scope == "all":
        subjects.introduce_group(group)
    else:
        note(what_is_missing(group))


def _load_cell(column: float, row: float) -> None:
    ALPHA.set(np.take(GRID_ALPHAS, round(column), mode="clip").item())
    RHO.set(np.take(GRID_RHOS, round(row), mode="clip").item())


def show_pair(top_row: DeltaGenerator) -> None:
    with top_row, st.container(horizontal=True, width="content"):
        st.button("Copy A to B", on_click=_copy_a_to_b)
        st.menu_button("Try a pair", list(MATCHES), key="match", on_click=_load_match)
    with controls_area():
        tab_a, tab_b = st.tabs(["Setting A", "Setting B"])
        with tab_a:
            a = subjects.choose_subject(demonstrations=True)
            DOTS.show(a.space)
        with tab_b:
            b = subjects.subject_called(other) if (other := _subject_b().show()) else a
            DOTS_B.show(b.space)
    movie = player.play("pair", DOTS.scene(a), DOTS_B.scene(b))
    with controls_area():
        with st.popover("Export", key="export"):
            offer_animation(player.DRAWING, movie, player.VIEWS["pair"], "A against B")
        note(what_is_missing({a.label: a, b.label: b}.values()))
        if len(a.studied) != len(b.studied):
            st.caption("The subjects differ in length, so both stop where the shorter does.")


def _subject_b() -> Choice:
    choice = subjects.subject_choice(demonstrations=True, key="subject_b")
    return replace(choice, default="", options={"": "The same as A", **choice.options})


def _copy_a_to_b() -> None:
    DOTS_B.set(DOTS.value)
    _subject_b().set("")


def _load_match() -> None:
    for controls, settings in zip((DOTS, DOTS_B), MATCHES[st.session_state["match"]], strict=True):
        controls.set(settings)
