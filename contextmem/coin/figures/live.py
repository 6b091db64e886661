"""Answering the player while one of COIN's sliders is dragged. ui/live.py describes a question."""

import math
from typing import Any

from contextmem.coin.figures.experiment import Experiment, Settings, read_question
from contextmem.coin.figures.scenes import model_result, simulation
from contextmem.core.shared_results import shared_results
from contextmem.plotting.fields import Fields

# Trials x particles, in one run of a stop and in all of them.
RUN_WORK = 12_000
STOP_WORK = 110_000


def answer(question: dict[str, Any], share: float = 1) -> Fields:
    """A stop gets this `share` of its runs."""
    experiment, asked = read_question(question)
    if "stop" not in question:
        outcomes = shared_results.get(simulation(experiment, asked), cheap=True)
        return model_result(experiment, asked, outcomes)
    used = _lightened(experiment, asked)
    used = used._replace(n_runs=math.ceil(share * used.n_runs))
    result = model_result(experiment, used, simulation(experiment, used)())
    result["words"]["n_runs"] += f" of {used.n_particles} particles"
    return result


def _lightened(experiment: Experiment, asked: Settings) -> Settings:
    """Few enough runs and particles for a stop to keep ahead of a finger."""
    n_trials = sum(len(each.perturbations) for each in experiment.conditions().values())
    n_particles = min(max(RUN_WORK // n_trials, 10), 30)
    n_runs = max(STOP_WORK // (n_trials * n_particles), 2)
    return asked._replace(n_runs=min(n_runs, asked.n_runs), n_particles=n_particles)
