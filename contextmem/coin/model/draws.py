"""Random draws that NumPy does not offer."""

import math

from numpy.random import Generator

from contextmem.core.compiled import step

ONE_BY_ONE = 4  # Counts up to this are drawn one at a time.
BELL_VARIANCE = 1.5  # From here, a normal with the right skew is as good as the binomial.


@step
def count_tables(count: int, concentration: float, share: float, rng: Generator) -> int:
    """The successes among `count` draws with chances share * c / (c + k), for k = 0, 1, ...

    With a `share` of 1 this is the number of tables that `count` customers take in a Chinese
    restaurant of concentration c. A lower one keeps each table with that probability.

    After the first, the draws are made all at once, from a distribution with the same mean and
    variance. That keeps a trial's cost from growing with the trials before it.
    """
    weight = share * concentration
    tables = int(share == 1 or rng.random() < share)
    if count <= ONE_BY_ONE:
        for k in range(1, count):
            tables += rng.random() * (concentration + k) < weight
        return min(tables, count)

    # Sums of the chances and their powers, as integrals with the midpoint rule's correction.
    second = weight / (concentration + 1)
    near = 1 / (concentration + 1.5)
    far = 1 / (concentration + count - 0.5)
    gap = (count - 2) * near * far
    squares = gap * (near + far)
    mean = second + weight * (_log1p((count - 2) * near) - squares * (1 / 24))
    mean_square = second**2 + weight**2 * gap * (
        1 - (near * near + near * far + far * far) * (1 / 12)
    )
    variance = mean - mean_square
    if variance > BELL_VARIANCE:
        mean_cube = second**3 + weight**3 * squares / 2
        lean = (mean - 3 * mean_square + 2 * mean_cube) / (6 * variance)
        z = rng.standard_normal()
        drawn = mean + math.sqrt(variance - 1 / 12) * z + lean * (z * z - 1)
        return tables + min(max(int(drawn + 0.5), 0), count - 1)
    failures = count - 1 - mean
    if failures < mean:
        return tables + count - 1 - min(_rare_events(failures, variance, rng), count - 1)
    return tables + min(_rare_events(mean, variance, rng), count - 1)


@step
def _rare_events(mean: float, variance: float, rng: Generator) -> int:
    """A binomial draw with this mean and variance, whose number of tries need not be whole."""
    target = rng.random()
    if target < 1 - mean:
        return 0
    chance = min(max(1 - variance / mean, 1e-9), 0.99)
    tries = mean / chance
    odds = chance / (1 - chance)
    probability = math.exp(tries * _log1p(-chance))
    events = 0
    while target >= probability > 0 and events < tries:
        target -= probability
        probability *= odds * (tries - events) / (events + 1)
        events += 1
    return events


@step
def _log1p(x: float) -> float:
    """The library's is several times slower than its log, and is only needed near 0."""
    return math.log(1 + x) if abs(x) > 0.01 else x * (1 - x * (1 / 2 - x * (1 / 3 - x / 4)))


@step
def unit_normal(mean: float, sd: float, rng: Generator) -> float:
    """A draw from a normal distribution truncated to [0, 1)."""
    drawn = mean + sd * rng.standard_normal()
    if 0 <= drawn < 1 - 1e-12:  # Nearly always.
        return drawn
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
