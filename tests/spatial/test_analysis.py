from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import contextmem as cm
from contextmem import InputError
from contextmem.core import statistics
from contextmem.spatial.comparing.landscape import Landscape, winners
from contextmem.spatial.data.subject import dots_only, what_is_missing
from contextmem.spatial.paper.claims import claims_table
from contextmem.spatial.paper.replication import centred_within_horizon, replicate
from contextmem.spatial.paper.report import plates
from contextmem.spatial.runs.scores import agreement, mean_cosine

GRID = {"alpha": [0.01, 1], "rho": [0.5, 0.9], "sigma_x": [0.1, 1], "repetitions": 2}


@pytest.fixture(scope="module")
def replication(real):
    return replicate(list(real.values()))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 4)), min_size=2, max_size=20))
def test_agreement_is_the_adjusted_rand_index(dots):
    pairs = [(a[0] == b[0], a[1] == b[1]) for a, b in combinations(dots, 2)]
    both, first, second, neither = (pairs.count(p) for p in [(1, 1), (1, 0), (0, 1), (0, 0)])
    spread = (both + first) * (first + neither) + (both + second) * (second + neither)
    expected = 2 * (both * neither - first * second) / spread if spread else 1
    assert agreement(*np.array(dots).T.copy()) == pytest.approx(expected)


def test_cosine_leaves_out_trials_with_no_response_or_no_direction():
    recalled = np.array([[1, 0], [0, 1], [np.nan, np.nan], [0, 0], [1, 0]])
    subject = replace(dots_only("a", np.zeros((5, 2))), recalled=recalled)
    model = np.array([[2, 0], [1, 0], [1, 0], [1, 0], [0, 0]])
    assert mean_cosine(subject, model) == pytest.approx(0.5)


@pytest.mark.slow
def test_a_sweep_is_the_same_for_any_workers_and_any_grid(simulated):
    table = cm.sweep(simulated, **GRID)
    assert len(table.drop_duplicates(["subject", "alpha", "rho", "sigma_x", "repetition"])) == 128
    for executor in (ThreadPoolExecutor(1), ProcessPoolExecutor(2, get_context("spawn"))):
        with executor:
            pd.testing.assert_frame_equal(cm.sweep(simulated, **GRID, executor=executor), table)
    alone = cm.sweep(simulated["simulated-5"], alpha=1, rho=0.5, sigma_x=1, repetitions=2)
    assert len(alone.merge(table)) == 2
    assert alone["cosine"].nunique() == 2


@pytest.mark.parametrize(
    ("name", "value"),
    [("alpha", []), ("rho", [2]), ("sigma_x", "x"), ("repetitions", 0), ("subjects", {})],
)
def test_a_sweep_names_its_bad_argument(simulated, name, value):
    with pytest.raises(InputError, match=name):
        cm.sweep(**{"subjects": simulated, name: value})


def test_published_fits(replication):
    fits = replication.fits.groupby(["alpha", "rho"])[["cosine", "contexts"]].mean()
    # From the authors' code, whose unnormalised weights favour a few more contexts at high alpha.
    theirs = [0.095, 0.107, 0.107, 0.086, 0.099, 0.104, 0.082, 0.097, 0.102, 0.084, 0.090, 0.099]
    assert fits["cosine"].to_numpy() == pytest.approx(theirs, abs=0.008)
    assert fits.loc[(0.01, 0.9), "contexts"] == pytest.approx(10.8, abs=1)
    best = replication.fits.query("alpha == 0.01 and rho == 0.9").groupby("subject")["cosine"]
    assert statistics.bootstrap_mean(best.mean()) == pytest.approx((0.11, 0.05, 0.171), abs=0.008)


def test_published_baselines(replication):
    assert list(replication.baselines.mean()) == pytest.approx([0.0932, 0.0650, 0.0614], abs=1e-4)


def test_published_predictions(replication):
    means = replication.distances.groupby("horizon")[["person", "model"]].mean()
    assert list(means["person"]) == pytest.approx([0.277, 0.385, 0.521], abs=1e-3)
    assert list(means["model"]) == pytest.approx([0.26, 0.40, 0.49], abs=0.015)
    centred = centred_within_horizon(replication.distances)
    assert centred["model"].corr(centred["person"]) == pytest.approx(0.314, abs=0.015)


def test_claims_agree_on_real_data_and_fail_on_wrong_data(replication):
    verdicts = claims_table(replication).set_index("Claim")["Agrees"]
    # Eight people cannot settle the first, and the second lies within Monte Carlo error.
    unsettled = ["Every setting beats chance", "Above the known clusters baseline, unless ρ is 0.1"]
    assert set(verdicts[unsettled]) == {"cannot tell"}
    assert list(verdicts.drop(unsettled)) == ["yes"] * 11
    backwards = replication._replace(
        fits=replication.fits.assign(cosine=-4 * replication.fits["cosine"]),
        distances=replication.distances.assign(person=2 - replication.distances["person"]),
    )
    verdicts = claims_table(backwards).set_index("Claim")["Agrees"]
    untouched = "The model's predictions spread with the horizon"
    assert verdicts[untouched] == "yes"
    assert verdicts.drop(untouched).value_counts().get("no") >= 8
    assert "yes" not in set(verdicts.drop(untouched).filter(regex="^(?!α)"))


@pytest.mark.slow
def test_decoys_score_well_on_the_papers_measures_and_so_get_no_verdict(simulated):
    decoys = cm.simulate(simulated["simulated-1"], 8, strategy="previous dot")
    replication = replicate(list(decoys.values()))
    assert replication.fits["cosine"].mean() > replication.chance.mean()
    assert list(claims_table(replication)) == ["Claim", "Published", "Ours"]


@pytest.mark.slow
def test_evidence_is_accurate_whichever_filter_draws(real):
    dots = real["4"].studied
    reference = cm.run_filter(dots, n_particles=10_000, method="fearnhead").log_evidence
    for run in (cm.run_filter(dots), cm.run_filter(dots, n_particles=2, method="fearnhead")):
        assert "log_evidence" not in vars(run)  # Nothing is spent on it until it is asked for.
        assert run.log_evidence == pytest.approx(reference, abs=2)
    table = cm.sweep(real["4"], 0.01, 0.9, 0.1, repetitions=2)
    assert table["log_evidence"].to_numpy() == pytest.approx(reference, abs=2)
    assert "log_evidence" not in cm.sweep(real["4"], 0.01, 0.9, 0.1, evidence=False)


@pytest.mark.parametrize("count", [1, 40])
def test_bare_dots_get_what_can_be_computed(simulated, count):
    bare = dots_only("bare", simulated["simulated-1"].studied[:count])
    replication = replicate([bare])
    assert replication.fits["cosine"].isna().all()
    assert replication.fits["contexts"].notna().all()
    assert list(claims_table(replication)["Ours"]) == ["no responses", "no predictions"]
    drawn = [plate.figure is not None for plate in plates(bare, replication, 0)]
    assert drawn == [True, True, True, False, True, False]
    assert "No responses for bare. No blocks for bare. No predictions" in what_is_missing([bare])


def test_a_lucky_cell_is_not_shown_as_the_only_peak():
    mean = np.array([[1.0, 0.95, 0.2]])
    assert Landscape(mean, np.full((1, 3), 0.1)).rivals_of_the_peak.tolist() == [[1, 1, 0]]
    assert Landscape(mean, np.full((1, 3), 0.001)).rivals_of_the_peak.tolist() == [[1, 0, 0]]


def test_a_landscape_below_zero_has_no_winner():
    below = Landscape(np.array([[-0.1, -0.2]]), np.full((1, 2), 0.001))
    assert not winners(below, "cosine").any()
    assert winners(below, "log_evidence").tolist() == [[True, False]]
