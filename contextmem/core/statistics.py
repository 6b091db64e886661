"""Estimates with their uncertainty."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from contextmem.core.arrays import Floats
from contextmem.core.estimate import Estimate

RESAMPLES = 4_000


def _finite(values: ArrayLike) -> Floats:
    array = np.asarray(values, float)
    return array[np.isfinite(array)]


def _too_few(sample: Floats) -> Estimate:
    return Estimate(float(sample[0]) if len(sample) else np.nan, np.nan, np.nan)


def bootstrap_mean(values: ArrayLike) -> Estimate:
    """The percentile bootstrap, as in the paper."""
    sample = _finite(values)
    if len(sample) < 2:
        return _too_few(sample)
    means = np.random.default_rng(0).choice(sample, (RESAMPLES, len(sample))).mean(axis=1)
    return Estimate(float(sample.mean()), *map(float, np.quantile(means, [0.025, 0.975])))


def t_mean(values: ArrayLike) -> Estimate:
    """Student's interval: with few subjects the bootstrap is too narrow to judge differences by."""
    sample = _finite(values)
    if len(sample) < 2:
        return _too_few(sample)
    mean = float(sample.mean())
    margin = float(special.stdtrit(len(sample) - 1, 0.975) * _standard_error(sample))
    return Estimate(mean, mean - margin, mean + margin)


def t_test(values: ArrayLike) -> float:
    """The two-sided p that the mean is zero."""
    sample = _finite(values)
    if len(sample) < 2 or not (error := _standard_error(sample)):
        return np.nan
    return float(2 * special.stdtr(len(sample) - 1, -abs(sample.mean()) / error))


def _standard_error(sample: Floats) -> float:
    return float(sample.std(ddof=1) / np.sqrt(len(sample)))


def correlation(x: Floats, y: Floats) -> float:
    x, y = x - x.mean(), y - y.mean()
    spread = np.sqrt((x * x).sum() * (y * y).sum())
    return float((x * y).sum() / spread) if spread > 0 else np.nan


def bootstrap_correlation(x: Floats, y: Floats) -> Estimate:
    if len(x) < 5 or np.isnan(value := correlation(x, y)):
        return Estimate(np.nan, np.nan, np.nan)
    rng = np.random.default_rng(0)
    picks = (rng.integers(len(x), size=len(x)) for _ in range(RESAMPLES // 4))
    resampled = [correlation(x[pick], y[pick]) for pick in picks]
    return Estimate(value, *map(float, np.nanquantile(resampled, [0.025, 0.975])))
