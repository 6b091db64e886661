from dataclasses import replace

import numpy as np
import pytest

import contextmem as cm
from contextmem.core.estimate import Estimate
from contextmem.spatial.analysis import answer_sentences, rival_recovery, rival_scoring
from contextmem.spatial.analysis.learned_settings import PRIOR_ALPHAS, PRIOR_RHOS, learn_settings
from contextmem.spatial.analysis.rival_recovery import model_recovery
from contextmem.spatial.analysis.rivals import NEVER_RETURNS, RIVALS, drifting_context
from contextmem.spatial.data.simulation import simulate_subject
from contextmem.spatial.data.subject import dots_only, first_trials
from contextmem.spatial.model import prior
from contextmem.spatial.model.settings import PAPER
from contextmem.spatial.model.transitions import Grill


@pytest.mark.parametrize("rival", RIVALS, ids=lambda rival: rival.name)
def test_only_the_control_sees_the_future_or_the_trials_own_response(simulated, rival):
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
    assert unchanged == (rival.sees in ("dots", "blocks"))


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
    while len(group) < 30:
        cell = rng.integers(len(PRIOR_RHOS)), rng.integers(len(PRIOR_ALPHAS))
        labels = prior.sample_labels(Grill(PRIOR_ALPHAS[cell[1]], PRIOR_RHOS[cell[0]]), 60, rng)
        dots = prior.sample_dots(labels, rng)
        if np.median(np.hypot(*dots.T)) < 3:
            group.append(dots_only("", dots))
            truths.append(cell)
    final = learn_settings(group, 0).final
    at_truth = np.array([posterior[cell] for posterior, cell in zip(final, truths, strict=True)])
    more_probable = (final * (final > at_truth[:, None, None])).sum(axis=(1, 2))
    assert (more_probable < 0.95).mean() >= 0.85
    assert np.exp(np.log(at_truth).mean()) > 2 / final[0].size


@pytest.mark.slow
def test_the_dots_and_recall_disagree_about_alpha(real):
    learned = learn_settings(list(real.values()), 0)
    assert learned.credible(1)[0] >= 10
    assert PRIOR_ALPHAS[learned.from_recall[1]] <= 0.3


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
    assert (
        standings["Model on own earlier responses"].against(standings["The paper's model"]).low
        > 0.05
    )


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


def test_far_predictions_favour_the_model_that_made_them():
    group = [simulate_subject(number, PAPER, seed=number) for number in range(8)]
    returning, never = rival_scoring.far_prediction_standings(group, 0)
    assert returning.against(never).sign == 1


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


@pytest.mark.parametrize(
    ("interval", "words"),
    [
        ((0.1, 0.3), "up"),
        ((-0.3, -0.1), "down"),
        ((-0.1, 0.5), "no clear"),
        ((np.nan,) * 2, "too little"),
    ],
)
def test_answers_claim_only_what_the_interval_supports(interval, words):
    assert answer_sentences.verdict(
        Estimate(np.mean(interval), *interval), "up", "down"
    ).startswith(f"**{words}")
