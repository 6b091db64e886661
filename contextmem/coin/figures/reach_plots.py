"""Figures of measured reaches."""

import numpy as np

from contextmem.coin.data.person import Person
from contextmem.plotting.figure import Figure
from contextmem.plotting.palette import NEUTRAL, PEOPLE, faded
from contextmem.plotting.traces import dots, line


def add_schedule(figure: Figure, perturbations: np.ndarray) -> None:
    trials = np.arange(len(perturbations)) + 1
    figure.add(line(trials, perturbations, NEUTRAL, "Perturbation", shape="hvh", width=1.5))
    edges = np.flatnonzero(np.diff(np.isnan(perturbations), prepend=False, append=False)) + 0.5
    if len(edges):
        top = 1.1 * max(np.nan_to_num(np.abs(perturbations)).max(), 1)
        heights = np.resize([-top, top, top, -top], 2 * len(edges))
        shade = {"fill": "toself", "fillcolor": faded(NEUTRAL, 0.15), "hoverinfo": "skip"}
        figure.add(line(edges.repeat(2), heights, NEUTRAL, "No feedback", width=0) | shade)


def preview(person: Person) -> Figure:
    figure = Figure(380, [person.name])
    add_schedule(figure, person.perturbations)
    reaches = np.column_stack([np.arange(len(person.adaptation)) + 1, person.adaptation])
    figure.add(dots(reaches, PEOPLE, "Adaptation", size=5))
    figure.axes(0, {"title": "Trial"}, {"title": "Share of the perturbation"})
    return figure
