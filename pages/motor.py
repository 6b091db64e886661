"""Motor learning: COIN, the experiments it explains, and your own."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from contextmem.coin.data.paradigms import CUED_PARAMETERS, PARADIGMS, Paradigm
from contextmem.coin.figures.experiment import MEASURED, Experiment, Settings
from contextmem.coin.figures.scenes import Scene
from contextmem.coin.model.parameters import Parameters
from contextmem.coin.model.two_rate import CLASSIC
from contextmem.coin.ui import player
from contextmem.coin.ui.fitting import ASKED, BIAS, Fitting
from contextmem.coin.ui.motor_controls import RUNS, ParameterControls
from contextmem.coin.ui.people import choose_measured
from contextmem.coin.ui.phase_table import PhaseTable
from contextmem.core.arrays import Floats
from contextmem.ui import link
from contextmem.ui.controls import SEED, Choice, Control
from contextmem.ui.viewport import controls_area

TITLES = {name: each.title for name, each in PARADIGMS.items()} | {MEASURED: "Your own experiment"}
PHENOMENON = Choice("phenomenon", "Phenomenon", "spontaneous-recovery", None, TITLES)


def show_paradigm(name: str, paradigm: Paradigm) -> None:
    # Memory updating starts far from the other paradigms, so it keeps settings of its own.
    is_cued = paradigm.parameters == CUED_PARAMETERS
    controls = ParameterControls(paradigm.parameters, "cued_" if is_cued else "coin_")
    options = {str(number): each for number, each in enumerate(paradigm.conditions, 1)}
    condition = Choice(f"{name}_condition", "Look inside", str(paradigm.opening[0]), None, options)
    tables = [
        PhaseTable(f"{name}_phases_{number}", "Schedule", "", None, schedule)
        for number, schedule in enumerate(paradigm.conditions.values(), 1)
        if schedule.phases
    ]
    with controls_area():
        shown = int(condition.show()) - 1 if len(options) > 1 else 0
    whose = " These settings are one participant's of 24, chosen because they show both effects."
    with st.container(key="story"):
        st.write(paradigm.story + whose * (is_cued and controls.value == CUED_PARAMETERS))
    picture = st.container()
    if tables:
        with st.expander("Edit the schedule"):
            tables[shown].show()
            with st.container(horizontal=True):
                add_rest = link.or_notify(tables[shown].add_rest)
                st.button("Add a rest before the last phase", on_click=add_rest)
                st.button("Restore the original", on_click=tables[shown].reset)
            st.caption("If any perturbation is over 5, all are scaled so that the largest is 1.")

    def reset() -> None:
        condition.reset()
        for table in tables:
            table.reset()

    experiment = Experiment(name, shown, tuple(table.value for table in tables))
    with picture:
        show_experiment(experiment, controls, paradigm.title, reset)


def show_measured() -> None:
    if not (measured := choose_measured()):
        return
    person = measured.shown
    fitting = Fitting(measured, SEED.value)
    controls = ParameterControls(Parameters(infer_bias=BIAS.value == "on"), "own_")
    fitting.move_sliders(controls)
    with st.container(horizontal=True, vertical_alignment="center", key="story"):
        with st.container(horizontal=True, width="content"):
            fitting.show_buttons()
        st.markdown(fitting.summary(controls.value), width="stretch")
    experiment = Experiment(
        MEASURED,
        perturbations=tuple(person.perturbations.tolist()),
        cues=tuple(person.cues) if person.cues else None,
        rates=fitting.fit.two_rate_parameters if fitting.fit else CLASSIC,
    )
    title = f"{person.name}, in {measured.group}"
    show_experiment(experiment, controls, title, lambda: ASKED.set(""), person.adaptation)
    fitting.show_results()
    fitting.work()


def show_experiment(
    experiment: Experiment,
    controls: ParameterControls,
    title: str,
    reset: Callable[[], None],
    reaches: Floats | None = None,
) -> None:
    def reset_all() -> None:
        reset()
        controls.set(controls.start)
        others: list[Control[Any]] = [
            RUNS,
            SEED,
            BIAS,
            *player.view_of(experiment.phenomenon).values(),
        ]
        for control in others:
            control.reset()

    with controls_area():
        controls.show_main()
        if (more := st.expander("More", key="more", on_change="rerun")).open:
            with more:
                RUNS.show()
                SEED.show()
                if experiment.phenomenon == MEASURED:
                    BIAS.show_as_buttons()
                controls.show_folded()
        asked = Settings(controls.value, RUNS.value, SEED.value)
        with st.container(horizontal=True, gap="xsmall"):
            st.button("Reset", on_click=reset_all)
            exports = st.popover("Export", key="export", on_change="rerun")
    scene = Scene(experiment, asked, title, controls.keys, reaches)
    player.play(scene)
    if exports.open:
        with exports:
            player.offer_exports(scene)


with controls_area():
    phenomenon = PHENOMENON.show()
if phenomenon == MEASURED:
    show_measured()
else:
    show_paradigm(phenomenon, PARADIGMS[phenomenon])
