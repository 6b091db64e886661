"""Showing COIN in the player."""

from functools import partial

import streamlit as st

from contextmem.coin.analysis.effects import effect_table
from contextmem.coin.analysis.outcomes import results_table
from contextmem.coin.data.paradigms import PARADIGMS
from contextmem.coin.figures import scenes
from contextmem.coin.figures.scenes import Scene
from contextmem.core.shared_results import shared_results
from contextmem.tables.writing import as_csv
from contextmem.ui.computing import compute
from contextmem.ui.downloads import download
from contextmem.ui.player import END, View, offer_animation, playhead, show_player, view_choice

DRAWING = "motor"
OVERLAY = view_choice("overlay", "none", "decisive", "two-rate")


def view_of(phenomenon: str) -> View:
    """Each phenomenon has a playhead of its own, which opens where there is most to see."""
    start = str(PARADIGMS[phenomenon].opening[1]) if phenomenon in PARADIGMS else END
    return {"at": playhead(f"{phenomenon}_at", start), "overlay": OVERLAY}


def play(scene: Scene) -> None:
    experiment, asked, *_ = scene
    movie = compute(partial(scenes.movie, scene), "Simulating", cheap=True)
    show_player(DRAWING, f"motor_{experiment.phenomenon}", movie, view_of(experiment.phenomenon))
    outcomes = compute(scenes.simulation(experiment, asked), "Simulating", cheap=True)
    if any(outcome.warning for outcome in outcomes.values()):
        st.warning("Some runs used up their contexts. Raise “Most contexts” under More.")


def offer_exports(scene: Scene) -> None:
    experiment, asked, *_ = scene
    outcomes = partial(shared_results.get, scenes.simulation(experiment, asked))
    name = experiment.phenomenon if scene.reaches is None else scene.title
    about = {"experiment": scene.title, **asked.as_dict()}

    def trials() -> str:
        measured = {} if scene.reaches is None else {"measured": scene.reaches}
        return as_csv(results_table(outcomes()).assign(**measured, **about))

    def effect() -> str:
        return as_csv(effect_table(scenes.effect_in(experiment, outcomes())).assign(**about))

    download("Every trial (CSV)", f"{name}.csv", trials)
    download("The right-hand panel (CSV)", f"{name}-effect.csv", effect)
    movie = compute(partial(scenes.movie, scene), cheap=True)
    offer_animation(DRAWING, movie, view_of(experiment.phenomenon), scene.title, name)
    st.caption("For a PNG or a video, use the buttons beside the learning curve.")
