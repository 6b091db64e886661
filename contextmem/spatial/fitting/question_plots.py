"""The figures of the open questions."""

from collections.abc import Mapping

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.estimate import Estimate
from contextmem.core.statistics import t_mean
from contextmem.plotting.figure import Figure, Part
from contextmem.plotting.palette import MODEL, NEUTRAL, PEOPLE, SECOND, faded
from contextmem.plotting.traces import dots, forest, heatmap, line, whiskers
from contextmem.spatial.fitting.learned_settings import ALPHAS, RHOS, Learned
from contextmem.spatial.fitting.rival_recovery import TRUTHS, Recovery
from contextmem.spatial.fitting.rival_scoring import Standing
from contextmem.spatial.fitting.rivals import CHANCE, RIVALS
from contextmem.spatial.model.settings import PAPER


def learning(learned: Learned, who: str) -> Figure:
    figure = Figure(230, ["", ""])
    beliefs = learned.alphas.mean(axis=0), learned.rhos.mean(axis=0) / np.gradient(RHOS)
    axes: list[Part] = [
        {"title": "Concentration α", "type": "log", "dtick": 1, "tickformat": ",~g"},
        {"title": "Stickiness ρ", "range": [0, 1]},
    ]
    panels = zip((ALPHAS, RHOS), beliefs, (PAPER.alpha, PAPER.rho), axes, strict=True)
    for panel, (values, belief, papers, axis) in enumerate(panels):
        names = (None, None) if panel else (f"Learned from the dots of {who}", "The paper's")
        filled = {"fill": "tozeroy", "fillcolor": faded(MODEL, 0.2), "hoverinfo": "x"}
        figure.add(
            line(values, belief / belief.max(), MODEL, names[0]) | filled,
            line([papers] * 2, [0, 1], NEUTRAL, names[1], dash="dash", width=2),
            panel=panel,
        )
        figure.axes(panel, axis, {"title": "Belief", "showticklabels": False, "showgrid": False})
    return figure


def duels(gains: Mapping[str, Floats], axis: str, who: str) -> Figure:
    """A panel for each comparison, with every subject's gain and their mean."""
    figure = Figure(200, list(gains))
    reach = 1.1 * np.nanmax(np.abs([0.01, *np.concatenate(list(gains.values()))]))
    for panel, values in enumerate(gains.values()):
        mean = t_mean(values)
        heights = np.linspace(0.7, 1.3, len(values))
        names = (None, None) if panel else (f"Each of {who}", "Mean, with 95% interval")
        average = dots(np.array([[mean.value, 0]]), MODEL, names[1], size=14)
        each = dots(np.column_stack([values, heights]), faded(NEUTRAL, 0.8), names[0], size=9)
        figure.add(each, average | {"error_x": whiskers([mean], MODEL)}, panel=panel)
        x = {"title": axis, "range": [-reach, reach], "zeroline": True, "zerolinecolor": NEUTRAL}
        figure.axes(panel, x, {"visible": False, "range": [-0.6, 1.7]})
    return figure


def league(standings: Mapping[str, Standing], who: str) -> Figure:
    """Fitted accounts are in the colour of people, and those that see responses stand apart."""
    shades = {"dots": MODEL, "blocks": MODEL, "responses": SECOND, "future": NEUTRAL}
    colour_of = {rival.name: shades[rival.sees] for rival in RIVALS}
    scored = {name: each for name, each in standings.items() if np.isfinite(each.scores).any()}
    colours = [colour_of.get(name, PEOPLE) for name in scored]
    titles = [f"Direction, for {who}", "Size and direction"]
    figure = Figure(110 + 26 * len(scored), titles, legend=False, gap=0.04)
    cosines = {name: t_mean(each.scores) for name, each in scored.items()}
    shares = {name: Estimate(*np.multiply(100, t_mean(e.explained))) for name, e in scored.items()}
    forest(figure, 0, cosines, colours, "Held-out cosine")
    forest(figure, 1, shares, colours, "Variance explained (%)")
    figure.axes(1, y={"showticklabels": False})
    if CHANCE.name in cosines:
        floor = cosines[CHANCE.name].value
        place: Part = {"x0": floor, "x1": floor, "yref": "y domain", "y0": 0, "y1": 1}
        figure.shape(type="line", line={"color": NEUTRAL, "width": 1, "dash": "dash"}, **place)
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
