"""Each phenomenon's effect: the comparison that its experiment was built to make."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from contextmem.coin.analysis.outcomes import (
    Outcome,
    exposure_trials,
    exposures_by_kind,
    single_trial_learning,
)
from contextmem.coin.data.paradigms import EXPOSURES
from contextmem.core.arrays import Floats

Outcomes = Mapping[str, Outcome]
WINDOW = 60  # Trials.
CHANGE = "Change in adaptation"


class Series(NamedTuple):
    name: str
    coin: Floats
    two_rate: Floats | None = None
    interval: Floats | None = None  # Half the width of a bar's 95% interval over runs.


class Effect(NamedTuple):
    title: str
    axis: str  # What is along the bottom.
    series: list[Series]
    bars: Sequence[str] = ()  # Without these, the series are curves over trials 1, 2, ...
    measure: str = "Adaptation"  # What is up the side.


def effect_of(phenomenon: str, outcomes: Outcomes, shown: str) -> Effect:
    """A schedule may have been edited, so an effect finds its own trials."""
    effect = _EFFECTS[phenomenon](outcomes) if phenomenon in _EFFECTS else None
    return effect or _sources_of_change(outcomes[shown])


def effect_table(effect: Effect) -> pd.DataFrame:
    tables = []
    for name, coin, two_rate, interval in effect.series:
        reach = np.nan if interval is None else interval
        where = {"bar": effect.bars} if effect.bars else {"trial": np.arange(len(coin)) + 1}
        values = {"coin": coin, "coin_low": coin - reach, "coin_high": coin + reach}
        tables.append(pd.DataFrame({"series": name, **where, **values, "two_rate": two_rate}))
    return pd.concat(tables)


def _last_phase(outcome: Outcome) -> int:
    """Where the last phase with movements starts."""
    phases = outcome.schedule.phases
    last = max((place for place, phase in enumerate(phases) if not phase.is_rest), default=0)
    return sum(outcome.schedule.lengths[:last])


def _window(name: str, outcome: Outcome, start: int, length: int = WINDOW) -> Series:
    trials = slice(start, start + length)
    return Series(name, outcome.motor_output[:, trials].mean(axis=0), outcome.two_rate[trials])


def _sources_of_change(outcome: Outcome) -> Effect:
    """A rest before the last phase is shown with it, since the change may happen unseen."""
    moved = np.flatnonzero(~outcome.schedule.rests)
    resumed = _last_phase(outcome)
    start = int(moved[moved < resumed].max(initial=-1)) + 1
    origin = resumed if start in (0, resumed) else start - 1
    trials = slice(start, resumed + WINDOW if outcome.schedule.phases else None)
    names = {"apparent": "Apparent: the weights shift", "proper": "Proper: the memories change"}
    series = [
        Series(name, outcome.components[part][trials] - outcome.components[part][origin])
        for part, name in names.items()
    ]
    axis = "Trial of the last phase" if start == resumed else "Trial, from the start of the rest"
    axis = axis if resumed else "Trial"
    return Effect("Where the change comes from", axis, series, measure=CHANGE)


def _last_phases(title: str, outcomes: Outcomes, length: int = WINDOW) -> Effect:
    series = [_window(name, each, _last_phase(each), length) for name, each in outcomes.items()]
    return Effect(title, "Trial of the last phase", series)


def _last_trials(outcomes: Outcomes) -> Effect:
    """Evoked recovery's last phase starts a few trials late, so it is matched from the end."""
    length = max(each.schedule.lengths[-1] for each in outcomes.values())
    series = [
        _window(name, each, max(len(each.two_rate) - length, 0)) for name, each in outcomes.items()
    ]
    return Effect("Recovery of the first force", f"Trial, of the last {length}", series)


def _savings(outcomes: Outcomes) -> Effect | None:
    (outcome,) = outcomes.values()
    sizes = np.nan_to_num(outcome.schedule.perturbations)
    is_the_force = (sizes == sizes[(sizes != 0).argmax()]) & (sizes != 0)
    edges = np.flatnonzero(np.diff(is_the_force, prepend=False, append=False)).reshape(-1, 2)
    if len(edges) < 2:
        return None
    series = [
        _window(name, outcome, start, min(end - start, WINDOW))
        for name, (start, end) in (("Second time", edges[1]), ("First time", edges[0]))
    ]
    return Effect("Learning the same force twice", "Trial of the force", series)


def _components(outcomes: Outcomes) -> Effect:
    (outcome,) = outcomes.values()
    series = [Series(n.capitalize(), outcome.components[n]) for n in ("explicit", "implicit")]
    return Effect("The two parts of adaptation", "Trial", series)


def _learning(name: str, groups: Sequence[tuple[Outcome, np.ndarray]]) -> Series:
    runs = np.array([single_trial_learning(o.schedule, o.motor_output, at) for o, at in groups])
    classic = np.array([single_trial_learning(o.schedule, o.two_rate, at) for o, at in groups])
    count = runs.shape[1]
    interval = None
    if count > 1:
        interval = special.stdtrit(count - 1, 0.975) * runs.std(axis=1, ddof=1) / np.sqrt(count)
    return Series(name, runs.mean(axis=1), classic, interval)


def _consistency(outcomes: Outcomes) -> Effect:
    series = _learning("COIN", [(o, exposure_trials(o.schedule)) for o in outcomes.values()])
    return Effect(
        "Learning from one trial", "How often a force persists", [series], [*outcomes], CHANGE
    )


def _memory_updating(outcomes: Outcomes) -> Effect:
    (outcome,) = outcomes.values()
    series = [
        _learning(stage, [(outcome, trials) for trials in kinds])
        for stage, kinds in reversed(exposures_by_kind(outcome.schedule).items())
    ]
    names = [f"P{'+' if size > 0 else '−'}, cue {cue}" for size, cue in EXPOSURES]
    return Effect("Learning from one trial", "The trial's force and cue", series, names, CHANGE)


_EFFECTS: dict[str, Callable[[Outcomes], Effect | None]] = {
    "evoked-recovery": _last_trials,
    "delay": partial(_last_phases, "Recovery of the first force"),
    "savings": _savings,
    "anterograde-interference": partial(_last_phases, "Adapting to the opposite force", length=20),
    "environmental-consistency": _consistency,
    "memory-updating": _memory_updating,
    "explicit-implicit": _components,
    "working-memory": partial(_last_phases, "Recovery after unlearning"),
}
