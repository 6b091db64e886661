from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.coin_recovery import SCHEDULE, noisy_people, simulated_person
from contextmem import InputError, coin
from contextmem.cli import main
from contextmem.coin.analysis.fitting import Score, fit_two_rate
from contextmem.coin.analysis.fitting_people import fits_table, on_everyone, on_one
from contextmem.coin.data.group_mean import group_mean
from contextmem.coin.model.two_rate import Rates, two_rate

SHORT = np.repeat([0, 1, -1, np.nan], [10, 40, 6, 24])


def rms(errors):
    return np.sqrt(np.nanmean(errors**2))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [101, 102, 103])
def test_a_simulated_persons_curve_is_recovered_through_missing_reaches(seed):
    _, curve, reaches = simulated_person(seed)
    reaches[::9] = np.nan
    fit = coin.fit(SCHEDULE, reaches)
    assert rms(fit.motor_output - curve) < 0.04
    assert fit.winner != "two-rate"
    again = coin.simulate(SCHEDULE, None, fit.parameters, seed=9).motor_output.mean(axis=0)
    assert rms(again - fit.motor_output) < 0.03
    count = np.isfinite(reaches).sum()
    for score, fitted, free in (
        (fit.coin_score, fit.motor_output, 7),
        (fit.two_rate_score, fit.two_rate, 5),
    ):
        log_likelihood = np.nansum(stats.norm.logpdf(reaches, fitted, rms(reaches - fitted)))
        assert score.bic == pytest.approx(free * np.log(count) - 2 * log_likelihood)


def test_the_two_rate_model_recovers_its_own_rates():
    rates = Rates(0.7, 0.3, 0.98, 0.06)
    assert fit_two_rate(SCHEDULE, two_rate(SCHEDULE, rates)) == pytest.approx(rates, abs=1e-3)


@pytest.mark.slow
def test_each_model_wins_where_only_it_can_and_noise_gives_no_winner():
    rng = np.random.default_rng(0)
    cues = rng.integers(2, size=120)
    forces = 2.0 * cues - 1
    cued = coin.simulate(forces, cues).motor_output.mean(axis=0)
    fit = coin.fit(forces, rng.normal(cued, 0.05), cues)
    assert fit.winner == "COIN"
    assert "alpha_e" in fit.ranges

    slow = two_rate(SHORT, Rates(0.3, 0.5, 1, 0.01))
    assert coin.fit(SHORT, rng.normal(slow, 0.003)).winner == "two-rate"
    noise = coin.fit(SHORT, rng.normal(0.2, 0.6, len(SHORT)), infer_bias=True)
    assert noise.winner == "neither"
    assert "Neither model fits" in on_one(noise)
    assert fits_table({"": noise})["alpha"].isna().all()
    assert noise.parameters.infer_bias
    assert not any(each.is_pinned_down for each in noise.ranges.values())


@pytest.mark.slow
def test_a_wild_reach_is_reported_and_changes_nothing():
    reaches = np.random.default_rng(0).normal(two_rate(SHORT), 0.05)
    reaches[20] = np.nan
    clean = coin.fit(SHORT, reaches)
    reaches[20] = -999
    with pytest.warns(UserWarning, match="left out on trial 21"):
        wild = coin.fit(SHORT, reaches)
    assert wild.to_frame().equals(clean.to_frame())
    mean, note = group_mean([coin.Person(name, SHORT, reaches) for name in "ab"])
    assert np.isnan(mean.adaptation[20])
    assert "a: A wild reach" in note

    def said(bics, held_out):
        scores = (Score(0.05, 0.05 + gap, bic) for bic, gap in zip(bics, held_out, strict=True))
        fits = (replace(clean, coin_score=Score(0.05, 0.05, 0), two_rate_score=s) for s in scores)
        return on_everyone(dict(enumerate(fits)))

    better = said([-9, -10, -11], [-0.009, -0.01, -0.011])
    assert better.startswith("**The two-rate model fits better.** Over 3 people, BIC favours the")
    assert "by 10.0 (7.5 to 12.5)" in better
    assert "cannot tell" in said([-9, -10, -11], [0.01, -0.01, -0.011])

    scores = Score(0.05, 0.0502, 0), Score(0.05, 0.0504, 500)
    tied = replace(clean, coin_score=scores[0], two_rate_score=scores[1])
    assert tied.winner == "cannot tell"
    assert "do not: their RMS error is 0.050 for COIN and 0.050" in on_one(tied)


@pytest.mark.slow
def test_a_search_that_falls_short_does_not_give_coins_own_person_to_the_other_model():
    assert coin.fit(SCHEDULE, noisy_people("COIN", 10, 3027)[9]).winner != "two-rate"


@pytest.mark.slow
def test_the_same_seed_gives_the_same_fit():
    reaches = np.random.default_rng(0).normal(two_rate(SHORT), 0.05)
    first, second = (coin.fit(SHORT, reaches, seed=3) for _ in range(2))
    assert first.to_frame().equals(second.to_frame())


@pytest.mark.slow
def test_the_real_reaches_are_fitted_from_the_command(reference, tmp_path):
    path = reference / "user_files" / "reach_two_rate.csv"
    main(["coin-fit", str(path), "-o", str(tmp_path / "fits.csv")])
    fits = pd.read_csv(tmp_path / "fits.csv")
    assert len(fits) == 17
    assert (fits["coin_rms"] < 1.3 * fits["two_rate_rms"]).all()
    mean = group_mean(list(coin.load(path).values())).person
    fit = coin.fit(mean.perturbations, mean.adaptation)
    assert fit.two_rate_score.rms == pytest.approx(0.07, abs=0.006)
    assert fit.two_rate_score.rms < fit.coin_score.rms < 0.085


@pytest.mark.parametrize(
    ("perturbations", "adaptation", "cause"),
    [
        (SHORT, SHORT[1:], "one value for each"),
        (SHORT, SHORT * np.nan, "at least 20"),
        (SHORT * 0, np.zeros(80), "no learning"),
        (SHORT * 30, np.zeros(80), "largest perturbation is 1"),
        (SHORT, np.full(80, 25), "largest perturbation is 1"),
        (SHORT, -np.nan_to_num(SHORT), "opposite sign"),
        (np.ones(6000), np.ones(6000), "at most 5,000"),
        (SHORT, ["a"] * 80, "adaptation"),
    ],
)
def test_what_cannot_be_fitted_is_refused_with_its_cause(perturbations, adaptation, cause):
    with pytest.raises(InputError, match=cause):
        coin.fit(perturbations, adaptation)
