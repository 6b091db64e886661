"""Random draws that NumPy does not offer."""

import math

from numpy.random import Generator

from contextmem.core.compiled import step

# Below this chance, skipping ahead to the next event is cheaper than a draw for every count.
RARE = 0.18
STRETCH = 2  # The chance falls to a third over each stretch.


@step
def count_tables(count: int, concentration: float, share: float, rng: Generator) -> int:
    """The successes among `count` draws with chances share * c / (c + k), for k = 0, 1, ...

    With a `share` of 1 this is the number of tables that `count` customers take in a Chinese
    restaurant of concentration c. A lower one keeps each table with that probability.
    """
    if 8 < count < concentration / 2:
        tables = count - _shared_tables(count, concentration, rng)
        return tables if share == 1 else rng.binomial(tables, share)

    weight = share * concentration
    tables = 0
    common = int(min(count, max(weight / RARE - concentration, 1.0)))
    for k in range(common):
        tables += rng.random() * (concentration + k) < weight
    start = common
    while start < count:
        # Chances only fall, so over each stretch skip by its first one, then thin to the true one.
        bound = concentration + start
        end = min(start + int(STRETCH * bound) + 1, count)
        mean_skip = _mean_skip(weight / bound)
        k = start + int(rng.standard_exponential() * mean_skip)
        while k < end:
            tables += rng.random() * (concentration + k) < bound
            k += 1 + int(rng.standard_exponential() * mean_skip)
        start = end
    return tables


@step
def _shared_tables(count: int, concentration: float, rng: Generator) -> int:
    """Customers who join a table, with chances k / (c + k): skip by the highest, then thin."""
    bound = count / (concentration + count)
    joined = 0
    mean_skip = _mean_skip(bound)
    k = int(rng.standard_exponential() * mean_skip)
    while k < count:
        joined += rng.random() * bound * (concentration + k) < k
        k += 1 + int(rng.standard_exponential() * mean_skip)
    return joined


@step
def _mean_skip(chance: float) -> float:
    """An exponential with this mean, rounded down, is the failures before the next success."""
    return 1 / max(-math.log(1 - chance), 1e-15)


@step
def unit_normal(mean: float, sd: float, rng: Generator) -> float:
    """A draw from a normal distribution truncated to [0, 1)."""
    low = -mean / sd
    high = (1 - mean) / sd
    while True:
        if low > 0.5:
            z = _tail(low, high, rng)
        elif high < -0.5:
            z = -_tail(-high, -low, rng)
        elif high - low > 1:
            z = rng.standard_normal()
        else:  # A narrow window near the mode: propose uniformly.
            z = low + (high - low) * rng.random()
            if rng.random() > math.exp(-z * z / 2):
                continue
        if low <= z <= high:
            return min(max(mean + sd * z, 0.0), 1 - 1e-12)


@step
def _tail(near: float, far: float, rng: Generator) -> float:
    """A standard normal between two positive bounds, by rejection from a Rayleigh distribution."""
    window = -math.expm1((near * near - far * far) / 2)
    while True:
        z = math.sqrt(near * near - 2 * math.log1p(-window * rng.random()))
        if rng.random() * z <= near:
            return min(max(z, near), far)


@step
def stick_share(gamma: float, rng: Generator) -> float:
    """Beta(1, gamma): the share of the unseen mass that something newly seen keeps."""
    return -math.expm1(-rng.standard_exponential() / gamma)
