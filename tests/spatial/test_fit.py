"""The parts of the fit against independent sums, and the whole of it on real people."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import special, stats

import contextmem as cm
from benchmarks.seeds import fit_verdicts
from contextmem.spatial.data.subject import Predictions, dots_only, first_trials
from contextmem.spatial.fitting import likelihoods, sentences
from contextmem.spatial.fitting.clicking import CLICK_SDS, add_run, no_forecasts
from contextmem.spatial.fitting.fit import fit_group
from contextmem.spatial.fitting.held_out_blocks import regress
from contextmem.spatial.fitting.plots import previous_curve
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.runs.averages import previous_dots, running_average
from tests.conftest import ROOT
from tests.samples import SAMPLE_MINDS
from tests.spatial.test_line_and_ring_files import real_file

pytestmark = pytest.mark.filterwarnings("ignore:.*(numbered through|responses of c15)")


def sample(name):
    folder = ROOT / "sample_data" / ("" if name.isdecimal() else "line_and_ring")
    return cm.load(folder / f"simulated-{name}.csv")[f"simulated-{name}"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["1", "line", "ring"])
def test_a_clicks_density_is_that_of_blurred_draws_and_a_mean_is_theirs(name):
    subject = first_trials(sample(name), 45)
    space = subject.space
    clicks = np.vstack([subject.studied[[-1, 0, 25]], np.eye(space.dims)[0] * 0.99])
    asked = Predictions(np.full(4, 45), np.full(4, 2), clicks)
    found = no_forecasts(np.array([0.7]), asked.horizon)
    for seed in range(300):
        add_run(subject.stimuli, asked, Settings(3.0, 0.7, seed=seed), 128, np.ones(1) / 300, found)
    draws = cm.run_filter(subject, 3, 0.7, 2000, method="fearnhead").predict(None, 2, 400_000)
    misses = space.distance(space.inside(draws), clicks[:, None])
    expected = np.exp(-(misses**2) / (2 * CLICK_SDS[3] ** 2)).mean(axis=1)
    assert found.drawn[0, :, 3] == pytest.approx(expected, rel=0.15)
    mean = space.projected(space.embedded(draws.clip(-3, 3)).mean(axis=0))
    assert space.distance(space.projected(found.means[0, 0]), mean) < 0.02


def test_the_likelihood_of_an_aim_sums_out_noise_growth_and_guesses(simulated):
    subject = simulated["simulated-1"]
    after, horizons, clicks = subject.predictions
    aims = subject.studied[after - 1]
    logs = []
    for growth in likelihoods.GROWTHS:
        for sd in CLICK_SDS:
            aimed = stats.norm.pdf(clicks, aims, sd * horizons[:, None] ** growth).prod(axis=1)
            logs += [np.log((1 - g) * aimed + g / np.pi).sum() for g in likelihoods.GUESSES]
    prior = np.resize(np.diff(likelihoods.GUESS_EDGES), len(logs))
    expected = special.logsumexp(logs, b=prior / prior.sum())
    assert likelihoods.of_aims(subject, aims[None]).log_likelihood == pytest.approx(
        expected, abs=0.01
    )


def test_nothing_that_is_carried_forward_crosses_an_episode_or_a_rings_seam():
    ring = dots_only("", np.array([[0.9], [-0.9], [0.2], [0.4]]), sample("ring").space)
    stimuli = replace(ring, episodes=[1, 1, 2, 2]).stimuli
    assert previous_dots(stimuli).ravel() == pytest.approx([0.9, 0.9, 0.2, 0.2])
    assert running_average(stimuli, 0.25).ravel() == pytest.approx([0.9, 0.95, 0.2, 0.25])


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
    fits = cm.fit(real).set_index("subject")
    given = fits.dropna(subset="rho")
    # The trial also gave 1 a rho, but it did not weigh a last dot that is drawn toward the centre.
    assert list(given.index) == ["3", "4", "6"]
    trials = [0.67, 0.93, 0.34]
    assert ((given["rho_low"] < trials) & (trials < given["rho_high"])).all()
    assert (fits["contexts_lead"][["2", "5"]] < -10).all()
    assert list(fits["strategy"][["1", "8"]]) == ["unclear"] * 2
    assert fits["pull"].mean() == pytest.approx(0.15, abs=0.03)
    assert fits["experiment_rho"].to_numpy() == pytest.approx(1 - 24 / 199)


@pytest.mark.slow
def test_the_groups_verdicts_on_the_real_subjects_hold_for_other_seeds(real):
    for seed in (1, 2):
        said = fit_verdicts(list(real.values()), seed)
        assert (said["lean"], said["best account"]) == ("Yes, it does.", sentences.TIED)


@pytest.mark.slow
def test_random_orientations_pull_toward_the_previous_one_and_not_toward_contexts(reference):
    group = list(real_file(reference, "orientations").values())
    fits = fit_group(group, 0)
    assert sentences.on_everyones_pull(fits)[0] == sentences.NOT_SHOWN
    curve = np.nanmean([previous_curve(*each) for each in zip(group, fits, strict=True)], axis=0)
    degrees, error = curve[np.nanargmax(curve[:, 1]), :2]
    assert 12 < degrees < 35
    assert 3 < error < 7


@pytest.mark.slow
def test_real_people_on_a_line_track_changes_and_never_expect_a_return(reference):
    subjects = real_file(reference, "positions")
    fits = cm.fit([subjects["p05"], subjects["p12"]])
    assert (fits["contexts_lead"] > 200).all()
    assert (fits["alpha_above"] >= 1).all()
    assert set(fits["strategy"]) == {"best guess"}


@pytest.mark.slow
def test_turning_a_ring_changes_no_fit():
    ring = sample("ring")
    turn = ring.space.wrapped
    predictions = ring.predictions._replace(position=turn(ring.predictions.position + 0.37))
    turned = replace(
        ring,
        name="turned",
        studied=turn(ring.studied + 0.37),
        recalled=turn(ring.recalled + 0.37),
        predictions=predictions,
    )
    fits = cm.fit([ring, turned])
    assert fits["pull"][0] == pytest.approx(fits["pull"][1], abs=1e-6)
    assert fits["rho"][0] == pytest.approx(fits["rho"][1], abs=1e-4)


@pytest.mark.slow
def test_the_sample_subjects_are_recovered(simulated):
    fits = cm.fit(simulated)
    assert list(fits["pull"]) == pytest.approx([mind.pull for mind in SAMPLE_MINDS], abs=0.35)
    rhos = [mind.rho for mind in SAMPLE_MINDS]
    assert ((fits["rho_low"] < rhos) & (rhos < fits["rho_high"])).all()
    assert not (fits["alpha_below"] < [mind.alpha for mind in SAMPLE_MINDS]).any()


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
    assert list(fits["rho"].notna()) == [True, False, False, True, False, True]
    assert list(fits["pull"].notna()[:4]) == [True, False, False, False]
    assert fits.loc["exact", "pull"] == 0
    assert cm.fit(whole).set_index("subject").equals(fits[:1])
