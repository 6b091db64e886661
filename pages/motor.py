"""Motor learning: COIN, and the experiments it explains."""

from functools import partial

import pandas as pd
import streamlit as st

from contextmem.coin.analysis.outcomes import results_table, rms_errors, run_paradigm
from contextmem.coin.data.paradigms import CUED_PARAMETERS, PARADIGMS, Paradigm
from contextmem.coin.data.schedules import Schedule, in_unit_sizes
from contextmem.coin.figures import motor_plots
from contextmem.coin.ui.motor_controls import RUNS, ParameterControls, PhaseTable
from contextmem.coin.ui.people import choose_measured
from contextmem.tables.writing import as_csv
from contextmem.ui import charts
from contextmem.ui.computing import compute
from contextmem.ui.controls import SEED, Choice
from contextmem.ui.downloads import download
from contextmem.ui.viewport import controls_area

MEASURED = Paradigm("Your own experiment", "Compare your participants' adaptation with COIN's.", {})
CHOICES = PARADIGMS | {"measured": MEASURED}
TITLES = {name: paradigm.title for name, paradigm in CHOICES.items()}
PHENOMENON = Choice("phenomenon", "Phenomenon", "spontaneous-recovery", None, TITLES)
OVERLAY = Choice(
    "overlay",
    "Overlay",
    "none",
    None,
    {"none": "COIN alone", "two-rate": "With the two-rate model"},
)

with controls_area():
    name = PHENOMENON.show()
    paradigm = CHOICES[name]
    controls = ParameterControls(CHOICES[name].parameters)
    controls.show_main()
    with st.expander("More"):
        controls.show_folded()
        n_runs = int(RUNS.show())
        seed = SEED.show()
        charts.choose_format()

with st.container(horizontal=True, vertical_alignment="center"):
    st.title(paradigm.title, anchor=False)
    two_rate = OVERLAY.show_as_buttons(label_visibility="collapsed") == "two-rate"
st.write(paradigm.story)
if paradigm.parameters == CUED_PARAMETERS:
    st.caption(
        "These settings are one participant's of 24, chosen because they show both effects. "
        "People differ."
    )
effect = st.container()

conditions = dict(paradigm.conditions)
measured = None
phases = None
if paradigm is MEASURED and (measured := choose_measured()):
    conditions = {"Measured": Schedule(measured.shown.perturbations, measured.shown.cues)}
shown = next(iter(conditions), "")
if len(conditions) > 1:
    options = {str(number): condition for number, condition in enumerate(conditions, 1)}
    shown = options[
        Choice(f"{name}_condition", "Look inside", "1", None, options).show_as_buttons()
    ]
if conditions and conditions[shown].phases:
    key = f"{name}_phases_{list(conditions).index(shown) + 1}"
    phases = PhaseTable(key, "Schedule", "", None, conditions[shown])
    with st.expander("Edit the schedule"):
        phases.show()
        st.button("Restore the original", on_click=phases.reset, disabled=not phases.value)
    if phases.edited:
        conditions = {"Your schedule": phases.edited, "The original": conditions[shown]}
        shown = "Your schedule"

if conditions:
    conditions = {name: in_unit_sizes(schedule) for name, schedule in conditions.items()}
    outcomes = compute(
        partial(run_paradigm, conditions, controls.value, n_runs, seed=seed), "Simulating"
    )
    with effect:
        if measured:
            figure = motor_plots.people_over_model(
                outcomes[shown], pd.DataFrame(measured.shown.adaptation), two_rate
            )
        elif phases and phases.edited:
            figure = motor_plots.whole_schedules(outcomes, two_rate)
        else:
            figure = motor_plots.EFFECTS[name](outcomes, two_rate)
        charts.chart(figure, "effect")
        if measured:
            coin, classic = rms_errors(pd.DataFrame(measured.shown.adaptation), outcomes[shown])
            st.caption(
                f"RMS error from the people's mean, where 1 is full adaptation: **{coin:.3f}** for "
                f"COIN and **{classic:.3f}** for the two-rate model. "
                "Neither is fitted to this data."
            )
        for warning in {outcome.warning for outcome in outcomes.values()} - {""}:
            st.warning(f"{warning} Raise “Most contexts” under More.")
    charts.chart(motor_plots.inside(outcomes[shown]), "inside")
    with controls_area(), st.container(horizontal=True):
        st.button("Reset", on_click=controls.reset)
        download("Results (CSV)", f"{name}.csv", lambda: as_csv(results_table(outcomes)))
