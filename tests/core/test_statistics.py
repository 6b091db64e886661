import numpy as np
import pytest

from contextmem.core import statistics

# Student's (1908) differences in hours of sleep, with a gap.
SLEEP = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4, np.nan]


def test_students_own_example():
    assert statistics.t_mean(SLEEP) == pytest.approx((1.58, 0.7001142, 2.4598858))
    assert statistics.t_test(SLEEP) == pytest.approx(0.002833, abs=1e-6)


def test_bootstraps_approach_normal_theory():
    x, noise = np.random.default_rng(0).normal(0, 1, (2, 2000))
    margin = 1.96 * x.std() / np.sqrt(2000) * np.array([0, -1, 1])
    assert statistics.bootstrap_mean(x) == pytest.approx(x.mean() + margin, abs=0.003)
    fisher = np.arctanh(np.corrcoef(x, x + noise)[0, 1]) + np.array([0, -1.96, 1.96]) / np.sqrt(
        1997
    )
    assert statistics.bootstrap_correlation(x, x + noise) == pytest.approx(
        np.tanh(fisher), abs=0.004
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("sample", "expected"), [([], [np.nan] * 3), ([2], [2, np.nan, np.nan]), ([2, 2], [2, 2, 2])]
)
def test_too_little_data_gives_no_interval(sample, expected):
    np.testing.assert_equal(list(statistics.t_mean(sample)), expected)
    np.testing.assert_equal(list(statistics.bootstrap_mean(sample)), expected)
    assert np.isnan(statistics.t_test(sample))
