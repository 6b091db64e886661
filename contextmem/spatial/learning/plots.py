"""The Learn page's figures."""

from collections.abc import Mapping

import numpy as np

from contextmem.core.arrays import Floats, Ints
from contextmem.plotting.figure import Figure, Part
from contextmem.plotting.palette import CONTEXTS, MODEL, NEUTRAL, context_colour, faded
from contextmem.plotting.traces import arrows, bars, dots, heatmap, line
from contextmem.spatial.learning import lessons
from contextmem.spatial.runs.plots import last_dot, trial_matrix
from contextmem.spatial.runs.run import Run

HEIGHT = 350


def _outline(x: float, y: float, long: float, short: float, angle: float) -> tuple[Floats, Floats]:
    turn = np.linspace(0, 2 * np.pi, 80)
    points = (long * np.cos(turn) + 1j * short * np.sin(turn)) * np.exp(1j * angle)
    return x + points.real, y + points.imag


def leaning(sigma_x: float) -> Figure:
    figure = Figure(HEIGHT + 20, ["One simulated context, close up", "How far recall leans"])
    lean = lessons.lean(sigma_x)
    x, y = lean.dots[-1]
    blur = line(*_outline(x, y, sigma_x, sigma_x, 0), NEUTRAL, "Blur of the memory", width=1)
    figure.add(
        blur | {"fill": "toself", "fillcolor": faded(NEUTRAL, 0.18)},
        line(*_outline(*lean.outline), MODEL, "The context", width=1.5, dash="dash"),
        dots(lean.dots[:-1], context_colour(0), "Earlier dots"),
        last_dot(lean.dots[-1], "This dot"),
        arrows(lean.dots[-1:], lean.recalled[None], MODEL, "Recall", width=3),
    )
    figure.square(0, {"range": [-0.5, 0.7], "dtick": 0.5}, {"range": [-0.42, 0.52], "dtick": 0.5})
    noises = np.geomspace(0.01, 1, 25)
    curve = line(noises, [lessons.lean(noise).share for noise in noises], MODEL)
    figure.add(curve, dots(np.array([[sigma_x, lean.share]]), MODEL, size=14), panel=1)
    noise_axis = {"title": "Memory noise σx", "type": "log", "tickvals": [0.01, 0.03, 0.1, 0.3, 1]}
    figure.axes(
        1,
        noise_axis,
        {"title": "Of the way to the centre", "tickformat": ".0%", "range": [-0.04, 1.04]},
    )
    return figure


def _strips(figure: Figure, panel: int, labels: Ints, rows: str) -> None:
    ramp = [[index / (len(CONTEXTS) - 1), colour] for index, colour in enumerate(CONTEXTS)]
    shades: Part = {
        "colorscale": ramp,
        "zmin": 0,
        "zmax": len(CONTEXTS) - 1,
        "x0": 1,
        "y0": 1,
        "ygap": 3,
    }
    hover: Part = {
        "customdata": labels + 1,
        "hovertemplate": "Trial %{x}: context %{customdata}<extra></extra>",
    }
    figure.add(heatmap(labels % len(CONTEXTS), **shades, **hover), panel=panel)
    y = {
        "title": rows,
        "range": [len(labels) + 0.5, 0.5],
        "showgrid": False,
        "dtick": 1 + len(labels) // 12,
    }
    figure.axes(panel, {"title": "Trial"}, y)


def prior_strips(draws: lessons.PriorDraws) -> Figure:
    figure = Figure(HEIGHT, ["Simulated sequences, a colour for each context"], legend=False)
    _strips(figure, 0, draws.labels, "Sequence")
    return figure


def rival_stories(stories: lessons.Stories) -> Figure:
    titles = [
        "Each particle's story of simulated dots",
        "Its weight",
        "Carried into the next trial",
    ]
    figure = Figure(HEIGHT, titles, gap=0.05, legend=False)
    places = np.arange(len(stories.weights)) + 1
    _strips(figure, 0, stories.labels, "Particle")
    _strips(figure, 2, stories.labels[stories.carried_on], "From particle")
    figure.axes(
        2, y={"tickvals": places, "ticktext": [str(place + 1) for place in stories.carried_on]}
    )
    colours = [
        MODEL if place - 1 in stories.carried_on else faded(NEUTRAL, 0.6) for place in places
    ]
    figure.add(
        bars([], [], colours) | {"x": stories.weights, "y": places, "orientation": "h"}, panel=1
    )
    figure.axes(
        1, {"title": "Weight", "tickformat": ".0%", "nticks": 3}, {"matches": "y", "visible": False}
    )
    figure.share_width([5, 2, 5])
    figure.axes(1, {"domain": [0.405, 0.53]})
    return figure


def averaging(run: Run, trial: int, stories: lessons.Stories) -> Figure:
    heaviest = stories.distinct()[:3]
    titles = [f"Story {number} × {weight:.0%}" for number, (_, weight) in enumerate(heaviest, 1)]
    figure = Figure(HEIGHT - 40, [*titles, "All stories, averaged"], gap=0.025, legend=False)
    for panel, (labels, _) in enumerate(heaviest):
        trial_matrix(
            figure, panel, np.equal.outer(labels, labels).astype(float), NEUTRAL, None, zmax=1
        )
    trial_matrix(figure, len(heaviest), run.similarity(trial), MODEL, "P(same context)", zmax=1)
    for panel in range(1, len(heaviest) + 1):
        figure.axes(panel, y={"showticklabels": False, "title": ""})
    return figure


def side_by_side(history: Floats, learners: Mapping[str, tuple[Floats, Ints]]) -> Figure:
    figure = Figure(350, list(learners), gap=0.06)
    trials = np.arange(len(history)) + 1
    for panel, (expected, contexts) in enumerate(learners.values()):
        names = (
            (None, None) if panel else ("What happened, coloured by context", "What it expected")
        )
        colours = [context_colour(context) for context in contexts]
        figure.add(
            dots(np.column_stack([trials, history]), colours, names[0]),
            line(trials, expected, MODEL, names[1]),
            panel=panel,
        )
        y = {"range": [-1.25, 1.25], "tickvals": [-1, 1], "ticktext": ["B", "A"], "zeroline": True}
        figure.axes(panel, {"title": "Trial"}, y)
    return figure
