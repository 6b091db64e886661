from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import contextmem as cm
from benchmarks.recovery import recovery
from contextmem.spatial.data.design import full_session
from contextmem.spatial.data.subject import dots_only, first_trials
from contextmem.spatial.fitting import stickiness
from contextmem.spatial.fitting.clicking import CLICK_SDS, click_densities
from contextmem.spatial.fitting.held_out_blocks import regress
from contextmem.spatial.model.transitions import Grill
from contextmem.spatial.simulation.samples import SAMPLE_MINDS, Mind, simulate_subject


@pytest.mark.slow
def test_a_clicks_density_is_that_of_blurred_forecasts_moved_to_the_rim(simulated):
    dots = simulated["simulated-1"].studied[:45]
    clicks = np.array([dots[-1], dots[0], (0.99, 0), (-0.4, 0.4)])
    after = np.full(len(clicks), len(dots))
    here, usual = np.mean(
        [click_densities(dots, Grill(3.0, 0.7), after, clicks, seed)[0] for seed in range(300)],
        axis=0,
    )[:, :, 2].T
    aims = cm.run_filter(dots, 3, 0.7, 2000, method="fearnhead").predict(None, 2, 400_000)
    aims /= np.maximum(np.linalg.norm(aims, axis=1, keepdims=True), 1)
    expected = [stats.multivariate_normal(c, CLICK_SDS[2] ** 2).pdf(aims).mean() for c in clicks]
    assert 0.49 * here + 0.51 * usual == pytest.approx(expected, rel=0.15)


def test_the_likelihood_is_the_blend_of_here_usual_and_guesses():
    rng = np.random.default_rng(0)
    densities = rng.exponential(3, (300, 2, len(CLICK_SDS)))
    horizons = rng.choice([1, 5, 10], 300)
    found = stickiness.log_likelihood(np.array([densities] * 4), horizons)
    stays = stickiness.RHOS[60] ** horizons
    aimed = stays * densities[:, 0, 3] + (1 - stays) * densities[:, 1, 3]
    guess = stickiness.GUESSES[5]
    assert found[60, 3, 5] == pytest.approx(np.log((1 - guess) * aimed + guess / np.pi).sum())


def test_a_held_out_block_has_no_say_in_its_own_prediction():
    rng = np.random.default_rng(0)
    terms = rng.normal(size=(30, 2, 3))
    errors = rng.normal(size=(30, 2))
    folds = np.arange(30) // 6
    others = folds != 2
    expected = np.linalg.lstsq(terms[others].reshape(-1, 3), errors[others].ravel())[0]
    found = regress(terms, errors, folds, np.ones(30, bool))
    assert found.held_out[~others] == pytest.approx(terms[~others] @ expected)


@pytest.mark.slow
def test_the_real_subjects_give_the_values_of_an_independent_trial(real):
    fits = cm.fit(real)
    assert list(fits["rho"]) == pytest.approx(
        [0.18, 0.98, 0.73, 0.94, 0.98, 0.40, 0.98, 0.97], abs=0.06
    )
    assert (fits["guess_share"][[0, 7]] > 0.45).all()
    assert (fits["guess_share"][[3, 4, 6]] < 0.05).all()
    assert fits["pull"].mean() == pytest.approx(0.23, abs=0.02)
    assert fits["cosine"].mean() >= 0.28
    assert fits["variance_explained"].mean() == pytest.approx(0.09, abs=0.01)
    assert fits["experiment_rho"].to_numpy() == pytest.approx(1 - 24 / 199)


@pytest.mark.slow
def test_simulated_people_are_recovered():
    found = recovery(full_session, 100, seed=5)
    assert found["r"] >= 0.92
    assert 0.9 <= found["coverage"] <= 0.98
    assert found["false pulls"] <= 0.05


@pytest.mark.slow
def test_a_pull_is_found_at_its_true_size(simulated):
    fits = cm.fit(simulated)
    assert list(fits["pull"]) == pytest.approx([mind.pull for mind in SAMPLE_MINDS], abs=0.35)
    group = [simulate_subject(number, Mind(pull=0.6, bias=0.04), number) for number in range(12)]
    assert cm.fit(group)["pull"].mean() == pytest.approx(0.6, abs=0.07)


@pytest.mark.slow
def test_what_the_data_cannot_give_is_nan_and_a_fit_depends_on_nobody_else(simulated):
    whole = simulated["simulated-1"]
    group = [
        whole,
        dots_only("bare", whole.studied),
        replace(first_trials(whole, 1), name="one"),
        replace(whole, name="silent", recalled=whole.recalled * np.nan),
        replace(whole, name="still", studied=whole.studied * 0, blocks=whole.blocks * 0),
        replace(whole, name="exact", recalled=whole.studied),
    ]
    fits = cm.fit(group).set_index("subject")
    assert list(fits["rho"].notna()) == [True, False, False, True, True, True]
    assert list(fits["pull"].notna()[:4]) == [True, False, False, False]
    assert fits.loc["exact", "pull"] == 0
    assert cm.fit(whole).set_index("subject").equals(fits[:1])
