"""What the player is sent, by either route."""

from dataclasses import replace

import numpy as np
import pytest

import contextmem as cm
from contextmem.core import pace
from contextmem.core.pace import Pace
from contextmem.plotting.packing import pack
from contextmem.spatial.analysis import frames
from contextmem.spatial.data.subject import Predictions, dots_only
from contextmem.spatial.figures import live, scenes
from contextmem.spatial.model.settings import Settings
from tests.spatial.enumeration import posterior
from tests.unpacking import matrix, unpack

START = Settings(n_runs=32)


def sent(subject, settings=START):
    show = unpack(scenes.show("single", scenes.Side(subject, settings)))
    return show, show["scenes"][0]


def dragged(scene, frame, resting=True, **changes):
    request = {"ticket": scene["ticket"], "asked": scene["asked"], "changes": changes}
    return unpack(pack(**live.answer(request | {"frame": frame, "resting": resting}, Pace())))


@pytest.mark.parametrize(("length", "n_runs"), [(200, 1), (200, 32), (700, 5)])
def test_each_frame_is_what_the_library_believed_then(simulated, length, n_runs):
    dots = np.resize(simulated["simulated-3"].studied, (length, 2))
    settings = Settings(1, 0.5, 0.2, n_runs=n_runs)
    run = cm.run_filter(dots, *settings.for_filter())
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
    assert during["settings"] == after["settings"]
    assert np.array_equal(matrix(during, 120), matrix(after, 120))
    for field in ("colours", "ellipses", "agreement", "why", "here", "usual"):
        np.testing.assert_equal(during[field], after[field].reshape(200, -1)[120])
    np.testing.assert_equal(during["model"], after["model"])


def test_a_moving_drag_uses_the_first_16_runs(simulated):
    subject = simulated["simulated-1"]
    during = dragged(sent(subject)[1], 199, resting=False, alpha=2.0)
    assert (during["settings"][-15:], during["complete"]) == ("mean of 16 runs", False)
    expected = cm.run_filter(subject.studied, 2.0, n_runs=16).similarity()
    assert matrix(during, 199) == pytest.approx(expected, abs=0.0051)


def test_a_slow_machine_gets_fewer_runs_until_it_recovers(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(pace.time, "monotonic", lambda: now[0])

    def runs_after_a_while(drag, seconds_a_run):
        def draw(n_runs):
            now[0] += n_runs * seconds_a_run
            return n_runs

        return [drag.keeping_up(draw, 32, 20_000) for _ in range(30)][-1]

    drag = Pace()
    assert [runs_after_a_while(drag, each) for each in (0.0005, 0.008, 0.1, 0.0005)] == [
        16,
        4,
        1,
        16,
    ]


def test_memory_noise_never_reruns_the_filter(simulated, monkeypatch):
    subject = simulated["simulated-1"]
    scene = sent(subject)[1]
    expected = cm.run_filter(subject.studied, n_runs=32).recall(0.4).ravel()
    monkeypatch.setattr(frames, "filter_once", None)
    assert dragged(scene, 5, sigma_x=0.4)["model"] == pytest.approx(expected, abs=1e-5)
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


def test_the_player_is_sent_under_500_kb_even_for_a_long_subject(simulated):
    subject = simulated["simulated-1"]
    long = dots_only("long", np.resize(subject.studied, (2000, 2)))
    for each in (subject, long):
        side = scenes.Side(each, START._replace(alpha=100.0, rho=0.1))
        assert len(scenes.show("single", side)) < 500_000


def test_the_clouds_blend_by_rho_to_the_n(simulated):
    show, scene = sent(simulated["simulated-1"])
    shares = [cloud["n_here"] / show["cloudSize"] for cloud in scene["clouds"]]
    assert shares == pytest.approx([0.90, 0.59, 0.35], abs=0.005)


def test_a_long_subjects_predictions_fall_on_frames():
    after = np.arange(3, 2000, 4)  # None is a multiple of the stride.
    asked = Predictions(after, np.resize([1, 5, 10], len(after)), np.zeros((len(after), 2)))
    rows = sent(replace(dots_only("", np.zeros((2000, 2))), predictions=asked))[0]["rows"]
    shown = asked.horizon[np.isin(after, rows)]
    assert np.unique(shown, return_counts=True)[1] == pytest.approx([83] * 3, abs=45)
    assert (np.diff(rows) > 0).all()
