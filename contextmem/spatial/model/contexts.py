"""A context: a 2-D Gaussian whose mean and covariance are learned from its dots.

Under the Normal-inverse-Wishart prior a context needs only its number of dots, its centre (x, y)
and its scatter matrix Lambda (xx, xy, yy). Most particles hold the same few contexts, so each
distinct one is stored once, in a pool. Adding a dot leaves the old entry alone and appends a child:
a context's dots are the `trial` fields along its chain of parents.
"""

import math

import numpy as np

from contextmem.core.arrays import Floats, Record, Records, record_type
from contextmem.core.compiled import step

# The authors' prior, for a circle of radius 1.
MU_0 = (0.04334575, 0.02048786)
KAPPA_0 = 0.0255663956
NU_0 = 2.7844579
LAMBDA_0 = 0.00523967

EMPTY = 0  # The pool's first entry: the prior, with no dots.

# `weight` is the share of belief that the dot of `trial` belongs here, just after that trial.
# `density` and `child` are worked out once a trial, and `seen_at` says for which.
CONTEXT = record_type("x y xx xy yy weight density", "n_dots trial parent child seen_at")


def new_pool(capacity: int) -> Records:
    pool = np.empty(capacity + 1, CONTEXT)
    pool[EMPTY] = (*MU_0, LAMBDA_0, 0, LAMBDA_0, 0, 0, 0, 0, EMPTY, EMPTY, 0)
    return pool


@step
def add_dot(parent: Record, dot: Floats, child: Record) -> None:
    """Write to `child` the statistics of `parent` with one more dot."""
    kappa = KAPPA_0 + parent.n_dots
    dx, dy = dot[0] - parent.x, dot[1] - parent.y
    gain = kappa / (kappa + 1)
    child.xx = parent.xx + gain * dx * dx
    child.xy = parent.xy + gain * dx * dy
    child.yy = parent.yy + gain * dy * dy
    child.x = parent.x + dx / (kappa + 1)
    child.y = parent.y + dy / (kappa + 1)
    child.n_dots = parent.n_dots + 1


@step
def student_t(context: Record) -> tuple[float, float, float]:
    """The predictive's degrees of freedom, its shape as a multiple of Lambda, and det(Lambda)."""
    kappa = KAPPA_0 + context.n_dots
    freedom = NU_0 + context.n_dots - 1
    # The floor holds in exact arithmetic; far-off collinear dots could round below it.
    determinant = max(context.xx * context.yy - context.xy**2, LAMBDA_0**2)
    return freedom, (kappa + 1) / (kappa * freedom), determinant


@step
def density(context: Record, dot: Floats) -> float:
    """How well the context predicts `dot`: its posterior predictive density."""
    freedom, scale, determinant = student_t(context)
    dx, dy = dot[0] - context.x, dot[1] - context.y
    spread = max(context.yy * dx * dx - 2 * context.xy * dx * dy + context.xx * dy * dy, 0.0)
    falloff = math.log(1 + spread / (determinant * scale * freedom))
    return math.exp(-(freedom + 2) / 2 * falloff) / (2 * math.pi * scale * math.sqrt(determinant))


@step
def predictive_point(context: Record, tail: float, cos: float, sin: float) -> tuple[float, float]:
    """The point, in one direction, beyond which a share `tail` of the predictive lies."""
    freedom, scale, determinant = student_t(context)
    reach = math.sqrt(scale * freedom * (tail ** (-2 / freedom) - 1) / context.xx)
    return (
        context.x + reach * context.xx * cos,
        context.y + reach * (context.xy * cos + math.sqrt(determinant) * sin),
    )


@step
def covariance(context: Record) -> tuple[float, float, float]:
    """E[Sigma] as (xx, xy, yy), for a context with at least one dot."""
    divisor = NU_0 + context.n_dots - 3
    return context.xx / divisor, context.xy / divisor, context.yy / divisor


@step
def recall_shift(context: Record, dot: Floats, sigma_x: float) -> tuple[float, float]:
    """From `dot` to the precision-weighted mean of its memory trace and the context's centre."""
    xx, xy, yy = covariance(context)
    noise = sigma_x * sigma_x
    xx = xx + noise
    yy = yy + noise
    dx, dy = context.x - dot[0], context.y - dot[1]
    gain = noise / max(xx * yy - xy * xy, noise * noise)
    return gain * (yy * dx - xy * dy), gain * (xx * dy - xy * dx)


def ellipse(contexts: Records) -> Floats:
    """(contexts, 5): centre, half-axes and angle of the outline two standard deviations out."""
    xx, xy, yy = covariance(contexts)
    mean = (xx + yy) / 2
    gap = np.hypot((xx - yy) / 2, xy)
    long = 2 * np.sqrt(mean + gap)
    short = 2 * np.sqrt(np.maximum(mean - gap, 0))
    return np.column_stack([contexts.x, contexts.y, long, short, np.arctan2(2 * xy, xx - yy) / 2])
