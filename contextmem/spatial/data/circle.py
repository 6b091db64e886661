"""Whether dots fit the circle of radius 1 that the model's prior assumes."""

import numpy as np

from contextmem.core.arrays import Floats

Circle = tuple[float, float, float]  # Centre x, centre y, radius.


def misfit(studied: Floats, responses: Floats, scale_given: bool) -> str | None:
    """Why the data plainly does not fit, if it does not. A few strays are ordinary data."""
    radii = np.linalg.norm(studied, axis=1)
    outside = int((radii > 1.1).sum())
    if outside > max(1, 0.1 * len(radii)) or outside == len(radii):
        return f"{outside:,} of its {len(radii):,} dots lie outside the circle of radius 1"
    clicks = np.linalg.norm(responses[np.isfinite(responses[:, 0])], axis=1)
    if len(clicks) > 2 and np.median(clicks) > 1.5:
        return "most of its responses lie far outside the circle of radius 1 that holds its dots"
    if not scale_given and len(radii) >= 30:
        if 0 < radii.max() < 0.05 and len(np.unique(radii)) > 1:
            return "all its dots lie in a speck at the middle of the circle of radius 1"
        if studied.min() >= 0 and np.ptp(studied, axis=0).min() > 0.6:
            return "its coordinates run from 0 to 1, so the circle's centre is not at 0, 0"
    return None


def propose_circle(points: Floats, polar: bool) -> Circle:
    """A circle, in the file's units, that holds all but the wildest points."""
    low, high = np.quantile(points, [0.005, 0.995], axis=0, method="nearest")
    centre = (low + high) / 2
    if polar or (np.abs(centre) < 0.2 * (high - low).max()).all():
        centre = np.zeros(2)
    radius = np.quantile(np.linalg.norm(points - centre, axis=1), 0.995, method="nearest") or 1.0
    x, y, radius = np.round([*centre, radius], 2 - int(np.floor(np.log10(radius)))).tolist()
    return x, y, radius
