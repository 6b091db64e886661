"""Contexts of another size, on a line and on a ring, and in episodes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, stats

import contextmem as cm
from contextmem.spatial.data.subject import dots_only
from contextmem.spatial.model.readouts import mixture_density
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.model.spaces import DISC, Line, Ring
from contextmem.spatial.player.frames import read_frames
from tests.spatial.enumeration import Along, Exact, InTheDisc
from tests.spatial.test_filter import DOTS, METHODS
from tests.spatial.test_frames import dragged, sent

VALUES = np.array([[0.1], [0.25], [0.5], [0.17], [0.42], [-0.1]])
ACROSS_THE_SEAM = Ring().wrapped(VALUES + 0.7)
CASES = {
    "large contexts": (DOTS, DISC, InTheDisc(0.15)),
    "line": (VALUES, Line(), Along(False)),
    "small contexts on a line": (VALUES, Line(), Along(False, 0.02)),
    "ring": (ACROSS_THE_SEAM, Ring(), Along(True)),
    "large contexts on a ring": (ACROSS_THE_SEAM, Ring(), Along(True, 0.4)),
}


@METHODS
@pytest.mark.parametrize("grill", [(1, 0.5), (0.05, 0.9)])
@pytest.mark.parametrize("case", CASES)
def test_matches_enumeration(case, grill, method):
    dots, space, contexts = CASES[case]
    exact = Exact(dots, *grill, contexts)
    subject = dots_only("", dots, space)
    run = cm.run_filter(subject, *grill, 100_000, method=method, context_size=contexts.size)
    assert run.histories[0].log_evidence[-1] == pytest.approx(exact.log_evidence, abs=0.015)
    for trial in range(1, 7):
        assert run.similarity(trial) == pytest.approx(exact.similarity(trial), abs=0.01)
        assert space.distance(run.recall(0.2)[trial - 1], exact.recall(trial, 0.2)) < 0.002
    forecast = exact.forecast(5, 3).items()
    for dot in dots:
        expected = sum(w * contexts.density(dots[list(m)], dot) for m, w in forecast)
        assert mixture_density(*run.forecast(5, 3), dot) == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("case", ["line", "ring"])
def test_predictions_are_draws_from_the_forecast(case):
    dots, space, contexts = CASES[case]
    exact = Exact(dots, 1, 0.5, contexts)
    rng = np.random.default_rng(0)
    expected = [
        exact.predictive(members).rvs(int(20_000 * weight), random_state=rng)
        for members, weight in exact.forecast(6, 2).items()
    ]
    found = cm.run_filter(dots_only("", dots, space), 1, 0.5, 20_000).predict(6, 2, 20_000)
    assert found.shape == (20_000, 1)
    assert stats.ks_2samp(found[:, 0], space.wrapped(np.concatenate(expected))).statistic < 0.02


@METHODS
@pytest.mark.parametrize("case", ["large contexts", "line", "ring"])
def test_episodes_are_independent_experiments(case, method):
    dots, space, contexts = CASES[case]
    parts = [Exact(each, 1, 0.5, contexts) for each in (dots[:4], dots[1:])]
    both = dots_only("", np.vstack([dots[:4], dots[1:]]), space)
    both = replace(both, episodes=[7] * 4 + [3] * 5)
    settings = Settings(1, 0.5, n_particles=100_000, method=method, context_size=contexts.size)
    run = cm.Run(both, settings)
    first, second = (each.similarity(len(each.dots)) for each in parts)
    assert run.similarity() == pytest.approx(linalg.block_diag(first, second), abs=0.012)
    evidence = sum(each.log_evidence for each in parts)
    assert run.histories[0].log_evidence[-1] == pytest.approx(evidence, abs=0.02)
    counts = [each.expect(len(each.dots), max) + 1 for each in parts]
    assert run.n_contexts() == pytest.approx(sum(counts), abs=0.03)
    assert run.labels()[4:].min() == run.labels()[:4].max() + 1
    forecast = parts[1].forecast(2, 5).items()
    expected = sum(w * contexts.density(dots[1:][list(m)], dots[0]) for m, w in forecast)
    assert mixture_density(*run.forecast(6, 5), dots[0]) == pytest.approx(expected, rel=0.03)
    why = read_frames(both.stimuli, settings._replace(n_particles=50), np.array([5])).why
    assert why[0, -1].tolist() == [0, 0, 1]


@given(
    degrees=st.lists(st.integers(0, 179), min_size=2, max_size=30),
    turn=st.integers(-400, 400),
    period=st.sampled_from([1, 2 * np.pi, 360]),
    method=st.sampled_from(["chen-liu", "fearnhead"]),
)
def test_turning_a_ring_or_changing_its_units_changes_nothing(degrees, turn, period, method):
    values = np.array(degrees)
    (before,) = cm.load(pd.DataFrame({"value": values}), period=180).values()
    turned = pd.DataFrame({"value": (values + turn) % 180 * period / 180})
    (after,) = cm.load(turned, period=period).values()
    one, other = (cm.run_filter(each, 1, 0.5, 500, method=method) for each in (before, after))
    assert one.similarity() == pytest.approx(other.similarity(), abs=1e-9)
    shifts = [run.stimuli.space.offset(run.dots, run.recall()) for run in (one, other)]
    assert shifts[0] == pytest.approx(shifts[1], abs=1e-9)


def test_the_usual_context_size_is_the_default_and_the_settings_are_kept(simulated):
    subject = simulated["simulated-1"]
    run = cm.run_filter(subject, seed=7)
    assert (run.settings.seed, run.settings.context_size) == (7, 0.04338)
    assert np.array_equal(
        run.recall(), cm.run_filter(subject, seed=7, context_size=0.04338).recall()
    )
    with pytest.raises(cm.InputError, match="context_size"):
        cm.run_filter(subject, context_size=0)
    with pytest.raises(cm.InputError, match="limits= or period="):
        cm.run_filter(VALUES)


def test_large_contexts_lump_a_real_subject_as_in_an_independent_trial(real):
    runs = [cm.run_filter(real["4"], n_runs=32, context_size=s) for s in (0.01, 0.04, 0.15, 0.3)]
    assert [run.n_contexts() for run in runs] == pytest.approx([7, 11, 7, 5], abs=1.3)


@pytest.mark.parametrize("case", ["line", "ring"])
def test_the_player_is_sent_the_forecasts_density_and_each_dots_band(case):
    dots, space, contexts = CASES[case]
    settings = Settings(1, 0.5, n_particles=2000, n_runs=4)
    subject = replace(dots_only("", dots, space), recalled=space.wrapped(dots + 0.1))
    scene = sent(subject, settings)[1]
    assert scene["person"] == pytest.approx(dots.ravel() + 0.1, abs=1e-6)  # No arrow wraps.
    run = cm.Run(subject, settings)
    here, usual = scene["densities"].reshape(6, 2, -1)[-1] / 1000
    middles = scene["axis"]["reach"] * (2 * np.arange(100) - 99) / 100
    expected = [mixture_density(*run.forecast(6, 1), np.array([at])) for at in middles]
    assert np.abs((here + usual) / 2 - expected).sum() / sum(expected) < 0.08

    labels, centres, _ = scene["bands"].reshape(6, 6, 3)[-1].T
    assert list(labels) == list(run.labels())
    for label, centre in zip(labels, centres, strict=True):
        mean = contexts.unrolled(dots[labels == label]).mean()
        assert space.wrapped(centre / 1000 - mean) == pytest.approx(0, abs=0.002)
    assert list(dragged(scene, 5)["bands"]) == list(scene["bands"][-18:])
