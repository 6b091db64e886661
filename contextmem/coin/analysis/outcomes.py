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
from contextmem.coin.model.two_rate import CLASSIC, Rates, two_rate
from contextmem.core.arrays import Floats, Ints
from contextmem.core.parallel import in_stages

COMPONENTS = ("explicit", "implicit", "proper", "apparent", "decisive")


class Outcome(NamedTuple):
    """One schedule's results. All but the motor output are means over runs, and NaN in a rest."""

    schedule: Schedule
    motor_output: Floats  # (runs, trials)
    two_rate: Floats  # (trials,)
    components: dict[str, Floats]  # (trials,) each
    predicted: Floats  # (trials, contexts + 1), like the next four. These go on through a rest.
    responsibilities: Floats
    states: Floats
    state_sds: Floats
    held: Floats
    warning: str

    @property
    def motor_output_sd(self) -> Floats:
        """Over runs."""
        runs = self.motor_output
        return runs.std(axis=0, ddof=1) if len(runs) > 1 else np.full(runs.shape[1], np.nan)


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
        held = result.held.sum(axis=0)
        holders = np.where(held > 0, held, np.nan)
        moved = np.where(schedule.rests, np.nan, 1)
        return Outcome(
            schedule,
            result.motor_output * moved,
            two_rate(sizes, rates) * moved,
            {name: getattr(result, name).mean(axis=0) * moved for name in COMPONENTS},
            result.predicted_probabilities.mean(axis=0),
            result.responsibilities.mean(axis=0),
            np.nansum(result.states * result.held, axis=0) / holders,
            np.nansum(result.state_sds * result.held, axis=0) / holders,
            held / n_runs,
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
    for name, outcome in outcomes.items():
        columns = {
            "condition": name,
            "trial": np.arange(len(outcome.two_rate)) + 1,
            "perturbation": outcome.schedule.perturbations,
            "cue": pd.Series(outcome.schedule.cues or [None] * len(outcome.two_rate), dtype="str"),
            "motor_output": outcome.motor_output.mean(axis=0),
            "motor_output_sd": outcome.motor_output_sd,
            **outcome.components,
            "two_rate": outcome.two_rate,
            "rest": outcome.schedule.rests.astype(int),
        }
        for index, context in enumerate([*range(1, outcome.held.shape[1]), "novel"]):
            columns[f"predicted_{context}"] = outcome.predicted[:, index]
            columns[f"responsibility_{context}"] = outcome.responsibilities[:, index]
            columns[f"state_{context}"] = outcome.states[:, index]
            columns[f"state_sd_{context}"] = outcome.state_sds[:, index]
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables)
