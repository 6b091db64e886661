"""Figures of whole groups: the accounts of recall, a comparison, and power."""

from collections.abc import Mapping

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.statistics import t_mean
from contextmem.plotting.figure import Figure
from contextmem.plotting.palette import MODEL, NEUTRAL, PEOPLE, SECOND
from contextmem.plotting.traces import forest, line
from contextmem.spatial.fitting.groups import MEASURES, Comparison
from contextmem.spatial.fitting.pull import ACCOUNTS, CONTEXTS

GROUP_SIZES = np.unique(np.geomspace(3, 300, 80).round().astype(np.int64))
ENOUGH_POWER = 0.8


def accounts(scores: Floats, who: str) -> Figure:
    figure = Figure(250, [f"Accounts of recall, for {who}"], legend=False)
    colours = [MODEL if CONTEXTS in kinds else NEUTRAL for kinds in ACCOUNTS.values()]
    means = dict(zip(ACCOUNTS, map(t_mean, scores), strict=True))
    forest(figure, 0, means, colours, "Per cent of the squared error explained")
    return figure


def comparison(found: Mapping[str, Comparison], names: tuple[str, str]) -> Figure:
    figure = Figure(210, [MEASURES[measure] for measure in found], legend=False, gap=0.05)
    for panel, each in enumerate(found.values()):
        rows = {
            f"This: {names[0][:24]}": each.a,
            f"Other: {names[1][:24]}": each.b,
            "Higher minus lower": each.difference.times(np.sign(each.difference.value) or 1),
        }
        forest(figure, panel, rows, [PEOPLE, SECOND, NEUTRAL], "Mean, with its 95% interval")
        figure.axes(panel, y={"showticklabels": not panel})
    return figure


def power(curves: Mapping[str, Floats], who: str) -> Figure:
    figure = Figure(280, [f"For people like {who}"])
    for measure, curve in curves.items():
        colour = PEOPLE if measure == "rho" else SECOND
        figure.add(line(GROUP_SIZES, curve, colour, MEASURES[measure]) | {"yhoverformat": ".0%"})
    figure.level(ENOUGH_POWER, dash="dash")
    x = {"title": "People in each group", "type": "log", "tickvals": [3, 10, 30, 100, 300]}
    y = {"title": "Chance of finding it", "range": [0, 1.03], "tickformat": ".0%"}
    figure.axes(0, x, y)
    return figure
