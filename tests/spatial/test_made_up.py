"""The settings that a made-up world implies, and what its maker is told."""

import json

import numpy as np
import pytest
from scipy import special

import contextmem as cm
from benchmarks.made_up_worlds import recovery
from contextmem.spatial.data import game
from contextmem.spatial.data.subject import dots_only
from contextmem.spatial.model.filtering import Stimuli
from contextmem.spatial.model.spaces import DISC, from_polar
from contextmem.spatial.model.transitions import Grill
from contextmem.spatial.player import plane
from contextmem.spatial.playing.reveal import on_their_mole
from contextmem.spatial.runs.implied import implied_by
from contextmem.spatial.simulation.worlds import world
from contextmem.tables.writing import as_csv
from tests.spatial.enumeration import Exact
from tests.spatial.test_filter import DOTS
from tests.spatial.test_line_and_ring_files import real_file

RNG = np.random.default_rng(0)
TURN = np.linspace(0, 2 * np.pi, 60)
SPOT = RNG.normal(0.2, 0.03, (60, 2))
EYES = np.repeat([(-0.35, 0.3), (0.35, 0.3)], 8, axis=0) + RNG.normal(0, 0.02, (16, 2))
DRAWINGS = {
    "You never moved, so your stickiness cannot be told": SPOT,
    "You never moved": np.zeros((60, 2)),
    "more restless than the real mole. You were quick to try new": DISC.anywhere(60, RNG),
    "You drew lines": from_polar(np.full(60, 0.7), TURN),
    "You drew lines, which": np.vstack(
        [from_polar(np.full(30, 0.9), TURN[::2]), EYES, from_polar(np.full(14, 0.5), TURN[38:52])]
    ),
    "more restless than the real mole. You kept": SPOT * np.resize([1, -1], 60)[:, None] * 0.7,
    "On 0 of your 59 turns": SPOT * np.resize([2, -2], 60)[:, None],
}


def test_the_belief_is_bayes_rule_on_the_enumerated_evidence():
    logs = np.linspace(-1, 2, 7)[:-1] + 0.25
    rhos = np.linspace(0, 1, 9)[:-1] + 1 / 16
    exact = special.softmax([[Exact(DOTS[:4], 10**a, r).log_evidence for a in logs] for r in rhos])
    found = implied_by(Stimuli(DOTS[:4])).belief.reshape(8, 8, 6, 8).sum(axis=(1, 3))
    assert np.abs(found - exact).sum() < 0.04


@pytest.mark.slow
def test_sixty_dots_recover_people_who_are_not_the_model():
    found = recovery(150, 5, has_even_visits=True)
    assert min(found["r, log alpha"], found["r, rho"]) > 0.86
    assert min(found["alpha covered"], found["rho covered"]) > 0.88


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*numbered through")
def test_real_experiments_imply_their_own_stickiness(real, reference):
    found = cm.implied_settings([real["4"], real_file(reference, "positions")["p01"]])
    assert list(found) == [
        "subject",
        "alpha",
        "alpha_low",
        "alpha_high",
        "rho",
        "rho_low",
        "rho_high",
    ]
    assert ((found["rho_low"] < [0.88, 0.9]) & (found["rho_high"] > [0.88, 0.9])).all()
    assert (found["alpha_low"] > 3).all()


@pytest.mark.parametrize("name", plane.CORNERS)
def test_a_world_like_a_corners_example_meets_its_challenge_and_no_other(name):
    corner = plane.CORNERS[name]
    dots = world(
        Grill(60 if corner.is_new else 0.8, 0.8 if corner.is_sticky else 0),
        60,
        np.random.default_rng(3),
    )
    found = implied_by(Stimuli(dots))
    met = [
        key
        for key, each in plane.CORNERS.items()
        if plane.share_in(each, found) >= plane.CONVINCING
    ]
    assert met == [name]


@pytest.mark.parametrize("words", DRAWINGS, ids=lambda words: words[:22])
def test_whatever_is_drawn_gets_a_true_sentence(words):
    real = implied_by(Stimuli(np.array(game.plans(0)["mole"][0]["watch"])))
    dots = DRAWINGS[words]
    assert words in on_their_mole(dots, implied_by(Stimuli(dots)), real)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("hides", [False, True])
def test_a_games_file_keeps_made_up_dots_apart_and_hidden_patches_hidden(write, hides):
    steps = game.plans(0)["short"]
    answers = [{"x_resp": 0.1, "y_resp": 0, "shown_ms": 1000, "mask_correct": 1}] * (len(steps) - 1)
    dots = (SPOT - 0.2) / 3
    record = {"format": 1, "id": "abc123", "steps": steps, "hidesPatches": hides}
    saved = game.saved_game(json.dumps(record | {"answers": [*answers, {"dots": dots.tolist()}]}))
    shown, made_up = cm.load(write(as_csv(saved.table()))).values()
    assert (len(shown.studied), shown.blocks.any()) == (24, not hides)
    assert made_up.name == "player-abc123 (made up)"
    assert made_up.studied == pytest.approx(dots)


def test_one_dot_implies_nothing():
    row = cm.implied_settings(dots_only("one", DOTS[:1])).iloc[0]
    assert (row["rho_low"], row["rho_high"]) == pytest.approx((0.025, 0.975))
    assert row["alpha"] == pytest.approx(10**0.5)


@pytest.mark.parametrize("seed", range(8))
def test_scatter_is_never_one_wide_and_sticky_patch(seed):
    dots = DISC.anywhere(60, np.random.default_rng(seed)) * (1 - seed / 25)
    assert plane.share_in(plane.CORNERS["wanderer"], implied_by(Stimuli(dots))) > plane.CONVINCING
