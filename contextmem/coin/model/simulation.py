"""Simulating many runs of COIN on one schedule."""

import math
import warnings
from collections.abc import Hashable, Iterable
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from contextmem.coin.model.alignment import align_runs
from contextmem.coin.model.filtering import BY_CONTEXT, OUTPUT, TRIAL, Totals, run_filter
from contextmem.coin.model.inference import NO_CUE
from contextmem.coin.model.parameters import Parameters, as_model
from contextmem.coin.model.particles import new_population
from contextmem.coin.model.result import Result
from contextmem.core import checks
from contextmem.core.arrays import Floats, Records
from contextmem.core.errors import InputError
from contextmem.core.parallel import run_all
from contextmem.core.seeds import Seed, generator, spawn
from contextmem.core.turns import in_pieces

MAX_TRIALS = 20_000
MAX_CUES = 50
MAX_RUNS_X_TRIALS_X_CONTEXTS = 10_000_000  # The other outputs weigh as much as 6 contexts.
MAX_PARTICLES_X_CONTEXTS = 200_000
FIRST_PIECE = 5_000  # Trials x particles. Later pieces are sized by the clock.
LARGEST_USUAL = 5  # A larger perturbation is probably in degrees.
DEFAULTS = Parameters()


def simulate(
    perturbations: ArrayLike,
    cues: Iterable[Hashable] | None = None,
    parameters: Parameters = DEFAULTS,
    n_runs: int = 20,
    n_particles: int = 100,
    seed: Seed = 0,
    stationary_trials: Iterable[int] = (),
) -> Result:
    """Run COIN on `perturbations`, one a trial, where NaN marks a channel trial.

    `cues` holds any label for each trial, or None where there is no cue. `stationary_trials`,
    counted from 1, follow a working-memory task. Reaching the cap on contexts gives a warning.
    """
    result = simulate_quietly(
        perturbations, cues, parameters, n_runs, n_particles, seed, stationary_trials
    )
    if result.warning:
        warnings.warn(result.warning, stacklevel=2)
    return result


def simulate_quietly(
    perturbations: ArrayLike,
    cues: Iterable[Hashable] | None,
    parameters: Parameters,
    n_runs: int,
    n_particles: int,
    seed: Seed,
    stationary_trials: Iterable[int],
) -> Result:
    if not isinstance(parameters, Parameters):
        raise InputError(f"parameters must be a coin.Parameters, not {type(parameters).__name__}")
    trials = checked_trials(perturbations, cues, stationary_trials)
    check_units(trials["feedback"], parameters)
    cap = parameters.max_contexts
    checks.whole(
        "n_runs", n_runs, 1, min(MAX_RUNS_X_TRIALS_X_CONTEXTS // (len(trials) * (cap + 6)), 100_000)
    )
    checks.whole("n_particles", n_particles, 1, MAX_PARTICLES_X_CONTEXTS // cap)
    jobs = [
        partial(run_once, trials, parameters, n_particles, each) for each in spawn(seed, n_runs)
    ]
    return _combine(run_all(jobs), n_particles, trials["feedback"].copy())


def check_units(perturbations: Floats, parameters: Parameters) -> None:
    size = np.nan_to_num(np.abs(perturbations)).max()
    noise = math.hypot(parameters.sigma_q, parameters.sigma_s, parameters.sigma_m)
    if size > max(LARGEST_USUAL, 100 * noise):
        raise InputError(
            f"perturbations reach {size:g}, but the parameters are for a perturbation of 1: divide "
            f"the perturbations by {size:g}, or multiply every sigma but sigma_a by it"
        )


def run_once(schedule: Records, parameters: Parameters, n_particles: int, seed: Seed) -> Totals:
    noise, filtering = spawn(seed, 2)  # Apart, so that a longer schedule starts the same way.
    rng = np.random.Generator(np.random.SFC64(filtering))  # NumPy's fastest.
    model = as_model(parameters)
    trials = schedule.copy()
    trials["feedback"] += generator(noise).normal(
        0, math.sqrt(model.feedback_variance), len(trials)
    )
    population = new_population(n_particles, parameters.max_contexts, trials["cues_seen"][-1])
    by_context = np.zeros((len(trials), parameters.max_contexts + 1), BY_CONTEXT)
    totals = Totals(np.zeros(len(trials), OUTPUT), by_context)
    for done, until in in_pieces(len(trials), FIRST_PIECE // n_particles):
        run_filter(trials, model, population, totals, rng, done, until)
    return totals


def _combine(runs: list[Totals], n_particles: int, perturbations: Floats) -> Result:
    observed = ~np.isnan(perturbations)
    outputs = np.stack([run.outputs for run in runs])
    orders = align_runs([run.by_context["responsibility"][observed, :-1] for run in runs])
    pairs = list(zip(runs, orders, strict=True))
    held = np.sum([run.by_context["held"][:, order] for run, order in pairs], axis=0)
    blamed = np.mean([run.by_context["responsibility"][:, order] for run, order in pairs], axis=0)
    # In order of first real use, then the strays. The novel context stays last.
    used = np.vstack([blamed > 0.25 * n_particles, np.ones(held.shape[1], bool)])
    kept = np.lexsort((-held.sum(axis=0), used.argmax(axis=0)))[: held.any(axis=0).sum()]

    def aligned(field: str) -> Floats:
        return np.stack([run.by_context[field][:, [*order[kept], -1]] for run, order in pairs])

    holders = aligned("held")
    per_holder = 1 / np.where(holders > 0, holders, np.nan)
    states = aligned("state") * per_holder
    return Result(
        perturbations=perturbations,
        motor_output=outputs["motor_output"] / n_particles,
        explicit=outputs["explicit"] / n_particles,
        implicit=outputs["implicit"] / n_particles,
        proper=outputs["proper"].cumsum(axis=1) / n_particles,
        predicted_probabilities=aligned("probability") / n_particles,
        responsibilities=aligned("responsibility") / n_particles,
        states=states,
        state_sds=np.sqrt(np.maximum(aligned("square") * per_holder - states**2, 0)),
        held=holders / n_particles,
        runs_at_cap=int((holders[:, :, -1] < n_particles).any(axis=1).sum()),
    )


def checked_trials(
    perturbations: ArrayLike, cues: Iterable[Hashable] | None, stationary: Iterable[int]
) -> Records:
    sizes = checks.floats("perturbations", perturbations)
    if sizes.ndim != 1 or not 1 <= len(sizes) <= MAX_TRIALS:
        raise InputError(
            f"perturbations must be a list of 1 to {MAX_TRIALS:,} numbers, not shape {sizes.shape}"
        )
    if (np.abs(sizes) > 1e4).any():
        raise InputError("perturbations must be NaN or lie within ±10,000; the usual size is 1")
    trials = np.zeros(len(sizes), TRIAL)
    trials["feedback"] = sizes
    trials["cue"] = NO_CUE if cues is None else _numbered(cues, len(sizes))
    trials["cues_seen"] = np.maximum.accumulate(trials["cue"]) + 1
    trials["cue_is_new"] = np.diff(trials["cues_seen"], prepend=0)
    listed = list(stationary) if isinstance(stationary, Iterable) else stationary
    for trial in np.ravel(listed).tolist():
        trials["stationary"][checks.whole("stationary_trials", trial, 1, len(sizes)) - 1] = True
    return trials


def _numbered(cues: Iterable[Hashable], n_trials: int) -> np.ndarray:
    """Cues from 0 in order of first appearance, and NO_CUE for None or NaN."""
    try:
        numbers, labels = pd.factorize(pd.Series(list(cues), dtype=object))
    except TypeError:
        raise InputError("cues must be a list of labels, such as numbers or strings") from None
    if len(numbers) != n_trials:
        raise InputError(
            f"cues must have one label for each of the {n_trials} trials, not {len(numbers)}"
        )
    if len(labels) > MAX_CUES:
        raise InputError(f"cues has {len(labels):,} different labels; the limit is {MAX_CUES}")
    return numbers
