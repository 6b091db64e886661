"""A context: a Gaussian whose centre and spread are learned from its dots.

A context needs only its number of dots, its centre (x, y) and its scatter matrix (xx, xy, yy). In
the disc its prior is Normal-inverse-Wishart. On a line or a ring it has only x and xx, and the
prior on its centre is flat. The steps here are the only ones that tell these apart.

Most particles hold the same few contexts, so each distinct one is stored once, in a pool. Adding a
dot leaves the old entry alone and appends a child: a context's dots are the `trial` fields along
its chain of parents.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from contextmem.core.arrays import Floats, Record, Records, record_type
from contextmem.core.compiled import step
from contextmem.spatial.model.spaces import IN_DISC, ON_RING, PAPERS_SIZE, Space, wrap
from contextmem.tables.limits import MAX_TRIALS

EMPTY = 0  # The pool's first entry: the prior, with no dots.

# `weight` is the share of belief that the dot of `trial` belongs here, just after that trial.
# `density` and `child` are worked out once a trial, and `seen_at` says for which.
CONTEXT = record_type("x y xx xy yy weight density", "n_dots trial parent child seen_at")

# Gamma((f + 1) / 2) / (Gamma(f / 2) sqrt(pi)), by the degrees of freedom f of a Student-t.
_T_HEIGHTS = np.exp(
    np.diff([0, *(math.lgamma(f / 2) for f in range(1, MAX_TRIALS + 7))]) - math.log(math.pi) / 2
)


class ContextPrior(NamedTuple):
    """What a context is expected to look like before it has any dots. It is the twin of Grill."""

    space: int
    x: float  # Its centre,
    y: float
    kappa: float  # which is worth this many dots.
    scatter: float  # Its scatter along each axis,
    nu: float  # which is worth this many.
    widest: float = math.inf  # With more scatter than this for each dot, it takes no more.


@lru_cache(maxsize=256)
def context_prior(space: Space, size: float | None = None) -> ContextPrior:
    """`size` is the spread that a context is expected to have."""
    size = size or space.usual_size
    if space.code != IN_DISC:
        return ContextPrior(space.code, 0.0, 0.0, 0.0, 4 * size**2, 4.0)
    # The authors' values. Kappa grows with the scatter, so that contexts still open all over.
    growth = (size / PAPERS_SIZE) ** 2
    return ContextPrior(
        IN_DISC, 0.04334575, 0.02048786, 0.0255663956 * growth, 0.00523967 * growth, 2.7844579
    )


def new_pool(prior: ContextPrior, capacity: int = 0) -> Records:
    pool = np.empty(capacity + 1, CONTEXT)
    pool[EMPTY] = (prior.x, prior.y, prior.scatter, 0, prior.scatter, 0, 0, 0, 0, EMPTY, EMPTY, 0)
    return pool


@step
def offset_along(prior: ContextPrior, context: Record, dot: Floats) -> float:
    offset = dot[0] - context.x
    return wrap(offset) if prior.space == ON_RING else offset


@step
def add_dot(prior: ContextPrior, parent: Record, dot: Floats, child: Record) -> None:
    """Write to `child` the statistics of `parent` with one more dot."""
    kappa = prior.kappa + parent.n_dots
    gain = kappa / (kappa + 1)
    dx = offset_along(prior, parent, dot)
    dy = dot[1] - parent.y if prior.space == IN_DISC else 0.0
    child.xx = parent.xx + gain * dx * dx
    child.xy = parent.xy + gain * dx * dy
    child.yy = parent.yy + gain * dy * dy
    child.x = parent.x + dx / (kappa + 1)
    child.y = parent.y + dy / (kappa + 1)
    child.n_dots = parent.n_dots + 1


@step
def student_t(prior: ContextPrior, context: Record) -> tuple[float, float]:
    """The predictive's degrees of freedom, and its shape as a multiple of the scatter."""
    kappa = prior.kappa + context.n_dots
    freedom = prior.nu + context.n_dots - 1
    return freedom, (kappa + 1) / (kappa * freedom)


@step
def determinant_of(prior: ContextPrior, context: Record) -> float:
    # The floor holds in exact arithmetic; far-off collinear dots could round below it.
    return max(context.xx * context.yy - context.xy**2, prior.scatter**2)


@step
def density(prior: ContextPrior, context: Record, dot: Floats) -> float:
    """How well the context predicts `dot`: its posterior predictive density."""
    if context.xx + context.yy > prior.widest * (prior.nu + context.n_dots):
        return 0.0
    if prior.space != IN_DISC:
        return _density_along(prior, context, dot)
    freedom, scale = student_t(prior, context)
    determinant = determinant_of(prior, context)
    dx, dy = dot[0] - context.x, dot[1] - context.y
    spread = max(context.yy * dx * dx - 2 * context.xy * dx * dy + context.xx * dy * dy, 0.0)
    falloff = math.log(1 + spread / (determinant * scale * freedom))
    return math.exp(-(freedom + 2) / 2 * falloff) / (2 * math.pi * scale * math.sqrt(determinant))


@step
def _density_along(prior: ContextPrior, context: Record, dot: Floats) -> float:
    if context.n_dots == 0:
        return 0.5
    freedom, scale = student_t(prior, context)
    width = context.xx * scale * freedom
    offset = offset_along(prior, context, dot)
    power = int(freedom) + 1
    total = math.sqrt(width / (width + offset**2)) ** power
    if prior.space == ON_RING:  # The tails go on round it, both ways.
        total += math.sqrt(width / (width + (offset - 2) ** 2)) ** power
        total += math.sqrt(width / (width + (offset + 2) ** 2)) ** power
    return total * _T_HEIGHTS[int(freedom)] / math.sqrt(width)


@step
def is_flat(prior: ContextPrior, context: Record) -> bool:
    """Whether it predicts every place alike."""
    return prior.space != IN_DISC and context.n_dots == 0


@step
def sample(
    prior: ContextPrior, context: Record, tail: float, cos: float, sin: float, point: Floats
) -> None:
    """Write a draw from the predictive to `point`, given a uniform `tail` and direction.

    It is the point in that direction beyond which a share `tail` lies. On a line it is the shadow
    of that point, since one coordinate of a Student-t is a Student-t.
    """
    if is_flat(prior, context):
        point[0] = 1 - 2 * tail
        return
    freedom, scale = student_t(prior, context)
    reach = math.sqrt(scale * freedom * (tail ** (-2 / freedom) - 1) / context.xx)
    point[0] = context.x + reach * context.xx * cos
    if prior.space == IN_DISC:
        across = math.sqrt(determinant_of(prior, context))
        point[1] = context.y + reach * (context.xy * cos + across * sin)
    elif prior.space == ON_RING:
        point[0] = wrap(point[0])


@step
def covariance(prior: ContextPrior, context: Record) -> tuple[float, float, float]:
    """E[Sigma] as (xx, xy, yy), for a context with at least one dot."""
    divisor = prior.nu + context.n_dots - 3
    return context.xx / divisor, context.xy / divisor, context.yy / divisor


@step
def add_recall_shift(
    prior: ContextPrior, context: Record, dot: Floats, sigma_x: float, weight: float, shift: Floats
) -> None:
    """From `dot` to the precision-weighted mean of its memory trace and the context's centre."""
    xx, xy, yy = covariance(prior, context)
    noise = sigma_x * sigma_x
    xx = xx + noise
    dx = -offset_along(prior, context, dot)
    if prior.space != IN_DISC:
        shift[0] += weight * dx * noise / xx
        return
    yy = yy + noise
    dy = context.y - dot[1]
    gain = weight * noise / max(xx * yy - xy * xy, noise * noise)
    shift[0] += gain * (yy * dx - xy * dy)
    shift[1] += gain * (xx * dy - xy * dx)


@step
def put_centre(prior: ContextPrior, context: Record, point: Floats) -> None:
    point[0] = context.x
    if prior.space == IN_DISC:
        point[1] = context.y


@step
def round_variance(prior: ContextPrior, context: Record, blur: float) -> float:
    """That of a round Gaussian which is about as high as the predictive, once that is blurred."""
    _, scale = student_t(prior, context)
    xx = scale * context.xx + blur**2
    if prior.space != IN_DISC:
        return xx
    return math.sqrt(max(xx * (scale * context.yy + blur**2) - (scale * context.xy) ** 2, 1e-12))


def ellipse(prior: ContextPrior, contexts: Records) -> Floats:
    """(contexts, 5): centre, half-axes and angle of the outline two standard deviations out."""
    xx, xy, yy = covariance(prior, contexts)
    mean = (xx + yy) / 2
    gap = np.hypot((xx - yy) / 2, xy)
    long = 2 * np.sqrt(mean + gap)
    short = 2 * np.sqrt(np.maximum(mean - gap, 0))
    return np.column_stack([contexts.x, contexts.y, long, short, np.arctan2(2 * xy, xx - yy) / 2])
