from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import contextmem as cm
from contextmem.core.resampling import systematic
from contextmem.spatial.model.readouts import mixture_density
from contextmem.spatial.runs.scores import mean_cosine
from tests.spatial.enumeration import Exact

# Close enough that the clustering is in real doubt.
DOTS = np.array([[0.1, 0.1], [0.22, 0.16], [0.4, -0.05], [0.13, 0.2], [0.33, 0.06], [0.0, 0.02]])
METHODS = pytest.mark.parametrize("method", ["chen-liu", "fearnhead"])


@pytest.fixture(scope="module", params=[(0.01, 0.9), (1, 0.5), (10, 0.1), (0.5, 0), (100, 0.99)])
def exact(request):
    return Exact(DOTS, *request.param)


@METHODS
def test_matches_enumeration(exact, method):
    run = cm.run_filter(DOTS, exact.alpha, exact.rho, 200_000, method=method)
    assert run.histories[0].log_evidence[-1] == pytest.approx(exact.log_evidence, abs=0.01)
    for trial in range(1, 7):
        similarity = exact.similarity(trial)
        assert run.similarity(trial) == pytest.approx(similarity, abs=0.008)
        assert run.n_contexts(trial) == pytest.approx(exact.expect(trial, max) + 1, abs=0.015)
        stayed = similarity[-1, -2] if trial > 1 else 1
        assert run.change_probability()[trial - 1] == pytest.approx(1 - stayed, abs=0.008)
        for sigma_x in (0.02, 0.3):
            expected = exact.recall(trial, sigma_x)
            assert run.recall(sigma_x)[trial - 1] == pytest.approx(expected, abs=0.001)


@METHODS
@pytest.mark.parametrize("horizon", [1, 5])
def test_predictions_match_stepwise_enumeration(exact, method, horizon):
    run = cm.run_filter(DOTS, exact.alpha, exact.rho, 100_000, method=method)
    mixture = [(w, exact.predictive(m)) for m, w in exact.forecast(5, horizon).items()]
    for dot in DOTS:
        found = mixture_density(*run.forecast(5, horizon), dot)
        assert found == pytest.approx(sum(w * t.pdf(dot) for w, t in mixture), rel=0.03)

    direction = np.array([0.6, -0.8])  # A projection of a Student-t is a Student-t.

    def cdf(x):
        return sum(
            w * stats.t.cdf(x, t.df, t.loc @ direction, np.sqrt(direction @ t.shape @ direction))
            for w, t in mixture
        )

    assert stats.kstest(run.predict(5, horizon, 20_000) @ direction, cdf).statistic < 0.015


@METHODS
def test_evidence_is_unbiased_with_few_particles(method):
    truth = Exact(DOTS, 1, 0.5).log_evidence
    runs = (cm.run_filter(DOTS, 1, 0.5, 3, seed, method) for seed in range(4000))
    ratios = np.exp([run.histories[0].log_evidence[-1] - truth for run in runs])
    assert ratios.mean() == pytest.approx(1, abs=4 * stats.sem(ratios))


def test_mean_cosine_on_the_real_subjects(real):
    scores = [
        mean_cosine(subject, cm.run_filter(subject.studied, seed=seed).recall())
        for subject in real.values()
        for seed in range(10)
    ]
    assert np.mean(scores) == pytest.approx(0.110, abs=0.008)


@pytest.mark.slow
def test_fearnhead_at_least_halves_the_recall_error(real):
    errors = {"chen-liu": [], "fearnhead": []}
    for subject in real.values():
        truth = cm.run_filter(subject.studied, n_particles=10_000, seed=99).recall()
        for method, found in errors.items():
            runs = (cm.run_filter(subject.studied, seed=seed, method=method) for seed in range(5))
            found += [np.sqrt(np.mean((run.recall() - truth) ** 2)) for run in runs]
    assert np.mean(errors["fearnhead"]) < np.mean(errors["chen-liu"]) / 2


@METHODS
def test_a_seed_fixes_the_result_even_across_threads(simulated, method):
    dots = simulated["simulated-1"].studied

    def recall(seed):
        return cm.run_filter(dots, n_particles=500, seed=seed, method=method).recall()

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(recall, [7] * 8))
    assert all(np.array_equal(result, recall(7)) for result in results)
    assert not np.array_equal(recall(7), recall(8))


@METHODS
def test_the_past_does_not_depend_on_the_future(simulated, method):
    dots = simulated["simulated-2"].studied
    whole = cm.run_filter(dots, method=method)
    start = cm.run_filter(dots[:50], method=method)
    assert np.array_equal(whole.recall()[:50], start.recall())
    assert np.array_equal(whole.similarity(50), start.similarity())
    assert np.array_equal(whole.predict(50, 5), start.predict(horizon=5))


HARD_CASES = {
    "one dot": ([[0.3, 0.2]], {}),
    "one particle": (DOTS, {"n_particles": 1}),
    "identical": (np.full((100, 2), 0.5), {}),
    "collinear": (np.linspace(-0.7, 0.7, 100)[:, None] * [1, 1], {}),
    "wild": ([[0.1, 0.1]] * 400 + [[1e6, -1e6]], {"alpha": 0.001, "rho": 0.99}),
    "never sticks": (DOTS, {"rho": 0}),
    "scattered": (np.random.default_rng(0).uniform(-0.7, 0.7, (2000, 2)), {"alpha": 100, "rho": 0}),
}


@METHODS
@pytest.mark.parametrize("case", HARD_CASES)
def test_hard_cases_are_finite(case, method):
    dots, settings = HARD_CASES[case]
    run = cm.run_filter(dots, method=method, **settings)
    for result in (run.log_evidence, run.similarity(), run.recall(), run.predict(horizon=10)):
        assert np.isfinite(result).all()
    if case == "scattered":
        assert run.n_contexts() > 100


@given(
    dots=st.lists(st.tuples(st.floats(-1, 1), st.floats(-1, 1)), min_size=1, max_size=25),
    alpha=st.floats(1e-3, 100),
    rho=st.floats(0, 0.99),
    n_particles=st.integers(1, 40),
    method=st.sampled_from(["chen-liu", "fearnhead"]),
)
def test_readouts_are_probabilities(dots, alpha, rho, n_particles, method):
    run = cm.run_filter(dots, alpha, rho, n_particles, method=method)
    similarity = run.similarity()
    assert np.array_equal(similarity, similarity.T)
    assert np.linalg.eigvalsh(similarity).min() > -1e-9  # A mixture of partitions.
    assert run.forecast(None, 3)[-1].sum() == pytest.approx(1)
    assert run.forecast(None, 3)[-1].min() >= 0


@given(st.lists(st.integers(0, 50), min_size=1, max_size=20).filter(any), st.floats(0, 0.999))
def test_systematic_resampling_is_never_a_whole_copy_off(counts, offset):
    weights = np.array(counts) / sum(counts)
    chosen = np.empty(30, int)
    systematic(weights, offset, chosen)
    copies = np.bincount(chosen, minlength=len(counts))
    assert np.abs(copies - 30 * weights).max() < 1 + 1e-9
    assert not copies[weights == 0].any()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[
            ("dots", v)
            for v in ([[0, np.nan]], [1, 2], np.zeros((0, 2)), "x", DOTS * 400, [[10**400, 0]])
        ],
        *[("alpha", v) for v in (0, -1, np.nan, np.inf, "1", 10**400)],
        *[("rho", v) for v in (1, -0.1, np.nan)],
        *[("n_particles", v) for v in (0, 2.5, 10**9)],
        ("seed", -1),
        ("method", "gibbs"),
    ],
)
def test_bad_arguments_are_named(name, value):
    with pytest.raises(cm.InputError, match=name):
        cm.run_filter(**{"dots": DOTS, name: value})


@pytest.mark.parametrize(
    ("readout", "name", "value"),
    [
        ("similarity", "trial", 0),
        ("similarity", "trial", 7),
        ("recall", "sigma_x", 0),
        ("predict", "horizon", 0),
        ("predict", "n_samples", 0),
    ],
)
def test_bad_readout_arguments_are_named(readout, name, value):
    with pytest.raises(cm.InputError, match=name):
        getattr(cm.run_filter(DOTS), readout)(**{name: value})


@pytest.mark.slow
def test_a_run_that_would_take_minutes_is_refused():
    dots = np.random.default_rng(0).uniform(-0.7, 0.7, (5000, 2))
    with pytest.raises(cm.InputError, match="more than 500 contexts"):
        cm.run_filter(dots, 1e12, 0, 800, method="fearnhead")
