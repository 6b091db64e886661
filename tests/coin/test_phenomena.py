"""Each phenomenon must emerge, with no reference file."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg

from contextmem import coin
from contextmem.coin.analysis import outcomes
from contextmem.coin.analysis.effects import effect_of, effect_table
from contextmem.coin.analysis.outcomes import run_paradigm
from contextmem.coin.data.paradigms import PARADIGMS
from contextmem.coin.data.schedules import (
    CHANNEL,
    Phase,
    from_phases,
    phases_as_text,
    phases_from_text,
)
from contextmem.coin.figures import live, scenes
from contextmem.coin.figures.experiment import Experiment, Settings
from contextmem.coin.model.two_rate import two_rate
from contextmem.coin.ui.motor_controls import ParameterControls


def run(name, n_runs=20):
    paradigm = PARADIGMS[name]
    return list(outcomes.run_paradigm(paradigm.conditions, paradigm.parameters, n_runs).values())


def mean(outcome, first, last=None):
    return outcome.motor_output[:, first - 1 : last or first].mean()


def test_spontaneous_recovery_is_apparent_learning():
    (outcome,) = run("spontaneous-recovery")
    found = [mean(outcome, trial) for trial in (175, 191, 205, 340)]
    assert found == pytest.approx([0.84, -0.45, 0.25, 0.15], abs=0.06)
    proper, apparent = (np.diff(outcome.components[k][[190, 204]]) for k in ("proper", "apparent"))
    assert apparent > 0.6 > 0.1 > abs(proper)


def test_a_longer_second_phase_reverses_the_recovery():
    longer = from_phases(Phase(50, 0), Phase(125, 1), Phase(300, -1), Phase(150, CHANNEL))
    (outcome,) = outcomes.run_paradigm({"": longer}, PARADIGMS["savings"].parameters, 8).values()
    assert mean(outcome, 490, 625) < -0.1


@pytest.mark.slow
def test_evoked_recovery():
    evoked, spontaneous = run("evoked-recovery")
    assert [mean(evoked, 195), mean(evoked, 340)] == pytest.approx([0.73, 0.17], abs=0.05)
    assert mean(evoked, 195, 215) > mean(spontaneous, 195, 215) + 0.2


def test_after_a_full_washout_savings_needs_contexts():
    (outcome,) = run("savings", 8)
    assert [mean(outcome, 62, 71), mean(outcome, 362, 371)] == pytest.approx(
        [0.325, 0.724], abs=0.03
    )
    assert outcome.two_rate[361:371] == pytest.approx(outcome.two_rate[61:71], abs=0.02)


@pytest.mark.slow
def test_anterograde_interference():
    early = np.array(
        [-o.motor_output[:, -114:-104].mean(axis=1) for o in run("anterograde-interference", 60)]
    )
    assert early[:3].mean(axis=1) == pytest.approx([0.313, 0.288, 0.275], abs=0.015)
    # After long practice a few runs adapt at once, so the typical run is the sharper test.
    assert (np.diff(np.median(early, axis=1)) < -0.01).all()
    assert 0.03 < early[-1].mean() < 0.17
    assert early[-1].mean() < early[0].mean() / 2


def test_environmental_consistency():
    learning = [
        outcomes.single_trial_learning(
            o.schedule, o.motor_output, outcomes.exposure_trials(o.schedule)
        )
        for o in run("environmental-consistency", 6)
    ]
    assert np.mean(learning, axis=1) == pytest.approx([-0.17, 0.15, 0.39], abs=0.1)


@pytest.mark.slow
def test_memory_updating_is_graded_by_force_and_cue():
    (outcome,) = run("memory-updating", 12)
    before, after = (
        [
            outcomes.single_trial_learning(outcome.schedule, outcome.motor_output, at).mean()
            for at in kinds
        ]
        for kinds in outcomes.exposures_by_kind(outcome.schedule).values()
    )
    assert before == pytest.approx([0.18] * 4, abs=0.05)
    assert after == pytest.approx([0.32, 0.24, 0.13, 0.04], abs=0.035)


def test_explicit_learning_gives_way_to_implicit():
    (outcome,) = run("explicit-implicit")
    found = [
        outcome.components[part][trial - 1]
        for trial in (105, 300)
        for part in ("explicit", "implicit")
    ]
    assert found == pytest.approx([0.56, 0.09, 0.43, 0.50], abs=0.04)


@pytest.mark.slow
def test_a_memory_task_brings_the_first_memory_back():
    assert [mean(o, 597) for o in run("working-memory")] == pytest.approx([0.42, -0.53], abs=0.1)


def test_the_two_rate_model_settles_where_its_equations_say():
    gain = 0.21 / (1 - 0.59) + 0.02 / (1 - 0.992)
    assert two_rate(np.ones(2000))[-1] == pytest.approx(gain / (1 + gain))


@given(
    st.lists(
        st.builds(
            Phase,
            st.integers(1, 99),
            st.sampled_from([0, -1, 0.25, CHANNEL]),
            st.none() | st.text("x,%W é", min_size=1),
            st.booleans(),
            st.booleans(),
        ),
        min_size=1,
        max_size=5,
    )
)
def test_phases_survive_a_link(phases):
    np.testing.assert_equal(
        phases_from_text(phases_as_text(phases)).phases, from_phases(*phases).phases
    )


def test_a_rest_is_a_stretch_of_unseen_channel_trials():
    rested, straight = run("delay", 4)
    assert np.isnan(rested.motor_output[:, 190:250]).all()
    assert np.array_equal(rested.motor_output[:, 250:340], straight.motor_output[:, 250:])
    assert mean(rested, 251) > 0.1 > -0.3 > mean(straight, 191)


def test_acting_on_the_likeliest_context_jumps_where_the_blend_glides():
    result = coin.simulate(np.repeat([0, 1], 50), n_runs=1)
    best = result.predicted_probabilities[0].argmax(axis=1)
    assert result.decisive[0] == pytest.approx(result.states[0, np.arange(100), best])
    assert np.diff(result.decisive[0]).max() > 2 * np.diff(result.motor_output[0]).max()


def test_a_memorys_spread_is_the_kalman_filters():
    result = coin.simulate(np.zeros(200), parameters=coin.Parameters(gamma=1e-6), n_runs=1)
    settled = linalg.solve_discrete_are(0.9425, 1, 0.0089**2, 0.03**2 + 0.0182**2)
    assert result.state_sds[0, -1, 0] == pytest.approx(np.sqrt(settled.item()), rel=0.1)


def test_savings_is_still_compared_after_the_washout_is_shortened():
    phases = list(PARADIGMS["savings"].conditions["Savings"].phases)
    phases[4] = Phase(20, 0)
    found = outcomes.run_paradigm({"": from_phases(*phases)}, coin.Parameters(), 2)
    second, first = effect_of("savings", found, "").series
    assert second.coin == pytest.approx(found[""].motor_output[:, 270:330].mean(axis=0))
    assert second.coin[:10].mean() > first.coin[:10].mean() + 0.2


@pytest.mark.parametrize("name", PARADIGMS)
@pytest.mark.parametrize("edit", ["", "1x0", "3xR", "5x30,2xR,4xC"])
def test_the_exported_effect_is_the_one_on_screen_for_any_schedule(name, edit):
    experiment = Experiment(name, edits=(edit,))
    asked = Settings(PARADIGMS[name].parameters, 2, 0)
    found = scenes.simulation(experiment, asked)()
    drawn = live.answer({"data": experiment.data, "settings": asked.as_dict()})
    table = effect_table(scenes.effect_in(experiment, found))
    on_screen = np.concatenate([series["coin"] for series in drawn["effect"]["series"]])
    np.testing.assert_array_equal(table["coin"], on_screen)
    trials = outcomes.results_table(found)[: len(drawn["output"])]
    np.testing.assert_array_equal(trials["motor_output_sd"], drawn["outputSd"])
    for number, memory in enumerate((each for each in drawn["memories"] if each["presence"]), 1):
        np.testing.assert_array_equal(trials[f"predicted_{number}"], memory["expected"])


@pytest.mark.filterwarnings("ignore:.*cap on contexts")
def test_the_sliders_ends_keep_the_output_within_sight():
    sliders = ParameterControls(coin.Parameters(), "").sliders
    ends = {name: sliders[name].positions[-1] for name in ("sigma_a", "sigma_d", "mu_a", "gamma")}
    schedule = PARADIGMS["spontaneous-recovery"].conditions["Spontaneous"].perturbations
    assert np.abs(coin.simulate(schedule, None, coin.Parameters(**ends)).motor_output).max() < 1.5


def effect_after_editing(phenomenon, phases):
    outcomes = run_paradigm({"": phases_from_text(phases)}, coin.Parameters(), n_runs=4)
    return effect_of(phenomenon, outcomes, "")


def test_recovery_during_an_added_rest_is_shown_as_apparent_learning():
    effect = effect_after_editing("spontaneous-recovery", "50x0,125x1,15x-1,60xR,150xC")
    apparent = effect.series[0].coin
    assert np.isnan(apparent[:60]).all()
    assert apparent[60] > 0.5


def test_savings_compares_only_the_trials_of_the_force():
    effect = effect_after_editing("savings", "10x0,20x1,5x-1,10x0,12x1,40x-1")
    assert [len(each.coin) for each in effect.series] == [12, 20]
