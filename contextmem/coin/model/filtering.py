"""One run of COIN's particle filter: the main loop, and what it records."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from contextmem.coin.model import inference, learning
from contextmem.coin.model.alignment import align_particles
from contextmem.coin.model.inference import NO_CUE
from contextmem.coin.model.parameters import Model
from contextmem.coin.model.particles import Population, replace_by_ancestors
from contextmem.core.arrays import Floats, Record, Records, record_type
from contextmem.core.compiled import kernel, step
from contextmem.core.resampling import normalise, systematic

# `feedback` is NaN on a channel trial. Cues count from 0 in order of first appearance.
TRIAL = record_type("feedback", "cue cue_is_new cues_seen stationary")
OUTPUT = record_type("motor_output explicit implicit proper", "")
BY_CONTEXT = record_type("probability responsibility state square held", "")


class Totals(NamedTuple):
    """Sums over particles."""

    outputs: Records  # (trials,)
    by_context: Records  # (trials, labels + 1); the last is the novel context


@kernel
def run_filter(
    trials: Records,
    model: Model,
    population: Population,
    totals: Totals,
    rng: Generator,
    done: int,
    until: int,
) -> None:
    """Go on from `done` trials to `until`."""
    n_particles, max_contexts = population.slots.shape
    weights = np.empty(n_particles)
    exponents = np.empty(n_particles)
    ancestors = np.empty(n_particles, np.int64)
    scratch = np.empty((max_contexts, max_contexts))
    if done == 0:
        for index in range(n_particles):
            sample_slot_parameters(population.slots[index, :1], model, rng)

    for number in range(done, until):
        trial = trials[number]
        by_context = totals.by_context[number]
        has_feedback = not math.isnan(trial.feedback)

        for index in range(n_particles):
            track = population.tracks[index]
            slots = population.slots[index, : track.n_contexts + 1]
            weights[index] = predict(population, index, trial, model, scratch)
            exponents[index] = 0
            record_prediction(track, slots, totals.outputs[number], by_context)
            if has_feedback:
                fit, exponents[index] = inference.weigh_feedback(slots, trial.feedback, model)
                weights[index] *= fit

        if has_feedback or trial.cue != NO_CUE:
            resample(population, weights, exponents, ancestors, rng)

        for index in range(n_particles):
            record_responsibilities(population.tracks[index], population.slots[index], by_context)
            update(population, index, trial, model, rng)
            sample_parameters(population, index, trial, model, rng)
        if has_feedback:
            align_particles(population, scratch[0])


@step
def predict(
    population: Population, index: int, trial: Record, model: Model, scratch: Floats
) -> float:
    """Predict the context and the states, and return p(cue | this particle)."""
    track = population.tracks[index]
    counts = population.transitions[index]
    slots = population.slots[index, : track.n_contexts + 1]
    if trial.stationary:
        inference.predict_stationary_context(slots, counts, model, scratch)
    else:
        inference.predict_context(slots, counts, track.last, model)
    inference.predict_states(slots, track.n_contexts, model)
    cue_counts = population.cue_counts[index]
    cue_beta = population.cue_beta[index]
    return inference.weigh_cue(slots, cue_counts, cue_beta, trial.cue, model)


@step
def resample(
    population: Population, weights: Floats, exponents: Floats, ancestors: Records, rng: Generator
) -> None:
    best = -math.inf
    for exponent in exponents:
        best = max(best, exponent)
    for index in range(len(weights)):
        weights[index] *= math.exp(exponents[index] - best)
    normalise(weights)
    systematic(weights, rng.random(), ancestors)
    replace_by_ancestors(population, ancestors)


@step
def update(population: Population, index: int, trial: Record, model: Model, rng: Generator) -> None:
    """Sample this trial's context, update its state, count, and sample every state."""
    track = population.tracks[index]
    slots = population.slots[index]
    existed = track.n_contexts
    has_feedback = not math.isnan(trial.feedback)
    context = inference.sample_context(track, slots[: existed + 1], rng)
    chosen = slots[context]
    if context == existed:
        inference.open_context(track, slots, model, rng)
    if trial.cue_is_new:
        inference.open_cue(population.cue_beta[index], trial.cue, model, rng)
    if has_feedback:
        inference.kalman_update(chosen, trial.feedback, model)

    population.transitions[index, track.last, context] += 1
    track.last = context
    if trial.cue != NO_CUE:
        population.cue_counts[index, context, trial.cue] += 1
        chosen.n_cued += 1

    for other in range(track.n_contexts):
        if other < existed:
            feedback = trial.feedback if other == context else math.nan
            state = learning.sample_states(slots[other], feedback, model, rng)
        else:
            state = chosen.state + math.sqrt(chosen.variance) * rng.standard_normal()
        if other == context and has_feedback:
            chosen.bias_n += 1
            chosen.bias_sum += trial.feedback - state


@step
def sample_parameters(
    population: Population, index: int, trial: Record, model: Model, rng: Generator
) -> None:
    track = population.tracks[index]
    slots = population.slots[index, : track.n_contexts + 1]
    learning.sample_beta(slots, track.n_contexts, population.transitions[index], model, rng)
    if trial.cues_seen:
        cue_beta = population.cue_beta[index, : trial.cues_seen + 1]
        learning.sample_cue_beta(
            cue_beta, population.cue_counts[index, : track.n_contexts], model, rng
        )
    sample_slot_parameters(slots, model, rng)


@step
def sample_slot_parameters(slots: Records, model: Model, rng: Generator) -> None:
    for slot in slots:
        learning.sample_dynamics(slot, model, rng)
        if model.infer_bias:
            learning.sample_bias(slot, model, rng)


@step
def record_prediction(track: Record, slots: Records, output: Record, by_context: Records) -> None:
    output.explicit += slots[track.most_responsible].state
    for index in range(len(slots)):
        slot = slots[index]
        expressed = slot.state + slot.bias
        output.motor_output += slot.probability * expressed
        output.implicit += slot.probability * slot.bias
        output.proper += slot.probability * (expressed - slot.expressed)
        slot.expressed = expressed
        total = by_context[slot.label if index < track.n_contexts else -1]
        total.probability += slot.probability
        total.state += slot.state
        total.square += slot.state * slot.state + slot.variance
        total.held += 1


@step
def record_responsibilities(track: Record, all_slots: Records, by_context: Records) -> None:
    for index in range(len(all_slots[: track.n_contexts + 1])):
        slot = all_slots[index]
        total = by_context[slot.label if index < track.n_contexts else -1]
        total.responsibility += slot.responsibility
