"""Figures of a group's results: the paper's Figures 4 and 6, and the landscape."""

import numpy as np

from contextmem.core.statistics import bootstrap_mean, correlation
from contextmem.plotting.figure import Figure
from contextmem.plotting.palette import MODEL, NEUTRAL, SECOND, THIRD, faded
from contextmem.plotting.traces import band, dots, heatmap, line, step_axis, whiskers
from contextmem.spatial.analysis.landscape import (
    GRID_ALPHAS,
    GRID_RHOS,
    MEASURES,
    Landscape,
    winners,
)
from contextmem.spatial.analysis.replication import Replication, centred_within_horizon

SERIES = (THIRD, SECOND, MODEL)
ALPHA_AXIS = step_axis("Concentration α", GRID_ALPHAS)
RHO_AXIS = step_axis("Stickiness ρ", GRID_RHOS)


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


def setting_marker(alpha: float, rho: float) -> np.ndarray:
    """Where a setting lies on the grid's axes."""
    across = np.interp(np.log(alpha), np.log(GRID_ALPHAS), range(len(GRID_ALPHAS)))
    return np.array([[across, np.interp(rho, GRID_RHOS, range(len(GRID_RHOS)))]])


def landscape_map(landscape: Landscape, measure: str, who: str, alpha: float, rho: float) -> Figure:
    """Its last trace is unseen, and gives each cell's mean and SD on hover."""
    figure = Figure(585, [f"{MEASURES[measure]} for {who}"])
    (mean, sd) = landscape
    digits = {"cosine": 3, "agreement": 2, "contexts": 1, "log_evidence": 0}[measure]
    # Evidence falls by hundreds toward the edges, which would wash out the peak.
    lowest = np.quantile(mean, 0.25) if measure == "log_evidence" else mean.min()
    ramp = [[0, faded(MODEL, 0.03)], [1, faded(MODEL, 0.75)]]
    shades = {"zmin": lowest, "zmax": mean.max(), "colorscale": ramp, "xgap": 2, "ygap": 2}
    figure.add(heatmap(mean, scale=MEASURES[measure], hoverinfo="skip", **shades))

    rows, columns = np.indices(mean.shape).reshape(2, -1)
    cells = np.column_stack([columns, rows])
    if len(tied := cells[winners(landscape, measure).ravel()]):
        stars = dots(tied, SECOND, "Highest, or within seed noise of it", symbol="star", size=14)
        figure.add(stars | {"hoverinfo": "skip"})
    x, y = setting_marker(alpha, rho)[0]
    outline = line(
        x + np.array([-1, 1, 1, -1, -1]) / 2,
        y + np.array([-1, -1, 1, 1, -1]) / 2,
        THIRD,
        "Current setting",
        width=3,
    )
    figure.add(outline | {"hoverinfo": "skip"})

    texts = [
        f"Load α {GRID_ALPHAS[column]:g}, ρ {GRID_RHOS[row]:g}<br>"
        f"{value:z.{digits}f} ± {noise:.{max(digits, 1)}f} (SD over runs)".replace("-", "−")
        for (column, row), value, noise in zip(cells, mean.flat, sd.flat, strict=True)
    ]
    targets = dots(cells.astype(float), "rgba(0,0,0,0)", symbol="square", size=10)
    hover = {"hovertext": texts, "hoverinfo": "text"}
    figure.add(targets | hover)
    fixed = {"fixedrange": True}
    x_axis = ALPHA_AXIS | fixed | {"range": [-0.55, len(GRID_ALPHAS) - 0.45]}
    figure.axes(0, x_axis, RHO_AXIS | fixed | {"range": [-0.55, len(GRID_RHOS) - 0.45]})
    figure.layout["hoverdistance"] = 60
    return figure
