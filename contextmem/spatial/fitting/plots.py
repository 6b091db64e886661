"""Figures of fitted people."""

from collections.abc import Sequence

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.estimate import Estimate
from contextmem.core.seeds import Seed, generator
from contextmem.core.statistics import t_mean
from contextmem.plotting.figure import Figure, as_text
from contextmem.plotting.palette import MODEL, NEUTRAL, PEOPLE, SECOND, faded
from contextmem.plotting.traces import band, dots, forest, line, whiskers
from contextmem.spatial.data.subject import Subject, first_trials
from contextmem.spatial.fitting.fit import Fit
from contextmem.spatial.fitting.groups import group_pull
from contextmem.spatial.fitting.habits import aims_by_habit
from contextmem.spatial.fitting.pull import toward_previous
from contextmem.spatial.fitting.stickiness import Stickiness, own_stickiness
from contextmem.spatial.runs.plots import FIRST_TRIALS, along, values_by_trial
from contextmem.spatial.runs.scores import running_mean
from contextmem.spatial.simulation.people import Mind, aims_of, clicking

MOST_NAMED = 24
MOST_SHOWN = 200  # Predictions in a panel.
CLOUD_SIZE = 400
DISTANCE_EDGES = np.array([0, 0.06, 0.12, 0.2, 0.3, 0.45, 0.65, 1, 2])
FEWEST_IN_A_BIN = 4


def by_stickiness(fits: Sequence[Fit]) -> list[int]:
    """The places of those who made predictions, in the order of their rows: with a rho first."""
    fitted = [place for place, fit in enumerate(fits) if fit.stickiness]
    return sorted(fitted, key=lambda place: round(np.nan_to_num(fits[place].rho.value, nan=2), 2))


def everyone(group: Sequence[Subject], fits: Sequence[Fit], chosen: int, who: str) -> Figure:
    order = by_stickiness(fits)
    figure = Figure(
        130 + min(24 * len(order), 440 if len(order) <= MOST_NAMED else 290),
        [f"Stickiness of {who}"],
    )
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
    has_rho = np.isfinite([rho.value for rho in rhos])
    without = rows[~has_rho].tolist()
    for row in [np.mean(without)] if is_crowded and without else without:
        words = f"no ρ for {len(without)} of them" if is_crowded else "no ρ"
        figure.label(f"<i>{words}</i>", panel, x=0.5, y=row, opacity=0.7)
    for is_chosen in (False, True):
        shown = rows[((rows == chosen) == is_chosen) & has_rho]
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


def against_the_winner(subject: Subject, found: Stickiness, seed: Seed) -> Figure:
    """The person's predictions, over those of the account that explains them best."""
    draw = _from_the_last_dot if subject.space.dims == 2 else _by_trial
    if found.belief is not None:
        return draw(subject, found, "Contexts, at their ρ", generator(seed))
    name = {"random": "Chance", "one spot": "One spot"}.get(found.strategy, "A running average")
    return draw(subject, found, name, generator(seed))


def _winners_aims(subject: Subject, found: Stickiness, rng: np.random.Generator) -> Floats:
    after = subject.predictions.after
    if found.belief is not None:
        strategy = "draw" if found.strategy == "unclear" else found.strategy
        return aims_of(subject, Mind(found.alpha, found.rho.value, strategy=strategy), rng)
    if found.strategy == "random":
        return subject.space.anywhere(len(after), rng)
    return aims_by_habit(subject, [found.habit])[0]


def _by_trial(subject: Subject, found: Stickiness, name: str, rng: np.random.Generator) -> Figure:
    subject = first_trials(subject, int(subject.predictions.after[0]) + FIRST_TRIALS)
    after, _, clicks = subject.predictions
    figure = values_by_trial(subject, 330, "Each prediction, beside the value that it follows")
    aims = subject.space.inside(_winners_aims(subject, found, rng))
    figure.add(
        along(subject, after, aims, MODEL, name, size=9, symbol="circle-open"),
        along(subject, after, clicks, PEOPLE, subject.label, size=7, symbol="diamond"),
    )
    return figure


def _from_the_last_dot(
    subject: Subject, found: Stickiness, name: str, rng: np.random.Generator
) -> Figure:
    """Each prediction follows another dot, so all are drawn from the dot that they follow."""
    subject = first_trials(subject, int(subject.predictions.after[: 3 * MOST_SHOWN][-1]))
    after, horizons, clicks = subject.predictions
    kinds, counts = np.unique(horizons, return_counts=True)
    shown = np.sort(kinds[np.argsort(-counts, kind="stable")[:3]]).tolist()
    noise = found.guess_share, np.nan_to_num(found.click_sd)
    repeats = int(np.clip(2 * CLOUD_SIZE // len(after), 1, 10))
    clouds = np.array(
        [
            clicking(subject.space, _winners_aims(subject, found, rng), rng, *noise)
            for _ in range(repeats)
        ]
    )
    last_dots = subject.studied[after - 1]
    figure = Figure(330, [f"+{horizon}" for horizon in shown], gap=0.03)
    for panel, horizon in enumerate(shown):
        rows = horizons == horizon
        cloud = (clouds - last_dots)[:, rows].reshape(-1, 2)
        names = (None, None) if panel else (name, subject.label)
        figure.add(
            dots(cloud, MODEL, names[0], size=5, opacity=0.4),
            dots((clicks - last_dots)[rows], PEOPLE, names[1], size=8, symbol="diamond"),
            panel=panel,
        )
        axis = {"range": [-1.6, 1.6], "tickvals": [-1, 0, 1], "zeroline": True}
        axis["zerolinecolor"] = faded(NEUTRAL, 0.5)
        figure.square(panel, axis | {"title": "From the last dot, in radii"}, axis)
    return figure


def previous_curve(subject: Subject, fit: Fit) -> Floats:
    """(bins, 4): the mean distance to the previous dot, and the estimate of the error toward it."""
    assert fit.lean
    distances, errors = toward_previous(subject, fit.lean)
    bins = np.digitize(distances, DISTANCE_EDGES[1:-1], right=True)
    curve = np.full((len(DISTANCE_EDGES) - 1, 4), np.nan)
    for each in np.flatnonzero(np.bincount(bins) >= FEWEST_IN_A_BIN):
        curve[each] = distances[bins == each].mean(), *t_mean(errors[bins == each])
    return curve * subject.space.unit


def previous_and_pull(group: Sequence[Subject], fits: Sequence[Fit], chosen: int) -> Figure:
    subject = group[chosen]
    figure = Figure(330, ["Pull of the previous dot", "Pull of contexts, beyond that"])
    curves = np.array(
        [previous_curve(*each) for each in zip(group, fits, strict=True) if each[1].lean]
    )
    # A bin is the group's only if most of its people have it.
    shared = np.flatnonzero(np.isfinite(curves[:, :, 0]).sum(axis=0) > max(len(curves) / 2, 1))
    if len(shared):
        across = np.nanmean(curves[:, shared, 0], axis=0)
        mean, low, high = np.transpose([t_mean(curves[:, each, 1]) for each in shared])
        figure.add(band(across, low, high, SECOND), line(across, mean, SECOND, "The group's mean"))
    own = previous_curve(subject, fits[chosen])
    if len(own := own[np.isfinite(own[:, 0])]):
        errors = {"error_y": whiskers([Estimate(*row) for row in own[:, 1:]], PEOPLE)}
        figure.add(dots(own[:, :2], PEOPLE, subject.label, size=9) | errors)
    figure.level(0)
    units = "radii" if subject.space.dims == 2 else "the file's units"
    x = {"title": f"Distance to the previous dot, in {units}", "rangemode": "tozero"}
    figure.axes(0, x, {"title": "Error toward it"})

    pulls = {subject.label[:24]: fits[chosen].pull}
    if len(curves) > 1:
        pulls["The group's mean"] = group_pull(fits)
    pulls["The model"] = Estimate(1, 1, 1)
    colours = [PEOPLE, *[SECOND] * (len(curves) > 1), MODEL]
    forest(figure, 1, pulls, colours, "Share of the model's shift")
    figure.axes(0, {"domain": [0, 0.47]})
    figure.axes(1, {"domain": [0.66, 1]})
    return figure
