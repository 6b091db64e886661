"""The Open questions page's figures."""

from collections.abc import Mapping

import numpy as np

from contextmem.core.statistics import t_mean
from contextmem.plotting.figure import Figure, Part
from contextmem.plotting.palette import MODEL, NEUTRAL, PEOPLE, SECOND, faded
from contextmem.plotting.traces import dots, forest, heatmap, line, step_axis, whiskers
from contextmem.spatial.analysis.learned_settings import PRIOR_ALPHAS, PRIOR_RHOS, Learned
from contextmem.spatial.analysis.rival_recovery import TRUTHS, Recovery
from contextmem.spatial.analysis.rival_scoring import Standing
from contextmem.spatial.analysis.rivals import PAPERS_MODEL, RIVALS


def learning(learned: Learned, who: str) -> Figure:
    figure = Figure(400, [f"Belief about {symbol}, for {who}" for symbol in "αρ"], gap=0.09)
    axes = step_axis("Concentration α", PRIOR_ALPHAS), step_axis("Stickiness ρ", PRIOR_RHOS)
    for panel, axis in enumerate(axes):
        marginal = learned.over_time.sum(axis=1 + panel).T
        scale = "Posterior probability" if panel else None
        figure.add(heatmap(marginal, MODEL, scale, x=learned.trials, zmin=0, zmax=1), panel=panel)
        if learned.from_recall:
            level = [learned.from_recall[1 - panel]] * 2
            name = None if panel else "Fits recall best"
            figure.add(line(learned.trials[[0, -1]], level, PEOPLE, name, dash="dash"), panel=panel)
        figure.axes(panel, {"title": "Dots seen"}, axis)
    return figure


def duels(
    measures: Mapping[str, tuple[Standing, Standing]], ours: str, rival: str, who: str
) -> Figure:
    """For each measure: the paper's model minus the rival, for every subject and on average."""
    figure = Figure(230, list(measures), legend=True)
    for panel, (paper, other) in enumerate(measures.values()):
        gains = paper.scores - other.scores
        mean = paper.against(other)
        heights = np.linspace(0.7, 1.3, len(gains))
        names = (None, None) if panel else (f"Each of {who}", "Mean, with 95% interval")
        average = dots(np.array([[mean.value, 0]]), MODEL, names[1], size=14)
        each = dots(np.column_stack([gains, heights]), faded(NEUTRAL, 0.8), names[0], size=9)
        figure.add(each, average | {"error_x": whiskers([mean], MODEL)}, panel=panel)
        reach = 1.1 * float(np.nan_to_num(np.abs([*gains, *mean])).max() or 1)
        x = {"title": f"← {rival} fits better · {ours} does →", "range": [-reach, reach]}
        figure.axes(
            panel,
            x | {"zeroline": True, "zerolinecolor": NEUTRAL},
            {"visible": False, "range": [-0.6, 1.7]},
        )
    return figure


def league(standings: Mapping[str, Standing], who: str) -> Figure:
    figure = Figure(400, [f"Fit to the recall of {who}"], legend=False)
    shades = {"dots": MODEL, "blocks": MODEL, "responses": SECOND, "future": NEUTRAL}
    fits = {rival.name: t_mean(standings[rival.name].scores) for rival in RIVALS}
    forest(
        figure,
        0,
        fits,
        [shades[rival.sees] for rival in RIVALS],
        "Held-out cosine, with 95% interval over subjects",
    )
    divide = next(row for row, rival in enumerate(RIVALS) if rival.sees == "responses") - 0.5
    figure.level(divide, dash="dot")
    figure.label("These see<br>responses", xref="x domain", x=0.02, xanchor="left", y=divide + 1.5)
    if np.isfinite(paper := fits[PAPERS_MODEL.name].value):
        figure.shape(
            type="line",
            x0=paper,
            x1=paper,
            yref="y domain",
            y0=0,
            y1=1,
            line={"color": faded(MODEL, 0.4), "width": 1},
        )
    return figure


def confusion(recovery: Recovery) -> Figure:
    figure = Figure(270, ["Share of simulated experiments won"], legend=False)
    names = [rival.name for rival, _ in TRUTHS]
    shares: Part = {
        "x": names,
        "y": names,
        "zmin": 0,
        "zmax": 1.4,
        "texttemplate": "%{z:.0%}",
        "textfont": {"size": 16},
    }
    figure.add(heatmap(recovery.wins, xgap=3, ygap=3, **shares))
    figure.axes(
        0,
        {"title": "Scored highest"},
        {"title": "Simulated from", "showgrid": False, "autorange": "reversed"},
    )
    return figure
