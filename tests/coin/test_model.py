import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from contextmem import InputError, coin
from contextmem.coin.data.paradigms import PARADIGMS
from contextmem.coin.model.draws import count_tables, unit_normal
from contextmem.core.compiled import kernel
from tests.coin import by_the_book

C = np.nan
RECOVERY = np.repeat([0, 1, -1, C], [50, 125, 15, 150])
CURVES = [
    *("spontaneous_recovery", "evoked_recovery", "savings", "cued_two_fields"),
    *("explicit_implicit", "working_memory"),
    *(f"interference_{count:03}" for count in (0, 13, 41, 112, 230, 369)),
]
# A run's errors persist from trial to trial, so one curve's z strays further than its length
# suggests. Resampling our own runs against their mean passes this 1 time in 100.
CHANCE_LIMIT = 2.0


def rms_z(runs, mean, sd, n_runs):
    """The reference's SD is floored at ours, since few runs miss the rare wild ones."""
    variance = np.maximum(sd, runs.std(axis=0)) ** 2 / n_runs + runs.var(axis=0) / len(runs)
    return np.sqrt(np.mean((runs.mean(axis=0) - mean) ** 2 / (variance + 0.0005**2)))


@pytest.mark.slow
def test_agrees_with_the_authors_code(reference):
    found = {}
    for name in CURVES:
        curve = pd.read_csv(reference / "coin_reference" / f"{name}.csv")
        result = coin.simulate(
            curve["perturbation"],
            curve["cue"],
            coin.Parameters(infer_bias="explicit_mean" in curve),
            n_runs=40,
            stationary_trials=[597] * (name == "working_memory"),
        )
        found[name] = rms_z(result.motor_output, curve["mean"], curve["sd"], curve["n_runs"])
        for part in ("explicit", "implicit") * ("explicit_mean" in curve):
            theirs = curve[f"{part}_mean"], curve[f"{part}_sd"], curve["n_runs"]
            found[part] = rms_z(getattr(result, part), *theirs)
    assert max(found.values()) < CHANCE_LIMIT, found
    assert np.mean(list(found.values())) < 1.15, found


@pytest.mark.slow
@pytest.mark.parametrize("change", [{"alpha": 11}, {"mu_a": 0.935}, {"rho": 0.35}])
def test_that_comparison_rejects_a_wrong_model(reference, change):
    curve = pd.read_csv(reference / "coin_reference" / "spontaneous_recovery.csv")
    runs = coin.simulate(RECOVERY, parameters=coin.Parameters(**change), n_runs=40).motor_output
    assert rms_z(runs, curve["mean"], curve["sd"], curve["n_runs"]) > CHANCE_LIMIT


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*cap on contexts")
@pytest.mark.parametrize(
    "parameters",
    [
        coin.Parameters(sigma_q=0.05, sigma_m=0.1, mu_a=0.8, sigma_a=0.3, sigma_d=0.02, rho=0.8),
        coin.Parameters(sigma_q=0.04, alpha=500, gamma=2, alpha_e=1, gamma_e=1, max_contexts=3),
        coin.Parameters(sigma_q=0.03, sigma_s=0.08, alpha=0.5, rho=0, infer_bias=True, sigma_b=0.1),
    ],
)
def test_agrees_with_a_plain_implementation_far_from_the_defaults(parameters):
    parameters = replace(parameters, max_contexts=min(parameters.max_contexts, 5))
    schedule = np.repeat([0, 0.6, C, -0.4, 0.6, C], [8, 22, 4, 8, 2, 8])
    cues = [0] * 8 + [1, 1, 0] * 8 + [2] * 10 + [1, 0] * 5
    rng = np.random.default_rng(0)
    plain = np.array(
        [by_the_book.motor_output(schedule, cues, [45], parameters, 40, rng) for _ in range(80)]
    )
    runs = coin.simulate(schedule, cues, parameters, 600, 40, stationary_trials=[45]).motor_output
    assert rms_z(runs, plain.mean(axis=0), plain.std(axis=0), len(plain)) < 1.5


@kernel
def many_tables(count, concentration, share, rng):
    return [count_tables(count, concentration, share, rng) for _ in range(100_000)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("count", "concentration", "share"),
    [
        (1, 1e-9, 1.0),
        (9, 2.0, 0.4),
        (5, 1.0, 1.0),
        (20, 9.0, 0.2),
        (1000, 0.5, 0.9),
        (900, 7.0, 0.6),
        (300, 0.05, 1.0),
        (400, 900.0, 1.0),
        (500, 1e7, 0.6),
        (40, 1e3, 0.1),
    ],
)
def test_tables_have_the_right_distribution(count, concentration, share):
    exact = np.ones(1)
    for chance in share * concentration / (concentration + np.arange(count)):
        exact = np.convolve(exact, [1 - chance, chance])
    drawn = many_tables(count, concentration, share, np.random.default_rng(0))
    found = np.bincount(drawn, minlength=count + 1) / len(drawn)
    assert np.abs(np.cumsum(found - exact)).max() < 0.008


@pytest.mark.parametrize(("mean", "sd"), [(0.9, 0.1), (1.3, 0.01), (-0.5, 0.4), (0.5, 9), (9, 3)])
def test_truncated_normal_matches_scipy(mean, sd):
    rng = np.random.default_rng(0)
    exact = stats.truncnorm(-mean / sd, (1 - mean) / sd, mean, sd)
    assert stats.kstest([unit_normal(mean, sd, rng) for _ in range(5000)], exact.cdf).pvalue > 0.01


def test_contexts_are_aligned_across_particles_and_runs():
    result = coin.simulate(np.repeat([0, 1, -1, 1], 40), parameters=coin.Parameters(gamma=0.5))
    blamed = result.responsibilities.mean(axis=0)
    states = result.states
    assert blamed[35].argmax() == 0
    assert blamed[75].argmax() == blamed[155].argmax() == 1
    assert blamed[[75, 155], 1].min() > 0.9
    assert (states[:, 75, 1] > 0.7).all()


@pytest.mark.filterwarnings("ignore:.*cap on contexts")
@given(
    schedule=st.lists(st.sampled_from([0, 1, -1, 5, C]), min_size=1, max_size=30),
    rho=st.floats(0, 0.9999),
    gamma=st.sampled_from([1e-6, 0.1, 100]),
    cap=st.integers(1, 4),
    bias=st.booleans(),
)
def test_results_are_finite_probabilities(schedule, rho, gamma, cap, bias):
    parameters = coin.Parameters(rho=rho, gamma=gamma, max_contexts=cap, infer_bias=bias)
    cues = [(None, "a", 2)[trial % 3] for trial in range(len(schedule))]
    result = coin.simulate(schedule, cues, parameters, 2, 7, stationary_trials=[len(schedule)])
    assert np.isfinite([result.motor_output, result.explicit, result.implicit, result.proper]).all()
    assert result.predicted_probabilities.sum(axis=2) == pytest.approx(1)
    assert result.responsibilities.sum(axis=2) == pytest.approx(1)


@pytest.mark.filterwarnings("ignore:.*cap on contexts")
@pytest.mark.parametrize("schedule", [np.full(100, C), RECOVERY * 5])
def test_extreme_schedules_are_finite(schedule):
    assert np.isfinite(coin.simulate(schedule, n_runs=2).motor_output).all()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*cap on contexts")
def test_every_participants_fit_is_finite(reference):
    fits = pd.read_csv(reference / "coin_reference" / "fitted_parameters.csv", index_col=0)
    for _, fit in fits.iterrows():
        cues = [1, 2] * 170 if fit.notna()["alpha_e"] else None
        result = coin.simulate(RECOVERY, cues, coin.Parameters(**fit.dropna()), n_runs=3)
        # Under the widest priors a new context's state has heavy tails, so one run may spike.
        assert np.isfinite(result.motor_output).all()
        assert np.quantile(np.abs(result.motor_output), 0.98) < 1.5
        assert np.median(np.abs(result.motor_output), axis=0).max() < 1.5


def test_contexts_are_numbered_in_order_of_first_use():
    result = coin.simulate(np.repeat([0, 1, -1, C], [50, 125, 120, 150]))
    blamed = result.responsibilities.mean(axis=0)[[35, 100, 250]]
    assert list(blamed.argmax(axis=1)) == [0, 1, 2]
    assert blamed[0, 0] > 0.9


def test_one_particle_decomposes_exactly():
    result = coin.simulate(RECOVERY, n_runs=1, n_particles=1)
    weights = result.predicted_probabilities[0]
    states = np.nan_to_num(result.states[0])
    assert (weights * states).sum(axis=1) == pytest.approx(result.motor_output[0])
    settled = slice(100, 170)  # No context is opened here.
    changes = (weights[1:] * np.diff(states, axis=0)).sum(axis=1)
    assert np.diff(result.proper[0])[settled] == pytest.approx(changes[settled])


def test_cue_labels_and_their_order_do_not_matter():
    schedule = np.tile([1.0, -1], 20)
    first, second = (coin.simulate(schedule, cues * 20, n_runs=2) for cues in ([9, 1], ["a", (2,)]))
    assert np.array_equal(first.motor_output, second.motor_output)


def test_a_run_depends_only_on_its_seed_and_its_past():
    few = coin.simulate(RECOVERY[:80], n_runs=2)
    many = coin.simulate(RECOVERY, n_runs=5)
    assert np.array_equal(few.motor_output, many.motor_output[:2, :80])


def test_reaching_the_cap_is_reported():
    with pytest.warns(UserWarning, match="2 of 2 runs reached the cap"):
        coin.simulate(RECOVERY, parameters=coin.Parameters(max_contexts=2), n_runs=2)
    with warnings.catch_warnings(action="error"):
        assert coin.simulate(RECOVERY, n_runs=2).runs_at_cap == 0


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("perturbations", v) for v in ([], [[0, 1]], [np.inf], ["a"])],
        *[("cues", v) for v in ([1], 5, [[1], [2]])],
        ("parameters", {}),
        ("n_runs", 0),
        ("n_particles", 10**9),
        ("stationary_trials", [3]),
        ("seed", 0.5),
    ],
)
def test_bad_arguments_are_named(name, value):
    with pytest.raises(InputError, match=name):
        coin.simulate(**{"perturbations": [0, 1], name: value})


@pytest.mark.parametrize("bad", [{"rho": 1}, {"alpha": 0}, {"sigma_q": C}, {"max_contexts": 0}])
def test_bad_parameters_are_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        coin.Parameters(**bad)


def test_schedules_match_the_reference_ones(reference):
    for name in (
        "spontaneous-recovery",
        "evoked-recovery",
        "savings",
        "explicit-implicit",
        "working-memory",
    ):
        theirs = pd.read_csv(reference / "coin_reference" / f"{name.replace('-', '_')}.csv")
        ours = next(iter(PARADIGMS[name].conditions.values()))
        np.testing.assert_equal(ours.perturbations, theirs["perturbation"].to_numpy(float))
