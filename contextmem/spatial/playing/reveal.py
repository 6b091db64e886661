"""What a player sees at the end of the game."""

from typing import NamedTuple

import numpy as np

from contextmem.core.estimate import Estimate
from contextmem.core.statistics import t_mean
from contextmem.plotting.figure import Figure
from contextmem.plotting.palette import MODEL, NEUTRAL, PEOPLE, faded
from contextmem.plotting.traces import arrows, dots, line
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.fitting.fit import fit_stickiness
from contextmem.spatial.fitting.held_out_blocks import WILD, is_tame
from contextmem.spatial.fitting.plots import mark_truth
from contextmem.spatial.fitting.stickiness import RHO_EDGES, RHOS, own_stickiness
from contextmem.spatial.paper.chance import chance_cosines
from contextmem.spatial.runs.plots import coloured_dots
from contextmem.spatial.runs.run import run_filter
from contextmem.spatial.runs.scores import cosines

N_RUNS = 32


class Reveal(NamedTuple):
    figure: Figure
    rho: Estimate
    over_chance: Estimate  # The model's cosine with their recall, less a shuffled order's.


def reveal(player: Subject) -> Reveal:
    stickiness = fit_stickiness(player, 0)
    assert stickiness
    titles = ["What your stickiness could be", "The hidden contexts", "Where your recall strayed"]
    figure = Figure(370, titles, gap=0.06)
    density = stickiness.belief / np.diff(RHO_EDGES)
    filled = {"fill": "tozeroy", "fillcolor": faded(PEOPLE, 0.25), "hoverinfo": "x"}
    figure.add(line(RHOS, density / density.max(), PEOPLE) | filled)
    mark_truth(figure, 0, own_stickiness(player), 2, "The game's own")
    x = {"title": "← restless · ρ · sticky →", "range": [0, 1]}
    figure.axes(0, x, {"range": [0, 1.05], "visible": False})

    figure.add(coloured_dots(player.studied, player.blocks - 1, 9), panel=1)
    figure.arena(1, ticks=False)

    recalled = run_filter(player.studied, n_runs=N_RUNS).recall()
    _add_errors(figure, 2, player, recalled)
    gains = cosines(player, recalled) - chance_cosines(player, 0, N_RUNS)
    return Reveal(figure, stickiness.rho, t_mean(gains))


def _add_errors(figure: Figure, panel: int, player: Subject, recalled: np.ndarray) -> None:
    """Every error from one origin, turned so that the model's pull on that dot points right."""
    errors = player.recalled - player.studied
    turned = (errors @ (1, 1j)) * np.exp(-1j * np.angle((recalled - player.studied) @ (1, 1j)))
    points = np.column_stack([turned.real, turned.imag])[is_tame(errors)]
    figure.add(dots(points, faded(PEOPLE, 0.6), "One click", size=7), panel=panel)
    if len(points):
        mean = points.mean(axis=0, keepdims=True)
        figure.add(arrows(np.zeros((1, 2)), mean, MODEL, "Their mean", width=3), panel=panel)
    reach = min(1.15 * float(np.abs(points).max(initial=0.05)), WILD)
    axis = {"range": [-reach, reach], "zeroline": True, "zerolinecolor": NEUTRAL, "nticks": 4}
    figure.square(panel, axis | {"title": "Toward the context →"}, axis)
