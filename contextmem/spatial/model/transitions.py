"""The Hibachi Grill Process: a Chinese Restaurant Process that tends to stay where it is.

With probability rho the last context sticks. Otherwise a context is drawn: an old one in
proportion to how often it has been drawn, or a new one in proportion to alpha. Only draws are
counted, so sticking with the last context and drawing it again are different moves.
"""

from typing import NamedTuple

from contextmem.core.compiled import step


class Grill(NamedTuple):
    alpha: float
    rho: float


@step
def move_probabilities(grill: Grill, draws: int) -> tuple[float, float, float]:
    """After `draws` draws: P(stick), P(draw an old context) per draw it has had, and P(new)."""
    stick = grill.rho if draws > 0 else 0.0  # The first trial has nothing to stick with.
    per_draw = (1 - stick) / (draws + grill.alpha)
    return stick, per_draw, per_draw * grill.alpha
