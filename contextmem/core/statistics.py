"""SciPy's intervals and tests, on samples that may have gaps or be too small."""

import warnings
from collections.abc import Callable

import numpy as np
import scipy  # It loads scipy.stats, which is slow, only when that is first used.
from numpy.typing import ArrayLike

from contextmem.core.arrays import Floats
from contextmem.core.estimate import UNKNOWN, Estimate
from contextmem.core.turns import checkpoint

BATCH_VALUES = 200_000  # A bootstrap goes in batches of this size, so that it can be stopped.

# A resample of a few points can be constant. Its correlation is NaN, and is left out.
warnings.filterwarnings("ignore", category=RuntimeWarning, module=__name__)


def bootstrap_mean(values: ArrayLike) -> Estimate:
    """The percentile bootstrap, as in the paper."""
    sample = _finite(values)
    if not _varies(sample):
        return _without_spread(sample)
    return Estimate(float(sample.mean()), *_bootstrap(np.mean, [sample], 4_000))


def t_mean(values: ArrayLike) -> Estimate:
    """Student's interval: with few subjects the bootstrap is too narrow to judge differences by."""
    sample = _finite(values)
    if not _varies(sample):
        return _without_spread(sample)
    low, high = scipy.stats.ttest_1samp(sample, 0).confidence_interval()
    return Estimate(float(sample.mean()), float(low), float(high))


def t_test(values: ArrayLike) -> float:
    """The two-sided p that the mean is zero."""
    sample = _finite(values)
    return float(scipy.stats.ttest_1samp(sample, 0).pvalue) if _varies(sample) else np.nan


def t_difference(first: ArrayLike, second: ArrayLike) -> Estimate:
    """Welch's interval for the first mean less the second."""
    a, b = _finite(first), _finite(second)
    if min(len(a), len(b)) < 2 or not (_varies(a) or _varies(b)):
        return UNKNOWN
    low, high = scipy.stats.ttest_ind(a, b, equal_var=False).confidence_interval()
    return Estimate(float(a.mean() - b.mean()), float(low), float(high))


def correlation(x: Floats, y: Floats) -> float:
    return float(_pearson(x, y)) if _varies(x) and _varies(y) else np.nan


def bootstrap_correlation(x: Floats, y: Floats) -> Estimate:
    if len(x) < 5 or np.isnan(value := correlation(x, y)):
        return Estimate(np.nan, np.nan, np.nan)
    return Estimate(value, *_bootstrap(_pearson, [x, y], 1_000))


def _pearson(x: Floats, y: Floats, axis: int = 0) -> Floats:
    return scipy.stats.pearsonr(x, y, axis=axis).statistic


def _bootstrap(
    statistic: Callable[..., Floats], samples: list[Floats], resamples: int
) -> tuple[float, float]:
    def of_a_batch(*batch: Floats, axis: int) -> Floats:
        checkpoint()
        return statistic(*batch, axis=axis)

    found = scipy.stats.bootstrap(
        samples,
        of_a_batch,
        n_resamples=resamples,
        batch=BATCH_VALUES // len(samples[0]) + 1,
        paired=True,
        method="percentile",
        rng=0,
    )
    low, high = np.nanquantile(found.bootstrap_distribution, [0.025, 0.975])
    return float(low), float(high)


def _finite(values: ArrayLike) -> Floats:
    array = np.asarray(values, float)
    return array[np.isfinite(array)]


def _varies(sample: Floats) -> bool:
    return len(sample) > 1 and not np.allclose(sample, sample[0], rtol=1e-12, atol=0)


def _without_spread(sample: Floats) -> Estimate:
    value = float(sample[0]) if len(sample) else np.nan
    end = value if len(sample) > 1 else np.nan
    return Estimate(value, end, end)
