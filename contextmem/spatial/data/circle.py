"""Whether dots fit the circle of radius 1 that the model's prior assumes."""

from collections.abc import Sequence

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.spatial.data.layouts import CONFIRMED, GAME_COLUMNS, Layout
from contextmem.spatial.data.subject import Subject
from contextmem.tables.questions import Question
from contextmem.tables.roles import Roles
from contextmem.tables.table import plain

Circle = tuple[float, float, float]  # Centre x, centre y, radius.


class NeedsCircle(Question):
    def __init__(self, problem: str, proposal: Circle = (0, 0, 1)) -> None:
        x, y, radius = self.proposal = proposal
        circle = {"centre": (_brief(x), _brief(y)), "radius": _brief(radius)}
        remedy = (
            "Give the circle in the file's units. It is at least as large as {}, which just holds "
            "the dots. Screen pixels also need {}"
        )
        super().__init__(problem, remedy, circle, {"y_down": True})


def _brief(number: float) -> float:
    return int(number) if number == int(number) else number


def check_circle(columns: Roles, subjects: Sequence[Subject], layout: Layout) -> None:
    if not subjects:
        return
    table = columns.table
    dots = np.concatenate([subject.studied for subject in subjects])
    scale_given = layout.radius is not None or table.has(CONFIRMED) or table.has(*GAME_COLUMNS)
    problems = (
        f"{table.source}, subject {subject.name}: {problem}"
        for subject in subjects
        if (problem := _misfit(subject) or (not scale_given and odd_scale(subject.studied)))
    )
    problem = next(problems, None)
    # The project's own columns promise its units. Other columns may be in PsychoPy's heights.
    is_foreign = plain(columns.get("x") or "") != "x" and not scale_given
    if is_foreign and len(dots) >= 20 and 0 < np.abs(dots).max() <= 0.5:
        problem = (
            f"{table.source}: every dot is within 0.5 of the centre, so the radius may not be 1"
        )
    if problem:
        polar = "r" in columns
        offset = np.zeros(2) if polar or layout.centre is None else layout.centre
        points = dots * (1, -1 if layout.y_down else 1) * (layout.radius or 1) + offset
        raise NeedsCircle(problem, circle_around(points, polar or 0 < np.abs(points).max() <= 0.5))


def odd_scale(studied: Floats) -> str | None:
    """Why dots that do lie in the circle seem to be in other units, if they do."""
    radii = np.linalg.norm(studied, axis=1)
    if len(radii) < 30:
        return None
    if 0 < radii.max() < 0.05 and len(np.unique(radii)) > 1:
        return "all its dots lie in a speck at the middle of the circle of radius 1"
    if studied.min() >= 0 and np.ptp(studied, axis=0).min() > 0.6:
        return "its coordinates run from 0 to 1, so the circle's centre is not at 0, 0"
    return None


def _misfit(subject: Subject) -> str | None:
    """Why the data plainly does not fit, if it does not. A few strays are ordinary data."""
    radii = np.linalg.norm(subject.studied, axis=1)
    outside = int((radii > 1.1).sum())
    if outside > max(1, 0.1 * len(radii)) or outside == len(radii):
        return f"{outside:,} of its {len(radii):,} dots lie outside the circle of radius 1"
    for responses in (subject.recalled, subject.predictions.position):
        clicks = np.linalg.norm(responses[np.isfinite(responses[:, 0])], axis=1)
        if len(clicks) > 2 and np.median(clicks) > 1.5:
            return (
                "most of its responses lie far outside the circle of radius 1 that holds its dots"
            )
    return None


def circle_around(points: Floats, centred: bool) -> Circle:
    """A circle, in the file's units, that holds all but the wildest points."""
    low, high = np.quantile(points, [0.005, 0.995], axis=0, method="nearest")
    centre = (low + high) / 2
    if centred or (np.abs(centre) < 0.2 * (high - low).max()).all():
        centre = np.zeros(2)
    radius = np.quantile(np.linalg.norm(points - centre, axis=1), 0.995, method="nearest") or 1.0
    x, y, radius = np.round([*centre, radius], 2 - int(np.floor(np.log10(radius)))).tolist()
    return x, y, radius
