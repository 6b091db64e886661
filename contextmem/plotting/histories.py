"""Several learners on one history, each with what it expects and which context it believes in."""

from collections.abc import Mapping

import numpy as np

from contextmem.core.arrays import Floats, Ints
from contextmem.plotting.figure import Figure
from contextmem.plotting.palette import MODEL, context_colour
from contextmem.plotting.traces import dots, line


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
