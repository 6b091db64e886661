"""Figures of one subject's dots: the paper's Figures 1, 2, 3 and 5."""

import numpy as np

from contextmem.core.arrays import Floats, Ints
from contextmem.plotting.figure import Figure, Part
from contextmem.plotting.palette import MODEL, NEUTRAL, PEOPLE, context_colour, faded
from contextmem.plotting.traces import arrows, dots, heatmap, line
from contextmem.spatial.data.subject import Subject, first_trials
from contextmem.spatial.model.settings import HORIZONS
from contextmem.spatial.model.spaces import DISC
from contextmem.spatial.runs.run import Run
from contextmem.spatial.runs.thinning import frame_trials

FIRST_TRIALS = 100


def coloured_dots(
    points: Floats, labels: Ints, size: float = 7, numbers: Ints | None = None
) -> Part:
    """Dots by context or block, counted from 0; -1 is unknown."""
    colours = [context_colour(label) if label >= 0 else NEUTRAL for label in labels]
    trials = {
        "customdata": np.arange(len(points)) + 1 if numbers is None else numbers,
        "hovertemplate": "Trial %{customdata}<extra></extra>",
    }
    return dots(points, colours, size=size, opacity=0.85) | trials


def last_dot(point: Floats, name: str | None = "Last dot") -> Part:
    return dots(point[None], "white", name, size=11, line={"color": "#222", "width": 2})


def locations(subject: Subject) -> Figure:
    figure = Figure(
        400, [f"{subject.label}: every dot", "By true block, joined in order"], legend=False
    )
    figure.add(coloured_dots(subject.studied, np.full(len(subject.studied), -1), 7, subject.trials))
    figure.add(coloured_dots(subject.studied, subject.blocks - 1, 6, subject.trials), panel=1)
    if len(blocks := np.unique(subject.blocks[subject.blocks > 0])):
        centres = np.array(
            [subject.studied[subject.blocks == block].mean(axis=0) for block in blocks]
        )
        colours = [context_colour(block - 1) for block in blocks]
        path = line(centres[:, 0], centres[:, 1], faded(NEUTRAL, 0.5), width=1)
        figure.add(
            path, dots(centres, colours, size=15, line={"color": NEUTRAL, "width": 1}), panel=1
        )
    figure.arena(0)
    figure.arena(1)
    return figure


def trial_matrix(
    figure: Figure,
    panel: int,
    matrix: Floats,
    colour: str,
    scale: str | None,
    first: int = 1,
    **more: object,
) -> None:
    """A trials x trials heatmap, thinned like the player's when it is large."""
    trials = frame_trials(len(matrix))
    shown = matrix[np.ix_(trials - 1, trials - 1)].astype(np.float32)
    figure.add(
        heatmap(shown, colour, scale, x=trials + first - 1, y=trials + first - 1, zmin=0, **more),
        panel=panel,
    )
    frame = {"showline": True, "mirror": True, "linecolor": faded(NEUTRAL, 0.5), "title": "Trial"}
    ends = [first - 0.5, first + len(matrix) - 0.5]
    figure.square(panel, frame | {"range": ends}, frame | {"range": ends[::-1]})


def similarity_and_distance(subject: Subject, run: Run) -> Figure:
    titles = [f"{subject.label}: inferred contexts", "Euclidean distance"]
    figure = Figure(430, titles, gap=0.2, legend=False)
    first = int(subject.trials[0])
    points = (subject.studied @ (1, 1j)).astype(np.complex64)
    trial_matrix(
        figure, 0, run.similarity(), MODEL, "P(same context)", first, zmax=1, colorbar={"x": 0.41}
    )
    near_is_strong = [
        [stop, faded(NEUTRAL, (1 - stop) ** 3)] for stop in np.linspace(0, 1, 11).tolist()
    ]
    distances = np.abs(points[:, None] - points)
    trial_matrix(
        figure, 1, distances, NEUTRAL, "Distance", first, zmax=2, colorscale=near_is_strong
    )
    edges = np.flatnonzero(np.diff(subject.blocks, prepend=-1, append=-1)) + first - 0.5
    starts = edges[:-1]
    ends = edges[1:]
    gap = np.full(len(edges) - 1, np.nan)
    if subject.blocks.any():
        x = np.column_stack([starts, ends, ends, starts, starts, gap]).ravel()
        y = np.column_stack([starts, starts, ends, ends, starts, gap]).ravel()
        for panel in (0, 1):
            figure.add(
                line(x, y, context_colour(1), width=1.3) | {"hoverinfo": "skip"}, panel=panel
            )
    return figure


def recall_arrows(
    subject: Subject, recalled: Floats, height: int = 470, model: str = "The model"
) -> Figure:
    """Side by side, because 400 arrows in one circle are a hairball."""
    figure = Figure(height, [subject.label, model], gap=0.04, legend=False)
    answered = np.isfinite(subject.recalled[:, 0])
    figure.add(arrows(subject.studied[answered], subject.recalled[answered], PEOPLE))
    figure.add(arrows(subject.studied, recalled, MODEL), panel=1)
    figure.arena(0)
    figure.arena(1)
    figure.axes(1, {"matches": "x"}, {"matches": "y"})
    return figure


def prediction_examples(subject: Subject, run: Run) -> Figure:
    """Two predictions a horizon, a third and two thirds of the way through: none is hand-picked."""
    after, horizons, guesses = subject.predictions
    examples = []
    for share in (1 / 3, 2 / 3):
        for horizon in HORIZONS:
            rows = np.flatnonzero(horizons == horizon)
            rows = rows[int(share * len(rows)) :][:1]
            trial = after[rows[0]] if len(rows) else int(np.ceil(share * len(subject.studied)))
            examples.append((trial, horizon, guesses[rows]))
    titles = [
        f"+{horizon} after trial {subject.trials[trial - 1]}" for trial, horizon, _ in examples
    ]
    figure = Figure(560, titles, columns=3, gap=0.03)
    for panel, (trial, horizon, guess) in enumerate(examples):
        names = ("Model", "Last dot", subject.label) if panel == 0 else (None, None, None)
        figure.add(
            dots(run.predict(trial, horizon, 300), MODEL, names[0], size=5, opacity=0.45),
            last_dot(subject.studied[trial - 1], names[1]),
            dots(guess, PEOPLE, names[2], size=13, symbol="diamond"),
            panel=panel,
        )
        figure.arena(panel, ticks=False)
    return figure


def preview(subject: Subject) -> Figure:
    return (_in_the_circle if subject.space == DISC else _against_trial)(subject)


def _in_the_circle(subject: Subject) -> Figure:
    figure = Figure(400, [subject.label])
    answered = np.isfinite(subject.recalled[:, 0])
    responses = arrows(
        subject.studied[answered], subject.recalled[answered], faded(PEOPLE, 0.55), "Responses", 1
    )
    figure.add(responses, dots(subject.studied, NEUTRAL, "Studied dots", size=6))
    figure.arena()
    return figure


def _against_trial(subject: Subject) -> Figure:
    subject = first_trials(subject, FIRST_TRIALS)
    figure = values_by_trial(subject, 340, f"{subject.label}: the first trials")
    trials = np.arange(len(subject.studied)) + 1
    after, horizon, position = subject.predictions
    if "responses" not in subject.missing:
        figure.add(along(subject, trials, subject.recalled, PEOPLE, "Responses", size=5))
    if len(after):
        figure.add(
            along(subject, after + horizon, position, PEOPLE, "Predictions", symbol="x-thin-open")
        )
    return figure


def along(
    subject: Subject, trials: Ints, points: Floats, colour: str, name: str, **style: object
) -> Part:
    """Markers and never lines, which would streak across a ring."""
    values = subject.space.in_file_units(points[:, 0])
    return dots(np.column_stack([trials, values]), colour, name, **style)


def values_by_trial(subject: Subject, height: int, title: str) -> Figure:
    """The stimuli of a line or a ring, in the file's units."""
    figure = Figure(height, [title])
    trials = np.arange(len(subject.studied)) + 1
    figure.add(along(subject, trials, subject.studied, NEUTRAL, "Values", size=6))
    for first in np.flatnonzero(subject.stimuli.opens)[1:].tolist():
        place: Part = {"x0": first - 0.5, "x1": first - 0.5, "yref": "y domain", "y0": 0, "y1": 1}
        figure.shape(type="line", line={"color": NEUTRAL, "width": 1, "dash": "dot"}, **place)
    ends, ticks = (
        subject.space.in_file_units(np.array(at)) for at in ([-1.04, 1.04], [-1, -0.5, 0, 0.5, 1])
    )
    y = {"title": "Value", "range": ends, "tickvals": ticks, "tickformat": ".4~g"}
    figure.axes(0, {"title": "Trial"}, y)
    return figure
