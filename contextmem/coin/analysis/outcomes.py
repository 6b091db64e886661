"""Running COIN's paradigms, and measuring their effects."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from contextmem.coin.data.paradigms import EXPOSURES
from contextmem.coin.data.schedules import Schedule
from contextmem.coin.model.parameters import Parameters
from contextmem.coin.model.simulation import simulate_quietly
from contextmem.coin.model.trial_table import Beliefs, trial_table
from contextmem.coin.model.two_rate import CLASSIC, Rates, two_rate
from contextmem.core.arrays import Floats, Ints
from contextmem.core.parallel import in_stages


class Outcome(NamedTuple):
    """One schedule's results. All but the motor output are means over runs, and NaN in a rest."""

    schedule: Schedule
    motor_output: Floats  # (runs, trials)
    two_rate: Floats  # (trials,)
    components: dict[str, Floats]  # (trials,) each
    beliefs: Beliefs  # These go on through a rest.
    warning: str


def run_paradigm(
    conditions: Mapping[str, Schedule],
    parameters: Parameters,
    n_runs: int = 20,
    n_particles: int = 100,
    seed: int = 0,
    rates: Rates = CLASSIC,
) -> dict[str, Outcome]:
    def run(schedule: Schedule) -> Outcome:
        sizes, cues, stationary, _ = schedule
        result = simulate_quietly(sizes, cues, parameters, n_runs, n_particles, seed, stationary)
        moved = np.where(schedule.rests, np.nan, 1)
        return Outcome(
            schedule,
            result.motor_output * moved,
            two_rate(sizes, rates) * moved,
            {name: mean * moved for name, mean in result.components().items()},
            result.beliefs(),
            result.warning,
        )

    outcomes = in_stages([partial(run, schedule) for schedule in conditions.values()])
    return dict(zip(conditions, outcomes, strict=True))


def follow_history(forces: Floats, parameters: Parameters) -> tuple[Floats, Ints]:
    """The force that was expected on each trial, and the context that was blamed for it."""
    result = simulate_quietly(forces, None, parameters, 8, 50, 0, ())
    blamed = result.responsibilities.mean(axis=0)
    contexts = blamed.argmax(axis=1)
    # On its first trial a context is still the novel one, so it takes its name from the next.
    is_novel = contexts == blamed.shape[1] - 1
    contexts[is_novel] = np.roll(contexts, -1)[is_novel]
    return result.motor_output.mean(axis=0), contexts


def exposure_trials(schedule: Schedule) -> np.ndarray:
    """The indices of perturbed trials that stand alone between two channel trials."""
    channel = np.isnan(schedule.perturbations)
    sizes = schedule.perturbations
    return np.flatnonzero(channel[:-2] & (np.abs(sizes[1:-1]) > 0) & channel[2:]) + 1


def single_trial_learning(schedule: Schedule, output: Floats, exposures: np.ndarray) -> Floats:
    """For each run: the mean change across these exposures, signed toward their perturbation."""
    change = output[..., exposures + 1] - output[..., exposures - 1]
    return (change * np.sign(schedule.perturbations[exposures])).mean(axis=-1)


def exposures_by_kind(schedule: Schedule) -> dict[str, list[np.ndarray]]:
    """Memory updating's triplets before and after training, in the order of EXPOSURES."""
    every = exposure_trials(schedule)
    cues = np.array(schedule.cues)
    return {
        stage: [
            trials[(schedule.perturbations[trials] == size) & (cues[trials] == cue)]
            for size, cue in EXPOSURES
        ]
        for stage, trials in (("Before training", every[:16]), ("After training", every[-32:]))
    }


def results_table(outcomes: Mapping[str, Outcome]) -> pd.DataFrame:
    """One row per condition and trial."""
    tables = []
    for name, (schedule, motor_output, classic, components, beliefs, _) in outcomes.items():
        cues = pd.Series(schedule.cues or [None] * len(classic), dtype="str")
        means = components | {"two_rate": classic, "rest": schedule.rests.astype(int)}
        given = {"perturbation": schedule.perturbations, "cue": cues}
        tables.append(trial_table(given, motor_output, means, beliefs))
        tables[-1].insert(0, "condition", name)
    return pd.concat(tables)
