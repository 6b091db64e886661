"""Ways to pick from weighted alternatives."""

from contextmem.core.arrays import Floats, Ints
from contextmem.core.compiled import step


@step
def pick(weights: Floats, count: int, target: float) -> int:
    """Which of the first `count` weights covers `target`, a point between 0 and their sum."""
    chosen = 0
    for index in range(count):
        if weights[index] > 0:  # Rounding must never land on an impossible choice.
            chosen = index
            target -= weights[index]
            if target < 0:
                break
    return chosen


@step
def normalise(weights: Floats) -> float:
    """Scale `weights` to sum to 1, and return what they summed to."""
    total = 0.0
    for weight in weights:
        total += weight
    for index in range(len(weights)):
        weights[index] /= total
    return total


@step
def systematic(weights: Floats, offset: float, chosen: Ints) -> None:
    """Fill `chosen`, in order, with the indices under an even comb laid over the weights.

    `weights` sum to 1 and `offset` is uniform on [0, 1). Index i appears n * weights[i] times on
    average, and never a whole copy more or less than that.
    """
    last = len(weights) - 1
    while last > 0 and weights[last] == 0:
        last -= 1
    index = 0
    covered = weights[0]
    for tooth in range(len(chosen)):
        while covered * len(chosen) <= tooth + offset and index < last:
            index += 1
            covered += weights[index]
        chosen[tooth] = index
