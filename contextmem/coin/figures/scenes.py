"""Everything that the player draws of COIN on one experiment, packed for the browser.

A page gets `show`, and a drag gets only `model_part`, which is what `show` is made of.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from contextmem.coin.analysis.effects import Effect, effect_of
from contextmem.coin.analysis.outcomes import Outcome, run_paradigm
from contextmem.coin.figures.tickets import Asked, Experiment
from contextmem.coin.model.trial_table import Beliefs, sd_over
from contextmem.core.arrays import Floats
from contextmem.core.shared_results import shared_results
from contextmem.plotting.packing import pack

Part = dict[str, Any]
MOST_MEMORIES = 6
RECENT = 10  # Trials over which the heading splits the output's change.
ROUGH_WORK = 12_000  # Trials x particles in one run of a rough picture.


class Staging(NamedTuple):
    """What a show has that the model does not change."""

    title: str
    sliders: tuple[tuple[str, str], ...] = ()  # Each parameter that can be dragged, and its key.
    reaches: Floats | None = None


def show(experiment: Experiment, asked: Asked, used: Asked, staging: Staging) -> bytes:
    """`used` is `asked`, or a rough version of it."""
    name, schedule = list(experiment.conditions().items())[experiment.shown]
    trials = np.arange(len(schedule.perturbations)) + 1
    is_one_of_several = len(experiment.conditions()) > 1 or name.endswith("(edited)")
    scene = {
        "name": staging.title + f": {name[0].lower()}{name[1:]}" * is_one_of_several,
        "ticket": experiment.ticket,
        "asked": asked.as_dict(),
        "sliders": dict(staging.sliders),
        "perturbations": schedule.perturbations,
        "rests": schedule.rests.astype(np.uint8),
        "cues": list(schedule.cues) if any(schedule.cues or ()) else None,  # type: ignore[arg-type]
        "reaches": staging.reaches,
        **model_part(experiment, asked, used),
    }
    return pack(
        layout="motor",
        player=f"motor_{experiment.phenomenon}",
        file=experiment.phenomenon,
        trials=trials.tolist(),
        recent=RECENT,
        scenes=[scene],
    )


def simulation(experiment: Experiment, used: Asked) -> Callable[[], dict[str, Outcome]]:
    """A job to share, which is the same whichever condition is looked inside."""
    runs = used.n_runs, used.n_particles, used.seed
    return partial(run_paradigm, experiment.conditions(), used.parameters, *runs, experiment.rates)


def rough(experiment: Experiment, asked: Asked, n_runs: int = 4) -> Asked:
    """Few enough runs and particles to draw at once."""
    n_particles = min(max(ROUGH_WORK // total_trials(experiment), 10), 30)
    return asked._replace(n_runs=min(n_runs, asked.n_runs), n_particles=n_particles)


def total_trials(experiment: Experiment) -> int:
    return sum(len(each.perturbations) for each in experiment.conditions().values())


def effect_in(experiment: Experiment, outcomes: dict[str, Outcome]) -> Effect:
    return effect_of(experiment.phenomenon, outcomes, list(outcomes)[experiment.shown])


def model_part(experiment: Experiment, asked: Asked, used: Asked) -> Part:
    outcomes = shared_results.get(simulation(experiment, used), cheap=True)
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
        "memories": [
            {
                "state": beliefs.state[:, memory],
                "sd": beliefs.state_sd[:, memory],
                "held": beliefs.held[:, memory],
                "expected": beliefs.predicted[:, memory],
                "blamed": beliefs.responsibility[:, memory],
            }
            for memory in range(count)
        ],
        "others": {
            "expected": beliefs.predicted[:, count:].sum(axis=1),
            "blamed": beliefs.responsibility[:, count:].sum(axis=1),
        },
        "effect": effect._asdict() | {"series": [each._asdict() for each in effect.series]},
        "settings": _settings_line(used, is_rough=used != asked),
        "complete": used == asked,
    }


def _n_memories(beliefs: Beliefs) -> int:
    """Contexts are in order of first real use, so the strays that few particles hold come last."""
    is_used = beliefs.responsibility[:, :-1].max(axis=0, initial=0) > 0.25
    return min(int(is_used.sum()), MOST_MEMORIES)


def _settings_line(used: Asked, is_rough: bool) -> str:
    given = used.parameters
    runs = f"mean of {used.n_runs} runs" if used.n_runs > 1 else "1 run"
    return (
        f"Simulated: ρ {given.rho:.3g}, γ {given.gamma:.3g}, α {given.alpha:,.6g}, retention "
        f"{given.mu_a:.3g}, seed {used.seed}, {runs}{' (rough)' * is_rough}"
    )
