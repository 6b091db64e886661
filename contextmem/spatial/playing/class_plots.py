"""A class's results. Everyone saw the same dots, so their answers can be laid over one another."""

from collections.abc import Sequence

import numpy as np

from contextmem.plotting.figure import Figure
from contextmem.plotting.palette import MODEL, PEOPLE, SECOND, faded
from contextmem.plotting.traces import arrows, line
from contextmem.spatial.data.game import Game
from contextmem.spatial.fitting.fit import Fit
from contextmem.spatial.fitting.groups import group_rho
from contextmem.spatial.fitting.plots import by_stickiness, mark_truth, stickiness_rows
from contextmem.spatial.fitting.stickiness import own_stickiness
from contextmem.spatial.runs.plots import coloured_dots
from contextmem.spatial.runs.run import run_filter

HEIGHT = 540
ARROW_SCALE = 3


def players(games: Sequence[Game], fits: Sequence[Fit]) -> Figure:
    order = by_stickiness(fits)
    figure = Figure(HEIGHT - 60, ["Each player's stickiness, from their predictions"])
    if np.isfinite((together := group_rho(fits)).value):
        ends = [-1, len(order)]
        shade = {"fill": "toself", "fillcolor": faded(SECOND, 0.14), "hoverinfo": "skip"}
        outline = np.repeat([together.low, together.high], 2), [*ends, *ends[::-1]]
        figure.add(
            line(*outline, SECOND, width=0) | shade,
            line([together.value] * 2, ends, SECOND, f"Those with a ρ, {together:.2f}"),
        )
    names = [games[place].shown.name for place in order]
    stickiness_rows(figure, 0, [fits[place].rho for place in order], names, None)
    mark_truth(figure, 0, own_stickiness(games[0].shown), len(order), "The game's own")
    return figure


def recall(games: Sequence[Game]) -> Figure:
    subject = games[0].shown
    typical = np.median([each.shown.recalled for each in games], axis=0)
    model = run_filter(subject.studied, n_runs=32).recall()
    figure = Figure(HEIGHT - 60, ["The class's median recall", "The paper's model"], legend=False)
    for panel, (recalled, colour) in enumerate(((typical, PEOPLE), (model, MODEL))):
        ends = subject.studied + ARROW_SCALE * (recalled - subject.studied)
        figure.add(
            coloured_dots(subject.studied, subject.blocks - 1, 8),
            arrows(subject.studied, ends, colour, width=1.6),
            panel=panel,
        )
        figure.arena(panel, ticks=False)
    return figure
