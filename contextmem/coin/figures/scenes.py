"""Everything that the player draws of COIN on one experiment, packed for the browser.

A page gets `movie`, and a drag gets only `model_result`, which is what `movie` is made of.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from contextmem.coin.analysis.effects import Effect, effect_of
from contextmem.coin.analysis.outcomes import Outcome, run_paradigm
from contextmem.coin.figures.experiment import Experiment, Settings
from contextmem.coin.model.parameters import Parameters
from contextmem.coin.model.trial_table import Beliefs, sd_over
from contextmem.core.arrays import Floats
from contextmem.core.shared_results import shared_results
from contextmem.plotting.fields import Fields, heading
from contextmem.plotting.packing import pack

MOST_MEMORIES = 6
RECENT = 10  # Trials over which the heading splits the output's change.


class Scene(NamedTuple):
    experiment: Experiment
    asked: Settings
    title: str
    sliders: tuple[tuple[str, str], ...] = ()  # Each parameter that can be dragged, and its key.
    reaches: Floats | None = None


def movie(scene: Scene) -> bytes:
    experiment, asked, title, sliders, reaches = scene
    outcomes = shared_results.get(simulation(experiment, asked), cheap=True)
    name, schedule = list(experiment.conditions().items())[experiment.shown]
    trials = np.arange(len(schedule.perturbations)) + 1
    is_one_of_several = len(experiment.conditions()) > 1 or name.endswith("(edited)")
    drawn = {
        "name": title + f": {name[0].lower()}{name[1:]}" * is_one_of_several,
        "data": experiment.data,
        "asked": asked.as_dict(),
        "sliders": dict(sliders),
        "perturbations": schedule.perturbations,
        "rests": schedule.rests.astype(np.uint8),
        "cues": list(schedule.cues) if any(schedule.cues or ()) else None,  # type: ignore[arg-type]
        "reaches": reaches,
        **model_result(experiment, asked, outcomes),
    }
    return pack(
        layout="motor",
        player=f"motor_{experiment.phenomenon}",
        file=experiment.phenomenon,
        trials=trials.tolist(),
        recent=RECENT,
        scenes=[drawn],
    )


def simulation(experiment: Experiment, used: Settings) -> partial[dict[str, Outcome]]:
    """A job to share, which is the same whichever condition is looked inside."""
    runs = used.n_runs, used.n_particles, used.seed
    return partial(run_paradigm, experiment.conditions(), used.parameters, *runs, experiment.rates)


def effect_in(experiment: Experiment, outcomes: dict[str, Outcome]) -> Effect:
    return effect_of(experiment.phenomenon, outcomes, list(outcomes)[experiment.shown])


def model_result(experiment: Experiment, used: Settings, outcomes: dict[str, Outcome]) -> Fields:
    outcome = list(outcomes.values())[experiment.shown]
    effect = effect_in(experiment, outcomes)
    beliefs = outcome.beliefs
    count = _n_memories(beliefs)
    before = np.maximum(np.arange(len(outcome.two_rate)) - RECENT, 0)
    return {
        "output": outcome.motor_output.mean(axis=0),
        "outputSd": sd_over(outcome.motor_output),
        "twoRate": outcome.two_rate,
        "bias": outcome.components["implicit"],
        "decisive": outcome.components["decisive"],
        **{
            part: outcome.components[part] - outcome.components[part][before]
            for part in ("proper", "apparent")
        },
        "memories": [_memory(beliefs, memory, memory < count) for memory in range(MOST_MEMORIES)],
        "others": {
            "expected": beliefs.predicted[:, count:].sum(axis=1),
            "blamed": beliefs.responsibility[:, count:].sum(axis=1),
        },
        "effect": effect._asdict() | {"series": [each._asdict() for each in effect.series]},
        **heading(_words(used.parameters), used.as_dict()),
    }


def _memory(beliefs: Beliefs, memory: int, is_used: bool) -> Fields:
    """Every setting has them all, so that one can fade in during a drag."""

    def column(values: Floats, absent: float) -> Floats:
        return values[:, memory] if is_used else np.full(len(values), absent)

    return {
        "presence": int(is_used),
        "state": column(beliefs.state, np.nan),
        "sd": column(beliefs.state_sd, np.nan),
        "held": column(beliefs.held, np.nan),
        "expected": column(beliefs.predicted, 0.0),
        "blamed": column(beliefs.responsibility, 0.0),
    }


def _n_memories(beliefs: Beliefs) -> int:
    """Contexts are in order of first real use, so the strays that few particles hold come last."""
    is_used = beliefs.responsibility[:, :-1].max(axis=0, initial=0) > 0.25
    return min(int(is_used.sum()), MOST_MEMORIES)


def _words(given: Parameters) -> dict[str, str]:
    return {
        "rho": f"Simulated: ρ {given.rho:.3g}",
        "gamma": f"γ {given.gamma:.3g}",
        "alpha": f"α {given.alpha:,.6g}",
        "mu_a": f"retention {given.mu_a:.3g}",
    }
