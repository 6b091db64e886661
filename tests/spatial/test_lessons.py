"""What the Learn page says must be true of its figures."""

import numpy as np
import pytest
from scipy import stats

import contextmem as cm
from contextmem import coin
from contextmem.coin.analysis import outcomes
from contextmem.spatial.comparing.landscape import GRID_ALPHAS, GRID_RHOS
from contextmem.spatial.learning import lessons
from contextmem.spatial.learning.ui.tour import PARTICLES, STEPS, TRIAL
from contextmem.spatial.model.filtering import Stimuli
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.model.transitions import Grill
from contextmem.spatial.player.frames import read_frames
from contextmem.spatial.player.scenes import staying
from contextmem.spatial.simulation.worlds import sample_labels
from contextmem.spatial.ui.dot_controls import LEARN, SIGMA_X
from contextmem.spatial.ui.presets import PRESETS

START = Settings._make(control.default for control in LEARN)


@pytest.mark.slow
def test_more_memory_noise_makes_a_longer_arrow_that_never_overshoots():
    shares = [0, *(lessons.lean(sigma_x).share for sigma_x in SIGMA_X.positions[::10]), 1]
    assert (np.diff(shares) > 0).all()


@pytest.mark.parametrize("grill", [Grill(1, 0.8), Grill(10, 0), Grill(0.1, 0.5)])
def test_expected_runs_and_contexts_match_samples(grill):
    rng = np.random.default_rng(0)
    labels = np.array([sample_labels(grill, 30, rng) for _ in range(1500)])
    for sample, expected in (
        (labels.max(axis=1) + 1, lessons.expected_contexts(grill, 30)),
        (np.count_nonzero(np.diff(labels), axis=1) + 1, lessons.expected_runs(grill, 30)),
    ):
        assert sample.mean() == pytest.approx(expected, abs=3.5 * stats.sem(sample))


def test_alpha_adds_colours_and_rho_stretches_runs():
    contexts, runs = (
        np.array([[expect(Grill(alpha, rho), 100) for alpha in GRID_ALPHAS] for rho in GRID_RHOS])
        for expect in (lessons.expected_contexts, lessons.expected_runs)
    )
    assert (np.diff(contexts, axis=1) > 0).all()
    assert (np.diff(contexts, axis=0) < 0).all()
    assert (np.diff(runs, axis=0) < 0).all()


def test_new_wins_trial_13_even_when_very_sticky():
    frames = read_frames(Stimuli(lessons.LESSON_DOTS), START._replace(rho=0.99), np.array([13]))
    stay, back, new = frames.why[0, -1]
    assert new > stay + back


def test_the_tour_opens_on_rival_stories_being_resampled():
    run = lessons.lesson_run(START._replace(n_particles=PARTICLES.default, n_runs=1))
    opening = lessons.stories_at(run, TRIAL.default)
    assert opening.lost > 0
    assert len(opening.distinct()) > 2
    for trial in TRIAL.positions:
        stories = lessons.stories_at(run, trial)
        assert stories.lost == 0 or stories.unevenness > 0.5
        averaged = sum(w * np.equal.outer(labels, labels) for labels, w in stories.distinct())
        assert averaged == pytest.approx(run.similarity(trial))


def test_one_particle_is_certain_and_never_changes_its_past():
    run = lessons.lesson_run(START._replace(n_particles=1, n_runs=1))
    assert set(run.similarity().flat) == {0, 1}
    assert np.array_equal(run.similarity()[:12, :12], run.similarity(12))


def test_the_clouds_spread_unless_nothing_sticks():
    run = lessons.lesson_run(START)
    spreads = [
        np.hypot(*(run.predict(None, n, 5000) - run.dots[-1]).T).clip(0, 2).mean()
        for n in (1, 5, 10)
    ]
    assert spreads == sorted(spreads)
    assert not staying(0).any()


def test_both_models_find_two_contexts_and_return_to_the_first():
    history = np.repeat([1.0, -1.0, 1.0], 25)
    dots = lessons.follow_history(history, START)
    forces = outcomes.follow_history(history, coin.Parameters())
    for _, contexts in (dots, forces):
        assert list(contexts[[10, 35, 60]]) == [0, 1, 0]
    assert dots[0][27] < -0.6 < forces[0][27]  # Only the dot model trusts a new context at once.


def test_presets_do_what_their_names_say(simulated):
    runs = {
        name: cm.Run(simulated["simulated-1"].studied, preset.settings)
        for name, preset in PRESETS.items()
    }
    assert runs["Splitter"].n_contexts() > 2 * runs["Lumper"].n_contexts()
    assert (
        runs["Restless"].change_probability().sum()
        > 1.3 * runs["Sticky"].change_probability().sum()
    )
    assert {preset.lesson for preset in PRESETS.values()} <= set(STEPS)
