"""A quick version of benchmarks/decoys.py, with limits that allow for its small samples."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import contextmem as cm
from benchmarks import decoys
from benchmarks.designs import DESIGNS
from contextmem.cli import main
from contextmem.core.estimate import Estimate
from contextmem.spatial.data.subject import first_trials
from contextmem.spatial.data.writing import subjects_as_csv
from contextmem.spatial.fitting import groups, sentences
from contextmem.spatial.fitting.fit import fit_group
from contextmem.spatial.playing.reveal import on_their_answers

pytestmark = pytest.mark.slow


@pytest.fixture
def rng():
    return np.random.default_rng(5)


@pytest.fixture(scope="module")
def game():
    return DESIGNS["game"](np.random.default_rng(0))


@pytest.mark.parametrize(("design", "count"), [("game", 40), ("full", 6), ("ring", 6)])
@pytest.mark.parametrize("strategy", ["draw", "best guess", "blurry best guess", "mean"])
def test_believers_get_a_rho_whose_interval_holds_the_truth(design, count, strategy, rng):
    found = decoys.rhos(design, strategy, count, rng)
    for faults, rate in (
        (1 - found["given a rho"], 0.1),
        (found["interval misses"], 0.08),
        (found["bound wrong"], 0.02),
    ):
        assert round(faults * count) <= stats.binom.ppf(0.99, count, rate)


@pytest.mark.parametrize(("design", "count"), [("game", 40), ("full", 4), ("ring", 4), ("line", 1)])
@pytest.mark.parametrize("strategy", ["running average", "centre", "one spot", "random"])
def test_people_without_contexts_get_none(design, count, strategy, rng):
    assert decoys.rhos(design, strategy, count, rng)["given a rho"] <= 0.05


@pytest.mark.parametrize("design", ["full", "line"])
@pytest.mark.parametrize(
    ("strategy", "pull"),
    [("centre", 0), ("quadrants", 0), ("previous dot", 0), ("previous dot", 0.25)],
)
def test_only_a_true_pull_is_found(design, strategy, pull, rng):
    fits = decoys.leans(design, strategy, pull, 60 if design == "full" else 24, rng)
    assert groups.group_pull(fits).value == pytest.approx(pull, abs=0.06)


def test_nothing_is_said_of_contexts_for_a_group_that_clicks_at_random(simulated):
    fits = fit_group(list(cm.simulate(simulated["simulated-1"], strategy="random").values()), 0)
    assert sentences.on_everyones_pull(fits)[0] == sentences.CANNOT_TELL
    assert sentences.on_accounts(sentences.accounts_scores(fits))[0] == sentences.CANNOT_TELL
    assert "predictions of 0 of 8" in sentences.on_everyones_stickiness(fits)


def test_the_mean_of_every_dot_so_far_is_not_taken_for_contexts(game, rng):
    means = game.studied.cumsum(axis=0) / np.arange(1, len(game.studied) + 1)[:, None]
    aims = means[game.predictions.after - 1]
    answers = [game.predictions._replace(position=rng.normal(aims, 0.075)) for _ in range(20)]
    people = [replace(game, name=str(n), predictions=each) for n, each in enumerate(answers)]
    assert cm.fit(people)["rho"].notna().sum() <= 1


def test_a_class_of_best_guessers_is_not_taken_for_sticky(game):
    fits = fit_group(list(cm.simulate(game, 30, 1, 0.3, 0.3, "best guess").values()), 0)
    together = groups.group_rho(fits)
    assert together.low < 0.3 < together.high < 0.55
    assert not any("away" in on_their_answers(fit) for fit in fits)


def test_groups_differ_in_what_they_differ_in_and_in_nothing_else(simulated):
    like = first_trials(simulated["simulated-2"], 120)
    usual = cm.simulate(like, 10, 1, 0.85, 0.8, seed=1, click_sd=0.04)
    sloppy = cm.simulate(like, 10, 1, 0.85, 0.8, seed=2, click_sd=0.11, guess_share=0.25)
    restless = cm.simulate(like, 10, 1, 0.3, 0, seed=3, click_sd=0.04)
    same = cm.compare(usual, sloppy)
    assert ((same["low"] < 0) & (same["high"] > 0)).all()
    for paired in (False, True):
        found = cm.compare(usual, restless, paired).set_index("measure")
        assert (
            (found["low"] > 0) & (found["low"] < [0.55, 0.8]) & (found["high"] > [0.55, 0.8])
        ).all()
    pulls = [cm.fit(each)["pull"] for each in (usual, restless)]
    expected = stats.ttest_rel(*pulls).confidence_interval()
    assert tuple(found.loc["pull", ["low", "high"]]) == pytest.approx(expected)


def test_power_is_how_often_simulated_groups_show_the_difference(rng):
    pools = [decoys.population("game", 100, rng, rho) for rho in (0.55, 0.85)]
    for size in (8, 24):
        predicted = groups.power(pools[0], "rho", 0.3, np.array([size]))[0]
        assert decoys.alarms(*pools, size, rng, repeats=100)["rho"] == pytest.approx(
            predicted, abs=0.2
        )
    assert groups.power(pools[0][:2], "rho", 0.3, np.array([8])) is None


def test_the_command_compares_two_files_or_two_conditions(game, write, capsys):
    a, b = (cm.simulate(game, 4, rho=rho, seed=seed) for seed, rho in enumerate((0.9, 0.4)))
    files = [
        write(subjects_as_csv(each.values()), f"{name}.csv") for name, each in (("a", a), ("b", b))
    ]
    main(["compare", *map(str, files), "--paired"])
    printed = capsys.readouterr().out
    assert printed == cm.compare(*map(cm.load, files), paired=True).to_csv(index=False)
    both = pd.concat(pd.read_csv(file, dtype=str).assign(day=file.stem) for file in files)
    path = str(write(both.to_csv(index=False)))
    main(["compare", path, "--columns", "group=day", "--groups", "a", "b", "--paired"])
    assert capsys.readouterr().out == printed
    with pytest.raises(SystemExit, match="give two files"):
        main(["compare", path])
    with pytest.raises(cm.InputError, match="paired by name"):
        cm.compare({"ann": a["simulated-1"]}, b, paired=True)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("like", {}),
        ("strategy", "wise"),
        ("n_people", 0),
        ("rho", 1),
        ("pull", np.nan),
        ("seed", -1),
    ],
)
def test_simulate_names_its_bad_argument(game, name, value):
    with pytest.raises(cm.InputError, match=name):
        cm.simulate(**{"like": game, name: value})


def test_an_end_of_an_interval_is_never_rounded_to_zero():
    assert f"{Estimate(0.1, 0.002, 0.198):.2f}" == "0.100 (0.002 to 0.198)"
    assert f"{Estimate(0.1, 0.02, 0.18).times(-1):+.2f}" == "−0.10 (−0.18 to −0.02)"
