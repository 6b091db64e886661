"""What the player is sent, by either route."""

from dataclasses import replace

import numpy as np
import pytest

import contextmem as cm
from contextmem.plotting.packing import pack
from contextmem.spatial.data.subject import Predictions, dots_only
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.player import frames, live, scenes
from tests.spatial.enumeration import Exact, moves, posterior
from tests.spatial.test_filter import DOTS
from tests.unpacking import matrix, unpack

START = Settings(n_runs=32)


def sent(subject, settings=START):
    show = unpack(scenes.movie("single", scenes.Scene(subject, settings)))
    return show, show["scenes"][0]


def dragged(scene, frame, question=None, **changes):
    about = {"data": scene["data"], "settings": scene["asked"] | changes, "frame": frame}
    return unpack(pack(**live.answer(about | (question or {}))))


@pytest.mark.parametrize(("length", "n_runs"), [(200, 1), (200, 32), (700, 5)])
def test_each_frame_is_what_the_library_believed_then(simulated, length, n_runs):
    dots = np.resize(simulated["simulated-3"].studied, (length, 2))
    settings = Settings(1, 0.5, 0.2, n_runs=n_runs)
    run = cm.Run(dots, settings)
    show, scene = sent(dots_only("", dots), settings)
    rows = np.array(show["rows"])
    assert (len(rows) <= 250, rows[-1]) == (True, length)
    assert scene["model"] == pytest.approx(run.recall(0.2).ravel(), abs=1e-5)
    assert scene["change"] == pytest.approx(run.change_probability(), abs=1e-6)
    assert scene["contexts"][-1] == pytest.approx(run.n_contexts())
    for frame in (1, 57, len(rows) - 1):
        shown = rows[: frame + 1] - 1
        expected = run.similarity(rows[frame])[np.ix_(shown, shown)]
        assert matrix(scene, frame) == pytest.approx(expected, abs=0.0051)
        labels = run.labels(rows[frame])
        colours = scene["colours"].reshape(-1, length)[frame, : rows[frame]]
        assert len(set(zip(labels, colours, strict=True))) == labels.max() + 1


def test_a_resting_drag_shows_what_the_release_will(simulated):
    subject = simulated["simulated-1"]
    during = dragged(sent(subject)[1], 120, alpha=2.0, rho=0.4)
    after = sent(subject, START._replace(alpha=2.0, rho=0.4))[1]
    assert during["words"] == after["words"]
    assert np.array_equal(matrix(during, 120), matrix(after, 120))
    for field in ("colours", "ellipses", "agreement", "why", "here", "usual"):
        np.testing.assert_equal(during[field], after[field].reshape(200, -1)[120])
    np.testing.assert_equal(during["model"], after["model"])


def test_a_stop_is_its_settings_own_runs_as_far_as_time_allows(simulated):
    subject = simulated["simulated-1"]
    stop = {"stop": "alpha", "nearby": [1, 2, 4]}
    for frame, n_runs in ((199, 32), (None, 12)):
        part = dragged(sent(subject)[1], frame, stop, alpha=2.0)
        assert part["words"]["n_runs"] == f"mean of {n_runs} runs"
        expected = cm.run_filter(subject.studied, 2.0, n_runs=n_runs).similarity()
        assert matrix(part, 199) == pytest.approx(expected, abs=0.0051)


@pytest.mark.parametrize(("name", "nearby"), [("alpha", [0.3, 1, 9]), ("rho", [0.1, 0.5, 0.95])])
def test_the_prior_near_a_stop_is_exact_for_that_stops_beliefs(name, nearby):
    settings = Settings(1, 0.5, n_particles=5000, n_runs=4)
    scene = sent(dots_only("", DOTS), settings)[1]
    table = dragged(scene, 5, {"stop": name, "nearby": nearby})["tables"]["why"]
    assert table["values"] == nearby
    for value, (prior, fit, belief) in zip(nearby, table["rows"].reshape(-1, 3, 3), strict=True):
        other = settings._replace(**{name: value})
        expected = np.zeros(3)
        for (labels, draws), weight in Exact(DOTS, 1, 0.5).after[5].items():
            for p, label, _ in moves(labels[-1], draws, other.alpha, other.rho):
                expected[0 if label == labels[-1] else 1 if label < len(draws) else 2] += weight * p
        assert prior == pytest.approx(expected, abs=0.005)
        assert prior * fit == pytest.approx(belief, rel=1e-5)


def test_memory_noise_never_reruns_the_filter(simulated, monkeypatch):
    subject = simulated["simulated-1"]
    scene = sent(subject)[1]
    expected = cm.run_filter(subject.studied, n_runs=32).recall(0.4).ravel()
    monkeypatch.setattr(frames, "filter_once", None)
    assert dragged(scene, 5, {"onlyChange": "sigma_x"}, sigma_x=0.4)["model"] == pytest.approx(
        expected, abs=1e-5
    )
    assert sent(subject, START._replace(sigma_x=0.4))[1]["model"] == pytest.approx(
        expected, abs=1e-5
    )


def test_the_ellipse_is_two_sds_of_the_current_context():
    dots = np.random.default_rng(1).normal(0, 0.02, (30, 2)) @ [[2, 1], [0, 0.5]] + 0.3
    x, y, long, short, angle = sent(dots_only("", dots))[1]["ellipses"].reshape(-1, 5)[19]
    mu, _, nu, scatter = posterior(dots[:20])
    variances, axes = np.linalg.eigh(scatter / (nu - 3))
    assert (x, y, short, long) == pytest.approx((*mu, *2 * np.sqrt(variances)))
    assert abs(axes[:, 1] @ (np.cos(angle), np.sin(angle))) == pytest.approx(1)


def test_contexts_keep_their_colours_while_scrubbing_and_dragging(simulated):
    scene = sent(simulated["simulated-1"])[1]
    colours = scene["colours"].reshape(200, 200)
    assert np.tril(colours[1:] != colours[:-1]).sum() / np.tri(199).sum() < 0.01
    assert len(set(colours[-1])) > 6
    along = np.array([dragged(scene, 199, alpha=a)["colours"] for a in np.geomspace(0.01, 1, 11)])
    assert (along[1:] != along[:-1]).mean() < 0.1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "values"), [("alpha", np.geomspace(0.001, 100, 13)), ("rho", np.linspace(0, 0.99, 13))]
)
def test_a_context_keeps_its_colour_along_the_whole_slider(real, name, values):
    recoloured = []
    for subject in list(real.values())[4:7]:
        scene = sent(subject)[1]
        colours = [dragged(scene, 199, **{name: value})["colours"] for value in values]
        labels = [cm.run_filter(subject, n_runs=32, **{name: value}).labels() for value in values]
        for step in range(12):
            before, after = (np.equal.outer(each, each) for each in labels[step : step + 2])
            is_same = (before & after).sum(axis=1) > 0.8 * (before | after).sum(axis=1)
            recoloured += list((colours[step] != colours[step + 1])[is_same])
    assert np.mean(recoloured) < 0.015


def test_the_player_is_sent_under_500_kb_even_for_a_long_subject(simulated):
    subject = simulated["simulated-1"]
    long = dots_only("long", np.resize(subject.studied, (2000, 2)))
    for each in (subject, long):
        side = scenes.Scene(each, START._replace(alpha=100.0, rho=0.1))
        assert len(scenes.movie("single", side)) < 500_000


def test_the_clouds_blend_by_rho_to_the_n(simulated):
    table = sent(simulated["simulated-1"], START._replace(rho=0.8765))[1]["tables"]["staying"]
    shares = dict(zip(table["values"], table["rows"].reshape(-1, 3), strict=True))
    assert shares[0.8765] == pytest.approx([0.8765, 0.5173, 0.2676], abs=1e-4)
    assert shares[0.99] == pytest.approx([0.99, 0.9510, 0.9044], abs=1e-4)


def test_a_long_subjects_predictions_fall_on_frames():
    after = np.arange(3, 2000, 4)  # None is a multiple of the stride.
    asked = Predictions(after, np.resize([1, 5, 10], len(after)), np.zeros((len(after), 2)))
    rows = sent(replace(dots_only("", np.zeros((2000, 2))), predictions=asked))[0]["rows"]
    shown = asked.horizon[np.isin(after, rows)]
    assert np.unique(shown, return_counts=True)[1] == pytest.approx([83] * 3, abs=45)
    assert (np.diff(rows) > 0).all()
