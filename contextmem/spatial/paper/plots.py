"""Figures of a group's results: the paper's Figures 4 and 6."""

import numpy as np

from contextmem.core.statistics import bootstrap_mean, correlation
from contextmem.plotting.figure import Figure
from contextmem.plotting.palette import MODEL, NEUTRAL, SECOND, THIRD
from contextmem.plotting.traces import band, dots, line, whiskers
from contextmem.spatial.paper.replication import Replication, centred_within_horizon

SERIES = (THIRD, SECOND, MODEL)


def _starting(words: str) -> str:
    return words[0].upper() + words[1:]


def fit_across_settings(replication: Replication) -> Figure:
    figure = Figure(420, [_starting(replication.who)])
    by_run = replication.fits.groupby(["rho", "alpha", "repetition"])["cosine"].mean()
    for colour, (rho, runs) in zip(SERIES, by_run.groupby("rho"), strict=True):
        estimates = {alpha: bootstrap_mean(cosines) for alpha, cosines in runs.groupby("alpha")}
        alphas = list(estimates)
        (mean, low, high) = np.array(list(estimates.values())).T
        figure.add(
            band(alphas, low, high, colour), line(alphas, mean, colour, f"Stickiness ρ {rho:g}")
        )
    levels = replication.baselines.assign(chance=replication.chance).mean().dropna()
    dashes = "solid", "dash", "dot", "longdashdot"
    for dash, (name, level) in zip(dashes, levels.items(), strict=False):
        figure.add(
            line(alphas, [level] * len(alphas), NEUTRAL, name.capitalize(), dash=dash, width=1.5)
        )
    figure.axes(
        0,
        {"title": "Concentration α", "type": "log", "tickvals": alphas},
        {"title": "Fit to recall (mean cosine)"},
    )
    return figure


def prediction_distances(replication: Replication) -> Figure:
    distances = replication.distances
    centred = centred_within_horizon(replication.distances)
    r = correlation(centred["model"].to_numpy(), centred["person"].to_numpy())
    figure = Figure(480, [f"{_starting(replication.who)}: r = {r:z.2f} within horizons"])
    means = []
    for turn, (horizon, rows) in enumerate(distances.groupby("horizon")):
        colour = SERIES[turn % 3]
        points = rows[["model", "person"]].to_numpy()
        figure.add(dots(points[:: len(points) // 1500 + 1], colour, size=5, opacity=0.35))
        model = bootstrap_mean(points[:, 0])
        person = bootstrap_mean(points[:, 1])
        centre = dots(
            np.array([[model.value, person.value]]),
            colour,
            f"+{horizon}",
            size=16,
            line={"color": "white", "width": 2},
        )
        means.append(
            centre | {"error_x": whiskers([model], colour), "error_y": whiskers([person], colour)}
        )
    ends = [0, distances["model"].max()]
    figure.add(*means, line(ends, ends, NEUTRAL, "Equal", width=1, dash="dot"))
    x = {"title": "The model's distance from the last dot"}
    figure.axes(0, x, {"title": "The person's distance", "rangemode": "tozero"})
    return figure
