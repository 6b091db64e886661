"""A class's results. Everyone saw the same dots, so their answers can be laid over one another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.estimate import Estimate
from contextmem.core.seeds import generator
from contextmem.plotting.figure import Figure
from contextmem.plotting.palette import MODEL, PEOPLE, SECOND, faded
from contextmem.plotting.traces import arrows, dots, line
from contextmem.spatial.fitting.plots import mark_truth, stickiness_rows
from contextmem.spatial.fitting.stickiness import own_stickiness
from contextmem.spatial.model.settings import HORIZONS
from contextmem.spatial.playing.class_results import NEAR, Entry
from contextmem.spatial.runs.plots import coloured_dots, last_dot
from contextmem.spatial.runs.run import run_filter
from contextmem.spatial.simulation.samples import with_response_noise

HEIGHT = 540
CLOUD_SIZE = 300
ALPHA = 1.0  # The paper's would all but refuse the game's fifth patch.
ARROW_SCALE = 3


class _Cloud(NamedTuple):
    clicks: Floats
    model: Floats


def clouds(everyone: Sequence[Entry], rho: float) -> Figure:
    """The game ends by asking for all three horizons after its last dot."""
    studied = everyone[0].game.subject.studied
    run = run_filter(studied, ALPHA, rho, method="fearnhead")
    finale = np.array(
        [each.game.subject.predictions.position[-len(HORIZONS) :] for each in everyone]
    )
    guesses = float(np.mean([each.stickiness.guess_share for each in everyone]))
    found = [
        _Cloud(
            finale[:, place],
            with_response_noise(run.predict(None, horizon, CLOUD_SIZE), generator(0), guesses),
        )
        for place, horizon in enumerate(HORIZONS)
    ]

    def staying(points: Floats) -> str:
        return f"{(np.linalg.norm(points - studied[-1], axis=1) < NEAR).mean():.0%}"

    figure = Figure(HEIGHT - 100, [f"+{horizon}" for horizon in HORIZONS], gap=0.03)
    for panel, (clicks, model) in enumerate(found):
        names = (None,) * 3 if panel else (f"The model at ρ {rho:g}", "The class", "The last mole")
        size = 11 if len(everyone) < 60 else 7
        figure.add(
            dots(model, MODEL, names[0], size=6, opacity=0.4),
            dots(clicks, PEOPLE, names[1], size=size, symbol="diamond"),
            last_dot(studied[-1], names[2]),
            panel=panel,
        )
        figure.arena(panel, ticks=False)
        words = f"Near it: class {staying(clicks)}, model {staying(model)}"
        figure.label(words, panel, x=0, y=-1.06, yanchor="top")
    figure.layout["margin"]["b"] = 30
    return figure


def players(everyone: Sequence[Entry], together: Estimate) -> Figure:
    ordered = sorted(everyone, key=lambda each: each.stickiness.rho.value)
    figure = Figure(HEIGHT, ["Each player's stickiness"])
    ends = [-1, len(ordered)]
    shade = {"fill": "toself", "fillcolor": faded(SECOND, 0.14), "hoverinfo": "skip"}
    outline = np.repeat([together.low, together.high], 2), [*ends, *ends[::-1]]
    figure.add(
        line(*outline, SECOND, width=0) | shade,
        line([together.value] * 2, ends, SECOND, f"The class, {together:.2f}"),
    )
    names = [each.game.subject.name for each in ordered]
    stickiness_rows(figure, 0, [each.stickiness.rho for each in ordered], names, None)
    mark_truth(figure, 0, own_stickiness(ordered[0].game.subject), len(ordered), "The game's own")
    return figure


def recall(everyone: Sequence[Entry]) -> Figure:
    subject = everyone[0].game.subject
    typical = np.median([each.game.subject.recalled for each in everyone], axis=0)
    model = run_filter(subject.studied, n_runs=32).recall()
    figure = Figure(HEIGHT, ["The class's median recall", "The paper's model"], legend=False)
    for panel, (recalled, colour) in enumerate(((typical, PEOPLE), (model, MODEL))):
        ends = subject.studied + ARROW_SCALE * (recalled - subject.studied)
        figure.add(
            coloured_dots(subject.studied, subject.blocks - 1, 8),
            arrows(subject.studied, ends, colour, width=1.6),
            panel=panel,
        )
        figure.arena(panel, ticks=False)
    return figure
