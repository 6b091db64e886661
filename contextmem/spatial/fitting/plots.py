"""Figures of fitted people."""

from collections.abc import Sequence

import numpy as np

from contextmem.core.estimate import Estimate
from contextmem.core.seeds import Seed, generator
from contextmem.core.statistics import t_mean
from contextmem.plotting.figure import Figure, as_text
from contextmem.plotting.palette import MODEL, NEUTRAL, PEOPLE, faded
from contextmem.plotting.traces import arrows, dots, forest, line, whiskers
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.fitting.fit import Fit
from contextmem.spatial.fitting.pull import Lean
from contextmem.spatial.fitting.stickiness import ALPHAS, Stickiness, own_stickiness
from contextmem.spatial.runs.run import run_filter
from contextmem.spatial.runs.scores import running_mean
from contextmem.spatial.simulation.bias import bias_terms
from contextmem.spatial.simulation.samples import with_response_noise

MOST_NAMED = 16
MOST_SHOWN = 200  # Predictions in a panel.
CLOUD_SIZE = 600


def by_stickiness(fits: Sequence[Fit]) -> list[int]:
    """The places of those who have a rho, in the order of their rows."""
    fitted = [place for place, fit in enumerate(fits) if fit.stickiness]
    return sorted(fitted, key=lambda place: round(fits[place].rho.value, 2))


def everyone(group: Sequence[Subject], fits: Sequence[Fit], chosen: int, who: str) -> Figure:
    order = by_stickiness(fits)
    figure = Figure(min(130 + 24 * len(order), 420), [f"Stickiness of {who}"])
    rhos = [fits[place].rho for place in order]
    names = [group[place].label for place in order]
    stickiness_rows(figure, 0, rhos, names, order.index(chosen) if chosen in order else None)
    own = running_mean(np.array([own_stickiness(each) for each in group]))[-1]
    mark_truth(figure, 0, own, len(order))
    return figure


def stickiness_rows(
    figure: Figure, panel: int, rhos: Sequence[Estimate], names: Sequence[str], chosen: int | None
) -> None:
    """A row for each person, with their 95% interval."""
    is_crowded = len(rhos) > MOST_NAMED
    rows = np.arange(len(rhos))
    for is_chosen in (False, True):
        shown = rows[(rows == chosen) == is_chosen]
        if not len(shown):
            continue
        colour = faded(PEOPLE, 1 if is_chosen or chosen is None else 0.5)
        size = 15 if is_chosen else 5 if is_crowded else 11
        points = np.array([[rhos[row].value, row] for row in shown])
        more = {
            "error_x": whiskers([rhos[row] for row in shown], colour),
            "hovertext": [as_text(f"{names[row]}: ρ {rhos[row]:.2f}") for row in shown],
            "hoverinfo": "text",
        }
        figure.add(dots(points, colour, size=size) | more, panel=panel)
    named = [row for row in rows.tolist() if row == chosen or not is_crowded]
    x = {"title": "Stickiness ρ, with its 95% interval", "range": [0, 1.02], "showgrid": True}
    y = {
        "range": [len(rhos) - 0.4, -0.6],
        "tickvals": named,
        "ticktext": [as_text(names[row][:24]) for row in named],
        "showticklabels": bool(named),
        "showgrid": False,
    }
    figure.axes(panel, x | {"fixedrange": True}, y | {"fixedrange": True})


def mark_truth(
    figure: Figure, panel: int, rho: float, n_rows: int, name: str = "The experiment's own"
) -> None:
    if np.isfinite(rho):
        truth = line([rho, rho], [-1, n_rows], NEUTRAL, f"{name}, {rho:.2f}", dash="dash", width=2)
        figure.add(truth | {"hoverinfo": "skip"}, panel=panel)


def alpha_profiles(
    group: Sequence[Subject], fits: Sequence[Fit], chosen: int, height: int
) -> Figure:
    figure = Figure(height, ["α is barely pinned down"])
    for place in sorted(by_stickiness(fits), key=lambda place: place == chosen):
        stickiness = fits[place].stickiness
        assert stickiness
        style = (PEOPLE, group[place].label) if place == chosen else (faded(NEUTRAL, 0.4), None)
        figure.add(
            line(ALPHAS, stickiness.alpha_profile, *style, width=1.5 + 2 * (place == chosen))
        )
    x = {"title": "Concentration α", "type": "log", "tickvals": ALPHAS}
    figure.axes(0, x, {"title": "Log likelihood", "range": [-20, 1]})
    return figure


def fitted_clouds(subject: Subject, stickiness: Stickiness, seed: Seed) -> Figure:
    """Each prediction follows another dot, so all are drawn from the dot that they follow."""
    after, horizons, clicks = subject.predictions
    kinds, counts = np.unique(horizons, return_counts=True)
    shown = np.sort(kinds[np.argsort(-counts, kind="stable")[:3]]).tolist()
    alpha = ALPHAS[stickiness.alpha_profile.argmax()]
    run = run_filter(subject.studied, alpha, stickiness.rho.value, seed=seed)
    rng = generator(seed)
    figure = Figure(330, [f"+{horizon}" for horizon in shown], gap=0.03)
    for panel, horizon in enumerate(shown):
        rows = rng.permutation(np.flatnonzero(horizons == horizon))[:MOST_SHOWN]
        last_dots = subject.studied[after[rows] - 1]
        each = CLOUD_SIZE // len(rows)
        aims = [
            run.predict(trial, horizon, each, int(rng.integers(2**32)))
            for trial in after[rows].tolist()
        ]
        cloud = with_response_noise(
            np.concatenate(aims), rng, stickiness.guess_share, stickiness.click_sd
        )
        names = (None, None) if panel else ("The model at their ρ", subject.label)
        figure.add(
            dots(cloud - last_dots.repeat(each, axis=0), MODEL, names[0], size=4, opacity=0.4),
            dots(clicks[rows] - last_dots, PEOPLE, names[1], size=8, symbol="diamond"),
            panel=panel,
        )
        axis = {"range": [-1.6, 1.6], "tickvals": [-1, 0, 1], "zeroline": True}
        axis["zerolinecolor"] = faded(NEUTRAL, 0.5)
        figure.square(panel, axis | {"title": "From the last dot, in radii"}, axis)
    return figure


def bias_and_pull(subject: Subject, lean: Lean, fits: Sequence[Fit]) -> Figure:
    figure = Figure(330, [f"{subject.label}: steady bias", "Pull of contexts"], legend=False)
    grid = np.mgrid[-0.9:0.91:0.18, -0.9:0.91:0.18].reshape(2, -1).T
    # Far from every dot, the field is an extrapolation.
    is_seen = np.linalg.norm(grid[:, None] - subject.studied, axis=2).min(axis=1) < 0.25
    starts = grid[is_seen & (np.linalg.norm(grid, axis=1) < 0.95)]
    figure.add(arrows(starts, starts + 2 * bias_terms(starts) @ lean.field, PEOPLE, width=1.5))
    figure.arena(0)
    figure.axes(0, {"title": "Arrows are twice life size"})
    pulls = {subject.label[:24]: lean.pull}
    if len(fits) > 1:
        pulls["The group's mean"] = t_mean([fit.pull.value for fit in fits])
    pulls["The paper's model"] = Estimate(1, 1, 1)
    colours = [PEOPLE, *[faded(PEOPLE, 0.5)] * (len(fits) > 1), MODEL]
    forest(figure, 1, pulls, colours, "Share of the paper's shift, with its 95% interval")
    figure.axes(0, {"domain": [0, 0.38]})
    figure.axes(1, {"domain": [0.58, 1]})
    return figure
