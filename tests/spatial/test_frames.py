import json
import zlib

import numpy as np
import pytest

import contextmem as cm
from contextmem.spatial.analysis.frames import current_ellipses, run_frames
from contextmem.spatial.data.subject import dots_only
from contextmem.spatial.figures import scenes
from contextmem.spatial.model.settings import PAPER
from tests.spatial.enumeration import posterior


def triangle(frames, frame):
    start = (frame + 1) * frame * (frame - 1) // 6
    return frames.similarity[start : start + frame * (frame + 1) // 2] / 100


@pytest.mark.parametrize("length", [200, 700])
def test_each_frame_is_what_the_run_believed_then(simulated, length):
    dots = np.resize(simulated["simulated-3"].studied, (length, 2))
    run = cm.run_filter(dots, alpha=1, rho=0.5)
    frames = run_frames(run, np.zeros(length, int))
    assert len(frames.trials) <= 250
    assert frames.trials[-1] == length
    for frame in (1, 57, len(frames.trials) - 1):
        shown = frames.trials[: frame + 1] - 1
        expected = run.similarity(frames.trials[frame])[np.ix_(shown, shown)]
        below = expected[np.tril_indices(frame + 1, -1)]
        assert triangle(frames, frame) == pytest.approx(below, abs=0.00501)


def test_the_ellipse_is_two_sds_of_the_current_context():
    dots = np.random.default_rng(1).normal(0, 0.02, (30, 2)) @ [[2, 1], [0, 0.5]] + 0.3
    run = cm.run_filter(dots)
    x, y, long, short, angle = current_ellipses(run, run_frames(run, np.zeros(30, int)))[19]
    mu, _, nu, scatter = posterior(dots[:20])
    variances, axes = np.linalg.eigh(scatter / (nu - 3))
    assert (x, y, short, long) == pytest.approx((*mu, *2 * np.sqrt(variances)))
    assert abs(axes[:, 1] @ (np.cos(angle), np.sin(angle))) == pytest.approx(1)


def test_contexts_keep_their_colours(simulated):
    subject = simulated["simulated-1"]
    colours = run_frames(cm.run_filter(subject.studied), subject.blocks).colours
    changed = np.tril(colours[1:] != colours[:-1])
    assert changed.sum() / np.tri(199).sum() < 0.01
    assert len(set(colours[-1])) > 6


def test_the_player_is_sent_under_500_kb_even_for_a_long_subject(simulated):
    subject = simulated["simulated-1"]
    long = dots_only("long", np.resize(subject.studied, (2000, 2)))
    for each in (subject, long):
        assert len(scenes.single(each, PAPER._replace(alpha=100.0, rho=0.1))) < 500_000


def test_the_clouds_blend_by_rho_to_the_n(simulated):
    raw = zlib.decompress(scenes.single(simulated["simulated-1"], PAPER))
    header = json.loads(raw[4 : 4 + int.from_bytes(raw[:4], "little")])
    shares = [cloud["n_here"] / header["cloudSize"] for cloud in header["scenes"][0]["clouds"]]
    assert shares == pytest.approx([0.90, 0.59, 0.35], abs=0.005)
