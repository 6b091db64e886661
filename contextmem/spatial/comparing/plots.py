"""The landscape's figure."""

import numpy as np

from contextmem.plotting.figure import Figure
from contextmem.plotting.palette import MODEL, SECOND, THIRD, faded
from contextmem.plotting.traces import dots, heatmap, line, step_axis
from contextmem.spatial.comparing.landscape import (
    GRID_ALPHAS,
    GRID_RHOS,
    MEASURES,
    Landscape,
    winners,
)

ALPHA_AXIS = step_axis("Concentration α", GRID_ALPHAS)
RHO_AXIS = step_axis("Stickiness ρ", GRID_RHOS)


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
    is_winner = winners(landscape, measure).ravel()
    is_best = is_winner & (np.arange(mean.size) == mean.argmax())
    for is_marked, name, symbol, size in (
        (is_best, "Highest", "star", 22),
        (is_winner & ~is_best, "Within seed noise of it", "circle", 7),
    ):
        if is_marked.any():
            marks = dots(cells[is_marked], SECOND, name, symbol=symbol, size=size)
            figure.add(marks | {"hoverinfo": "skip"})
    x, y = setting_marker(alpha, rho)[0]
    here = f"{mean[round(y), round(x)]:z.{digits}f}"  # A finger cannot hover.
    outline = line(
        x + np.array([-1, 1, 1, -1, -1]) / 2,
        y + np.array([-1, -1, 1, 1, -1]) / 2,
        THIRD,
        f"Current setting: {'about ' * bool(x % 1 or y % 1)}{here}".replace("-", "−"),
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
