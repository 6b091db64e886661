"""Showing COIN in the player: roughly at once, and then with every run."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from contextmem.coin.analysis.effects import effect_table
from contextmem.coin.analysis.outcomes import results_table
from contextmem.coin.data.paradigms import PARADIGMS
from contextmem.coin.figures import scenes
from contextmem.coin.figures.scenes import Staging
from contextmem.coin.figures.tickets import Asked, Experiment
from contextmem.core.shared_results import shared_results
from contextmem.tables.writing import as_csv
from contextmem.ui import link
from contextmem.ui.computing import compute
from contextmem.ui.downloads import download
from contextmem.ui.player import END, View, offer_animation, playhead, show_player, view_choice

DRAWING = "motor"
QUICK_WORK = 10_000  # Trials x runs, below which a rough picture would save no time.
OVERLAY = view_choice("overlay", "none", "decisive", "two-rate")


def view_of(phenomenon: str) -> View:
    """Each phenomenon has a playhead of its own, which opens where there is most to see."""
    start = str(PARADIGMS[phenomenon].opening[1]) if phenomenon in PARADIGMS else END
    return {"at": playhead(f"{phenomenon}_at", start), "overlay": OVERLAY}


def play(experiment: Experiment, asked: Asked, staging: Staging) -> Callable[[], None]:
    """Returns what finishes the picture. Call that last, since it may rerun the page."""
    simulation = scenes.simulation(experiment, asked)
    fine = partial(scenes.show, experiment, asked, asked, staging)
    # A result that is too large to be kept would otherwise be refined for ever.
    wanted = experiment.ticket, asked
    is_ready = (
        scenes.total_trials(experiment) * asked.n_runs <= QUICK_WORK
        or st.session_state.get("motor_refined") == wanted
        or shared_results.has(fine)
        or shared_results.has(simulation)
    )
    rough = partial(scenes.show, experiment, asked, scenes.rough(experiment, asked), staging)
    show = compute(fine if is_ready else rough, "Simulating", cheap=True)
    show_player(DRAWING, f"motor_{experiment.phenomenon}", show, view_of(experiment.phenomenon))

    def finish() -> None:
        link.publish()
        if not is_ready:
            compute(fine, "Filling in the runs", cheap=True)
            st.session_state["motor_refined"] = wanted
            st.rerun()
        if any(outcome.warning for outcome in compute(simulation, cheap=True).values()):
            st.warning("Some runs used up their contexts. Raise “Most contexts” under More.")

    return finish


def offer_exports(experiment: Experiment, asked: Asked, staging: Staging) -> None:
    outcomes = partial(shared_results.get, scenes.simulation(experiment, asked))
    name = experiment.phenomenon

    def trials() -> pd.DataFrame:
        table = results_table(outcomes())
        return table if staging.reaches is None else table.assign(measured=staging.reaches)

    def effect() -> pd.DataFrame:
        return effect_table(scenes.effect_in(experiment, outcomes()))

    download("Every trial (CSV)", f"{name}.csv", lambda: as_csv(trials()))
    download("The right-hand panel (CSV)", f"{name}-effect.csv", lambda: as_csv(effect()))
    show = compute(partial(scenes.show, experiment, asked, asked, staging), cheap=True)
    offer_animation(DRAWING, show, view_of(name), staging.title, name)
    st.caption("For a PNG or a video, use the buttons beside the learning curve.")
