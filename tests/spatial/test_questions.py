from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import contextmem as cm
from benchmarks.seeds import verdicts
from contextmem.core.statistics import clear_sign
from contextmem.spatial.data.subject import dots_only, first_trials
from contextmem.spatial.fitting import rival_recovery, rival_scoring, sentences
from contextmem.spatial.fitting.learned_settings import ALPHAS, RHOS, learn_settings
from contextmem.spatial.fitting.returning import far_scores
from contextmem.spatial.fitting.rival_recovery import model_recovery
from contextmem.spatial.fitting.rivals import CHANCE, NEVER_RETURNS, RIVALS, drifting_context
from contextmem.spatial.learning import prior
from contextmem.spatial.model.contexts import context_prior
from contextmem.spatial.model.spaces import DISC, from_polar
from contextmem.spatial.model.transitions import Grill
from contextmem.spatial.paper.chance import chance_cosines
from contextmem.spatial.runs.scores import mean_cosine
from contextmem.spatial.simulation.samples import Mind, simulate_subject


@pytest.mark.parametrize("rival", RIVALS, ids=lambda rival: rival.name)
def test_only_the_controls_see_the_future_or_the_trials_own_response(simulated, rival):
    subject, other = (first_trials(simulated[f"simulated-{n}"], 70) for n in (1, 2))
    altered = replace(
        subject,
        studied=np.vstack([subject.studied[:40], other.studied[40:]]),
        blocks=np.r_[subject.blocks[:40], other.blocks[40:]],
        recalled=np.vstack([subject.recalled[:39], other.recalled[39:]]),
    )
    before, after = (np.array([*rival.recall(each, 0).values()]) for each in (subject, altered))
    assert np.array_equal(before[:, :40], after[:, :40], equal_nan=True) == (rival.sees != "future")

    silent = replace(subject, recalled=other.recalled)
    unchanged = np.array_equal(before, [*rival.recall(silent, 0).values()], equal_nan=True)
    assert unchanged == (rival.sees in ("dots", "blocks") or rival is CHANCE)


def test_a_subject_has_no_say_in_their_own_parameters():
    scores, choice = rival_scoring.held_out(np.array([[9.0, 0], [0, 1], [0, 1]]))
    assert (list(choice), list(scores)) == ([1, 0, 0], [0, 0, 0])
    assert np.isnan(rival_scoring.held_out(np.array([[1.0, 2]]))[0]).all()


def test_the_change_point_model_never_returns(simulated):
    labels = cm.run_filter(simulated["simulated-1"].studied, NEVER_RETURNS).labels()
    assert set(np.diff(labels)) == {0, 1}


def test_the_drifting_centre_is_the_gaussian_posterior_mean():
    dots = np.random.default_rng(0).normal(0, 0.3, (12, 2))
    walk = 1e7 + 0.3**2 * np.minimum.outer(np.arange(12), np.arange(12))
    centre = walk[-1] @ np.linalg.solve(walk + np.eye(12), dots)
    recalled = drifting_context(dots_only("", dots), 0)["drift 0.3"][-1]
    assert recalled == pytest.approx((dots[-1] + centre) / 2, abs=1e-6)


@pytest.mark.slow
def test_the_posterior_covers_the_settings_that_made_the_dots():
    rng = np.random.default_rng(0)
    group = []
    truths = []
    while len(group) < 60:
        share, rho = rng.random(2)
        dots = prior.sample_dots(
            context_prior(DISC), prior.sample_labels(Grill(share / (1 - share), rho), 60, rng), rng
        )
        if np.median(np.hypot(*dots.T)) < 3:
            group.append(dots_only("", dots))
            truths.append((share / (1 - share), rho))
    learned = learn_settings(group, 0)
    for beliefs, values, true in zip(learned, (ALPHAS, RHOS), np.transpose(truths), strict=True):
        below = (beliefs * (values < true[:, None])).sum(axis=1)
        assert stats.kstest(below, "uniform").pvalue > 0.01


@pytest.mark.slow
def test_the_posterior_for_alpha_ends_well_inside_its_range(real):
    learned = learn_settings(list(real.values()), 0)
    assert 5 < learned.alpha.low < learned.alpha.high < ALPHAS[-1] / 100
    assert learned.rho.low < 1 - 24 / 199 < learned.rho.high


def mean_cosines(group, recall):
    """Written out again, so that it shares nothing with the scoring."""
    means = []
    for subject in group:
        model, person = (
            (points - subject.studied) @ (1, 1j) for points in (recall(subject), subject.recalled)
        )
        known = np.abs(model * person) > 0
        means.append(np.cos(np.angle(model[known]) - np.angle(person[known])).mean())
    return np.array(means)


@pytest.mark.slow
def test_held_out_fits_on_the_real_subjects(real):
    group = list(real.values())
    standings = rival_scoring.recall_standings(group, 0)
    assert standings["The paper's model"].scores.mean() == pytest.approx(0.110, abs=0.008)
    assert standings["Known clusters"].scores.mean() == pytest.approx(0.0932, abs=1e-4)
    previous = mean_cosines(group, lambda s: np.vstack([s.studied[:1], s.recalled[:-1]]))
    assert standings["Toward the previous response"].scores == pytest.approx(previous)


def test_a_users_rival_gets_its_parameters_from_the_other_subjects(simulated):
    group = list(simulated.values())
    targets = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}

    def toward_an_edge(subject, seed):
        return {name: np.tile(at, (200, 1)) for name, at in targets.items()}

    table = cm.score_rival(cm.Rival("Edges", "dots", toward_an_edge), simulated)
    scores = np.array([mean_cosines(group, lambda _, at=at: at) for at in targets.values()])
    for row in range(len(group)):
        chosen = np.delete(scores, row, axis=1).mean(axis=1).argmax()
        assert table["cosine"][row] == pytest.approx(scores[chosen, row])
    assert table["paper"][0] > 0.3  # The first subject was simulated at the paper's setting.
    with pytest.raises(cm.InputError, match=r"\(trials, 2\)"):
        cm.score_rival(cm.Rival("Wrong", "dots", lambda subject, seed: subject.studied), simulated)


@pytest.mark.slow
def test_returning_is_told_from_a_pull_toward_the_centre():
    returners = [simulate_subject(number, Mind(rho=0.5), seed=number) for number in range(16)]
    far = far_scores(returners, 0)
    assert clear_sign(far.returning - far.never) == clear_sign(far.returning - far.centre) == 1

    rng = np.random.default_rng(0)
    centred = [
        replace(each, predictions=each.predictions._replace(position=rng.normal(0, 0.2, (85, 2))))
        for each in returners[:8]
    ]
    far = far_scores(centred, 0)
    assert clear_sign(far.returning - far.centre) == -1


def test_a_shuffled_order_scores_as_well_where_only_a_bias_is_at_work():
    rng = np.random.default_rng(0)
    dots = from_polar(rng.normal(0.6, 0.1, 200), rng.uniform(0, 2 * np.pi, 200))
    subject = replace(dots_only("", dots), recalled=0.9 * dots)
    floor = chance_cosines(subject, 0, 10).mean()
    assert floor > 0.1
    assert mean_cosine(subject, cm.run_filter(dots).recall()) == pytest.approx(floor, abs=0.1)


@pytest.mark.slow
def test_recovery_finds_the_truth_at_a_human_strength():
    recovery = model_recovery(0)
    assert recovery.true_fit == pytest.approx(0.11, abs=0.015)
    assert (np.diag(recovery.wins) > 0.5).all()
    assert 0.1 < recovery.clear_wins.mean() < 0.5


@pytest.mark.slow
@pytest.mark.parametrize(("shift", "wins", "clear_wins"), [(0.1, 1, 1), (1e-6, 1 / 3, 0)])
def test_recovery_is_certain_when_strong_and_chance_when_absent(
    monkeypatch, shift, wins, clear_wins
):
    monkeypatch.setattr(rival_recovery, "MEAN_SHIFT", shift)
    recovery = model_recovery(0)
    assert np.diag(recovery.wins).mean() == pytest.approx(wins, abs=0.15)
    assert recovery.clear_wins.mean() == pytest.approx(clear_wins, abs=0.06)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_answers_on_the_real_subjects_hold_for_any_seed(real, seed):
    said = verdicts(list(real.values()), seed)
    assert said["returning"] == said["drifting"] == sentences.CANNOT_TELL
    assert "Most of the gain is bias" in said["recall"]
    assert "far higher α" in said["learning"]
