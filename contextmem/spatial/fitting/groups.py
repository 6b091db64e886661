"""A group's stickiness and pull, whether two groups differ, and how many people that takes.

People's likelihoods are pooled. The mean of their estimates would lean toward 0.5, the more so the
sloppier they are, and so would take sloppiness for a difference.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy
from scipy import special

from contextmem.core.arrays import Floats, Ints
from contextmem.core.errors import InputError
from contextmem.core.estimate import UNKNOWN, Estimate, estimate_on
from contextmem.core.parallel import in_stages
from contextmem.core.statistics import t_difference, t_mean
from contextmem.core.wording import some_of
from contextmem.spatial.data.subject import Subject, by_name
from contextmem.spatial.fitting.fit import Fit, Subjects, fit_group
from contextmem.spatial.fitting.stickiness import ALLOWANCE, RHO_EDGES

MEASURES = {"rho": "Stickiness ρ", "pull": "Pull of contexts"}
EDGES = np.linspace(0, 1, 101)
MEANS = (EDGES[1:] + EDGES[:-1]) / 2
DIFFERENCE_EDGES = np.linspace(-0.995, 0.995, 200)
DIFFERENCES = (DIFFERENCE_EDGES[1:] + DIFFERENCE_EDGES[:-1]) / 2
FEWEST = 2
FEWEST_FOR_POWER = 3
LARGE_PILOT = 20


class Comparison(NamedTuple):
    a: Estimate
    b: Estimate
    difference: Estimate  # A less B.
    n_a: int  # How many people counted.
    n_b: int


def compare(
    group_a: Subjects, group_b: Subjects, paired: bool = False, seed: int = 0
) -> pd.DataFrame:
    """A row for each `measure`, "rho" and "pull": A's mean less B's, with its 95% interval.

    `n_a` and `n_b` are how many people counted. With `paired`, the groups are the same people, who
    are matched by name.
    """
    if not isinstance(paired, bool | np.bool_):
        raise InputError(f"paired must be True or False, not {paired!r}")
    groups = by_name(group_a), by_name(group_b)
    check_comparable(*(group.values() for group in groups))
    if paired:
        _partners(*groups)  # Refused before the wait.
    fits = in_stages([partial(fit_group, list(group.values()), seed) for group in groups])
    a, b = (dict(zip(*each, strict=True)) for each in zip(groups, fits, strict=True))
    return comparison_table(compare_fits(a, b, paired))


def check_comparable(a: Iterable[Subject], b: Iterable[Subject]) -> None:
    first, second = (next(iter(group)).space for group in (a, b))
    if first.dims != second.dims:
        raise InputError(
            f"{first} cannot be compared with {second}: their pulls are on other scales"
        )


def comparison_table(found: Mapping[str, Comparison]) -> pd.DataFrame:
    rows = [
        (measure, *each.difference, each.n_a, each.n_b, each.a.value, each.b.value)
        for measure, each in found.items()
    ]
    columns = "measure", "difference", "low", "high", "n_a", "n_b", "mean_a", "mean_b"
    return pd.DataFrame(rows, columns=columns)


def compare_fits(a: Mapping[str, Fit], b: Mapping[str, Fit], paired: bool) -> dict[str, Comparison]:
    if not paired:
        rhos = _beliefs(list(a.values())), _beliefs(list(b.values()))
        x, y = _pulls(list(a.values())), _pulls(list(b.values()))
        pull = Comparison(t_mean(x), t_mean(y), t_difference(x, y), len(x), len(y))
        return {"rho": _rhos_compared(*rhos, paired=False), "pull": pull}
    pairs = [(a[first], b[second]) for first, second in _partners(a, b)]
    with_rhos = [pair for pair in pairs if len(_beliefs(pair)) == 2]
    first, second = (_beliefs([pair[side] for pair in with_rhos]) for side in (0, 1))
    both = np.reshape([each for each in map(_pulls, pairs) if len(each) == 2], (-1, 2)).T
    difference = t_mean(both[0] - both[1]) if both.shape[1] >= FEWEST else UNKNOWN
    return {
        "rho": _rhos_compared(first, second, paired=True),
        "pull": Comparison(t_mean(both[0]), t_mean(both[1]), difference, *[both.shape[1]] * 2),
    }


def group_rho(fits: Sequence[Fit]) -> Estimate:
    """Of those who have a rho."""
    return _group_estimate(_beliefs(fits))


def group_pull(fits: Sequence[Fit]) -> Estimate:
    return t_mean(_pulls(fits))


def power(fits: Sequence[Fit], measure: str, difference: float, sizes: Ints) -> Floats | None:
    """The chance that two groups of each size, of people like these, show this difference.

    It allows for the share of them who give no estimate. None if too few of them give one.
    """
    value, low, high = np.transpose([getattr(fit, measure) for fit in fits])
    if (known := np.isfinite(value)).sum() < FEWEST_FOR_POWER:
        return None
    # Estimates vary about as much as each is unsure, at least, though a small group may hide that.
    unsure = np.median((high - low)[known] / 4) if known.sum() < LARGE_PILOT else 0
    variance = max(value[known].var(ddof=1), unsure**2, 1e-12)
    floor = _allowance(value[known].mean()) ** 2 if measure == "rho" else 0
    counted = np.maximum(sizes * known.mean(), 1.5)
    sampling = np.sqrt(2 * variance / counted)
    reach = np.hypot(special.stdtrit(2 * counted - 2, 0.975) * sampling, 1.96 * np.sqrt(2 * floor))
    return special.ndtr((difference - reach) / sampling)


def _beliefs(fits: Sequence[Fit]) -> list[Floats]:
    return [fit.belief for fit in fits if fit.belief is not None]


def _pulls(fits: Sequence[Fit]) -> list[float]:
    return [fit.pull.value for fit in fits if np.isfinite(fit.pull.value)]


def _partners(a: Mapping[str, object], b: Mapping[str, object]) -> list[tuple[str, str]]:
    """A name may begin with its group's, as in control/ann."""
    first, second = ({str(name).rpartition("/")[2]: name for name in group} for group in (a, b))
    if len(first) < len(a) or len(second) < len(b):
        raise InputError("To be paired, nobody may be in one group twice")
    if not (pairs := [(first[name], second[name]) for name in first if name in second]):
        raise InputError(
            f"People are paired by name, but none of {some_of(first)} is among {some_of(second)}"
        )
    return pairs


def _rhos_compared(a: list[Floats], b: list[Floats], paired: bool) -> Comparison:
    difference = UNKNOWN
    if min(len(a), len(b)) >= FEWEST:
        belief = _of_pairs(a, b) if paired else np.convolve(_of_mean(a), _of_mean(b)[::-1])
        difference = estimate_on(belief, DIFFERENCE_EDGES)
    return Comparison(_group_estimate(a), _group_estimate(b), difference, len(a), len(b))


def _group_estimate(beliefs: list[Floats]) -> Estimate:
    return estimate_on(_of_mean(beliefs), EDGES) if beliefs else UNKNOWN


def _of_mean(beliefs: list[Floats]) -> Floats:
    """The belief, on MEANS, in the mean of a Beta distribution whose spread is summed out."""
    means = MEANS[:, None, None]
    tightness = np.geomspace(2, 200, 8)[:, None]
    people = np.diff(special.betainc(means * tightness, (1 - means) * tightness, RHO_EDGES))
    belief = _pooled(people, np.array(beliefs) / np.diff(RHO_EDGES))
    return _widened(belief, _allowance(float(belief @ MEANS)))


def _of_pairs(a: list[Floats], b: list[Floats]) -> Floats:
    """The belief, on DIFFERENCES, in the mean of a normal distribution of people's changes."""
    middles = (RHO_EDGES[1:] + RHO_EDGES[:-1]) / 2
    first, second = (
        [np.interp(MEANS, middles, each / np.diff(RHO_EDGES)) for each in side] for side in (a, b)
    )
    changes = np.array([np.convolve(x, y[::-1]) for x, y in zip(first, second, strict=True)])
    changes /= np.convolve(np.ones(len(MEANS)), np.ones(len(MEANS)))  # The levels that allow each.
    spreads = np.geomspace(0.02, 0.5, 8)[:, None]
    people = special.softmax(-0.5 * ((DIFFERENCES[:, None, None] - DIFFERENCES) / spreads) ** 2, 2)
    allowances = [_allowance(_group_estimate(side).value) for side in (a, b)]
    return _widened(_pooled(people, changes), math.hypot(*allowances))


def _pooled(people: Floats, likelihoods: Floats) -> Floats:
    """From (means, spreads, cells) populations and (people, cells) likelihoods."""
    return special.softmax(np.log(people @ likelihoods.T + 1e-300).sum(axis=2)).sum(axis=1)


def _allowance(rho: float) -> float:
    """People who answer alike share the fit's error, so it does not average out over a group."""
    return 2 * ALLOWANCE * float(np.sqrt(1 - rho))


def _widened(belief: Floats, sd: float) -> Floats:
    return scipy.ndimage.gaussian_filter1d(belief, sd * len(MEANS))
