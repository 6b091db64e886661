"""Several runs, and what the picture makes of them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import contextmem as cm
from contextmem.spatial.data.demonstrations import DEMONSTRATIONS
from contextmem.spatial.model.consensus import consensus
from contextmem.spatial.model.filtering import Stimuli
from contextmem.spatial.model.readouts import mixture_density
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.player.frames import read_frames
from tests.spatial.enumeration import Exact, members, moves
from tests.spatial.test_filter import DOTS, METHODS


@METHODS
def test_several_runs_are_the_mean_of_their_seeds_by_hand(simulated, method):
    dots = simulated["simulated-2"].studied[:60]
    seeds = [5, *(np.random.SeedSequence(5, spawn_key=(run,)) for run in range(1, 4))]
    alone = [cm.run_filter(dots, 1, 0.5, 20, seed, method) for seed in seeds]
    together = cm.run_filter(dots, 1, 0.5, 20, 5, method, n_runs=4)
    for read in (
        lambda run: run.similarity(41),
        lambda run: run.recall(0.2),
        lambda run: run.n_contexts(41),
        lambda run: run.change_probability(),
        lambda run: mixture_density(*run.forecast(41, 5), dots[3]),
    ):
        assert read(together) == pytest.approx(np.mean([read(run) for run in alone], axis=0))


@METHODS
def test_many_runs_match_enumeration(method):
    exact = Exact(DOTS, 1, 0.5)
    run = cm.run_filter(DOTS, 1, 0.5, 5000, method=method, n_runs=32)
    assert run.similarity() == pytest.approx(exact.similarity(6), abs=0.008)
    assert run.recall()[-1] == pytest.approx(exact.recall(6, 0.1), abs=0.001)
    assert run.log_evidence == pytest.approx(exact.log_evidence, abs=0.01)
    mixture = [(w, exact.predictive(m)) for m, w in exact.forecast(6, 5).items()]
    expected = sum(w * t.rvs(20_000, random_state=0).clip(-1, 1).mean(axis=0) for w, t in mixture)
    assert run.predict(6, 5, 50_000).clip(-1, 1).mean(axis=0) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("n_runs", [0, 2.0, 10**6])
def test_a_bad_number_of_runs_is_named(n_runs):
    with pytest.raises(cm.InputError, match="n_runs"):
        cm.run_filter(DOTS, n_runs=n_runs)


@given(st.lists(st.integers(0, 4), min_size=1, max_size=20), st.randoms())
def test_the_consensus_is_the_story_that_most_runs_tell(labels, random):
    def in_order(labels):
        return [list(dict.fromkeys(labels)).index(label) for label in labels]

    story = in_order(labels)
    dissent = in_order([random.randrange(3) for _ in story])
    assert list(consensus(np.int16([story]), len(story))) == story
    assert list(consensus(np.int16([dissent, story, story]), len(story))) == story


@pytest.mark.parametrize(("alpha", "rho"), [(1, 0.5), (0.01, 0.9), (10, 0)])
def test_why_this_dot_matches_enumeration(alpha, rho):
    exact = Exact(DOTS, alpha, rho)
    why = read_frames(
        Stimuli(DOTS), Settings(alpha, rho, n_particles=20_000, n_runs=4), np.arange(1, 7)
    ).why
    assert why[0, -1].tolist() == [0, 0, 1]
    for trial in range(2, 7):
        prior, joint = np.zeros((2, 3))
        for (labels, draws), weight in exact.after[trial - 1].items():
            for p, label, _ in moves(labels[-1], draws, alpha, rho):
                choice = 0 if label == labels[-1] else 1 if label < len(draws) else 2
                prior[choice] += weight * p
                joint[choice] += (
                    weight * p * exact.predictive(members(labels, label)).pdf(DOTS[trial - 1])
                )
        assert why[trial - 1, 0] == pytest.approx(prior, abs=0.005)
        assert why[trial - 1, 2] == pytest.approx(joint / joint.sum(), abs=0.005)
        assert np.nan_to_num(why[trial - 1, 0] * why[trial - 1, 1]) == pytest.approx(
            why[trial - 1, 2]
        )


def picture(dots, **settings):
    return cm.run_filter(dots, n_runs=32, **settings).similarity()


def test_on_the_real_subjects_alpha_outweighs_the_seed(real):
    changes = [
        [
            np.abs(picture(s.studied, **change) - start).sum() / start.sum()
            for change in ({"alpha": 0.1}, {"seed": 1})
        ]
        for s in real.values()
        for start in [picture(s.studied)]
    ]
    by_alpha, by_seed = np.mean(changes, axis=0)
    assert by_alpha > 2.5 * by_seed


RANGES = {"alpha": [0.001, 0.01, 0.1, 1, 10, 100], "rho": [0, 0.5, 0.8, 0.9, 0.97, 0.99]}


@pytest.mark.parametrize("seed", [0, 10, 20])
@pytest.mark.parametrize("name", DEMONSTRATIONS)
def test_a_demonstrations_parameter_moves_the_picture_steadily(name, seed):
    *_, parameter, _, dots = DEMONSTRATIONS[name]
    assert 30 <= len(dots) <= 40
    pictures, again = (
        np.array([picture(dots, seed=each, **{parameter: value}) for value in RANGES[parameter]])
        for each in (seed, seed + 1)
    )
    from_the_start = np.abs(pictures - pictures[0]).mean(axis=(1, 2))
    assert (np.diff(from_the_start) > 0.04 * from_the_start[-1]).all()
    assert from_the_start[-1] > 10 * np.abs(pictures - again).mean()


@pytest.mark.parametrize("seed", [0, 10])
@pytest.mark.parametrize("name", DEMONSTRATIONS)
def test_a_demonstration_opens_where_its_parameter_decides_the_dot(name, seed):
    *_, parameter, trial, dots = DEMONSTRATIONS[name]
    start = Settings(seed=seed, n_runs=32)
    low, *_, high = (
        read_frames(
            Stimuli(dots), start._replace(**{parameter: float(value)}), np.array([trial])
        ).why[0, -1]
        for value in RANGES[parameter]
    )
    assert low.argmax() != high.argmax()
    assert np.abs(high - low).max() > 0.7
