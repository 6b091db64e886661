"""Figures of COIN's results: each paradigm's effect, and what goes on inside."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pandas as pd

from contextmem.coin.analysis.outcomes import (
    Outcome,
    exposure_trials,
    exposures_by_kind,
    single_trial_learning,
)
from contextmem.coin.data.paradigms import EXPOSURES
from contextmem.core.arrays import Floats
from contextmem.core.statistics import t_mean
from contextmem.plotting.figure import Figure, Part
from contextmem.plotting.palette import MODEL, NEUTRAL, PEOPLE, SECOND, THIRD, context_colour, faded
from contextmem.plotting.traces import band, bars, line, whiskers

Outcomes = Mapping[str, Outcome]
HEIGHT = 400
TITLE = ["Simulated adaptation"]
ADAPTATION = {"title": "Adaptation"}
TWO_RATE = "Two-rate model"


def _trials(outcome: Outcome) -> Floats:
    return np.arange(1.0, len(outcome.two_rate) + 1)


def _curve(x: Floats, runs: Floats, colour: str, name: str | None) -> list[Part]:
    """The mean, and one SD over runs either side."""
    mean = runs.mean(axis=0)
    sd = runs.std(axis=0)
    return [band(x, mean - sd, mean + sd, colour), line(x, mean, colour, name)]


def _two_rate(x: Floats, output: Floats, colour: str, named: bool) -> Part:
    return line(x, output, colour, TWO_RATE if named else None, dash="dash", width=1.8)


def _add_schedule(figure: Figure, outcome: Outcome) -> None:
    trials = _trials(outcome)
    sizes = outcome.schedule.perturbations
    figure.add(line(trials, sizes, NEUTRAL, "Perturbation", shape="hvh", width=1.5))
    edges = np.flatnonzero(np.diff(np.isnan(sizes), prepend=False, append=False)) + 0.5
    if len(edges):
        top = 1.1 * max(np.nan_to_num(np.abs(sizes)).max(), 1)
        x, y = edges.repeat(2), np.resize([-top, top, top, -top], 2 * len(edges))
        shade = {"fill": "toself", "fillcolor": faded(NEUTRAL, 0.15), "hoverinfo": "skip"}
        figure.add(line(x, y, NEUTRAL, "Channel: no error", width=0) | shade)


def whole_schedules(outcomes: Outcomes, two_rate: bool) -> Figure:
    figure = Figure(HEIGHT, TITLE)
    _add_schedule(figure, next(iter(outcomes.values())))
    for colour, (name, outcome) in zip((MODEL, SECOND), outcomes.items(), strict=False):
        label = "COIN" if len(outcomes) == 1 else name
        figure.add(*_curve(_trials(outcome), outcome.motor_output, colour, label))
        if two_rate:
            figure.add(_two_rate(_trials(outcome), outcome.two_rate, colour, colour == MODEL))
    figure.level(0)
    figure.axes(0, {"title": "Trial"}, ADAPTATION)
    return figure


def _overlay(
    windows: Mapping[str, tuple[Outcome, int]], length: int, sign: int, axis: str, two_rate: bool
) -> Figure:
    """Stretches of `length` trials, each from its own start, laid over one another."""
    figure = Figure(HEIGHT, TITLE)
    x = np.arange(1.0, length + 1)
    count = len(windows)
    colours = (
        [SECOND, MODEL]
        if count == 2
        else [faded(MODEL, 0.3 + 0.7 * n / (count - 1)) for n in range(count)]
    )
    for colour, (name, (outcome, start)) in zip(colours, windows.items(), strict=True):
        runs = sign * outcome.motor_output[:, start : start + length]
        figure.add(
            *_curve(x, runs, colour, name)
            if count == 2
            else [line(x, runs.mean(axis=0), colour, name)]
        )
        if two_rate:
            classic = sign * outcome.two_rate[start : start + length]
            figure.add(_two_rate(x, classic, colour, colour == colours[-1]))
    figure.level(0)
    figure.axes(0, {"title": axis}, ADAPTATION)
    return figure


def _savings(outcomes: Outcomes, two_rate: bool) -> Figure:
    (outcome,) = outcomes.values()
    starts = np.flatnonzero(np.diff(outcome.schedule.perturbations) == 1) + 1
    windows = {"First time": (outcome, starts[0]), "Second time": (outcome, starts[1])}
    return _overlay(windows, 60, 1, "Trial of the force", two_rate)


def _last_phase(axis: str, length: int, sign: int, outcomes: Outcomes, two_rate: bool) -> Figure:
    windows = {
        name: (outcome, len(outcome.two_rate) - outcome.schedule.phases[-1].length)
        for name, outcome in outcomes.items()
    }
    ordered = dict(reversed(windows.items())) if len(windows) == 2 else windows
    return _overlay(ordered, length, sign, axis, two_rate)


def _components(outcomes: Outcomes, two_rate: bool) -> Figure:
    figure = whole_schedules(outcomes, two_rate)
    (outcome,) = outcomes.values()
    for name, colour in (("explicit", SECOND), ("implicit", THIRD)):
        figure.add(line(_trials(outcome), outcome.components[name], colour, name.capitalize()))
    return figure


def _add_learning_bars(
    figure: Figure, panel: int, groups: Mapping[str, tuple[Outcome, np.ndarray]], two_rate: bool
) -> None:
    coin = [
        t_mean(single_trial_learning(o.schedule, o.motor_output, at)) for o, at in groups.values()
    ]
    heights = bars(
        list(groups),
        [estimate.value for estimate in coin],
        MODEL,
        None if panel else "COIN, with 95% interval",
    )
    figure.add(heights | {"error_y": whiskers(coin)}, panel=panel)
    if two_rate:
        classic = [single_trial_learning(o.schedule, o.two_rate, at) for o, at in groups.values()]
        figure.add(bars(list(groups), classic, NEUTRAL, None if panel else TWO_RATE), panel=panel)
    figure.level(0, panel)
    figure.axes(panel, y={"matches": "y"} if panel else {"title": "Learning from one trial"})
    figure.layout["bargap"] = 0.45


def _consistency(outcomes: Outcomes, two_rate: bool) -> Figure:
    figure = Figure(HEIGHT, ["Simulated, in three environments"])
    groups = {name: (o, exposure_trials(o.schedule)) for name, o in outcomes.items()}
    _add_learning_bars(figure, 0, groups, two_rate)
    return figure


def _memory_updating(outcomes: Outcomes, two_rate: bool) -> Figure:
    (outcome,) = outcomes.values()
    stages = exposures_by_kind(outcome.schedule)
    figure = Figure(HEIGHT, [f"{stage} (simulated)" for stage in stages])
    names = [f"P{'+' if size > 0 else '−'}, cue {cue}" for size, cue in EXPOSURES]
    for panel, kinds in enumerate(stages.values()):
        groups = {name: (outcome, trials) for name, trials in zip(names, kinds, strict=True)}
        _add_learning_bars(figure, panel, groups, two_rate)
    return figure


EFFECTS: dict[str, Callable[[Outcomes, bool], Figure]] = {
    "spontaneous-recovery": whole_schedules,
    "evoked-recovery": whole_schedules,
    "savings": _savings,
    "anterograde-interference": partial(_last_phase, "Trial of the opposite force", 60, -1),
    "environmental-consistency": _consistency,
    "memory-updating": _memory_updating,
    "explicit-implicit": _components,
    "working-memory": partial(_last_phase, "Channel trial after unlearning", 60, 1),
}


def people_over_model(outcome: Outcome, adaptation: pd.DataFrame, two_rate: bool) -> Figure:
    figure = whole_schedules({"COIN": outcome}, two_rate)
    trials = _trials(outcome)
    figure.layout["annotations"][0]["text"] = "<b>Measured adaptation over the model's</b>"
    mean = adaptation.mean(axis=1).to_numpy()
    sd = adaptation.std(axis=1).fillna(0).to_numpy()
    seen = np.isfinite(mean)
    name = f"{adaptation.shape[1]} people, mean ± SD" if adaptation.shape[1] > 1 else "The person"
    spread = band(trials[seen], (mean - sd)[seen], (mean + sd)[seen], PEOPLE)
    figure.add(spread, line(trials[seen], mean[seen], PEOPLE, name, width=2))
    return figure


def inside(outcome: Outcome) -> Figure:
    """Five panels on one trial axis."""
    titles = [
        "Schedule and simulated adaptation (mean ± SD)",
        "Each context's state: what it remembers",
        "Predicted probability: which context it expects",
        "Responsibility: which it blames, after the feedback",
        "Proper learning (solid: memories change) and apparent (dotted: their weights change)",
    ]
    figure = Figure(880, titles, columns=1, gap=0)
    trials = _trials(outcome)
    _add_schedule(figure, outcome)
    for trace in figure.data:
        trace["showlegend"] = False
    figure.add(*_curve(trials, outcome.motor_output, MODEL, None))

    novel = outcome.held.shape[1] - 1
    # A context that a few stray particles hold, and never use, would only be clutter.
    used = [c for c in range(novel) if outcome.responsibilities[:, c].max() > 0.1]
    for number, context in enumerate([*used, novel]):
        colour, name = (
            (NEUTRAL, "Novel")
            if context == novel
            else (context_colour(number), f"Context {number + 1}")
        )
        state = np.where(outcome.held[:, context] > 0.25, outcome.states[:, context], np.nan)
        figure.add(line(trials, state, colour, name, width=2), panel=1)
        for panel, values in ((2, outcome.predicted), (3, outcome.responsibilities)):
            trace = line(trials, values[:, context], colour, name, width=2)
            figure.add(trace | {"showlegend": False}, panel=panel)
    for name, dash in (("proper", "solid"), ("apparent", "dot")):
        trace = line(trials, outcome.components[name], MODEL, name.capitalize(), dash=dash)
        figure.add(trace | {"showlegend": False}, panel=4)

    for panel, title in enumerate(
        ("Adaptation", "State", "Probability", "Probability", "Adaptation")
    ):
        limits = (
            {"range": [-0.05, 1.05], "dtick": 0.5} if title == "Probability" else {"zeroline": True}
        )
        x = {"title": "Trial"} if panel == 4 else {"matches": "x5", "showticklabels": False}
        figure.axes(panel, x, {"title": title} | limits)
    return figure
