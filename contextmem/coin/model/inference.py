"""One particle's inference on one trial: predict, weigh the feedback, choose a context, update."""

import math

from numpy.random import Generator

from contextmem.coin.model.draws import stick_share
from contextmem.coin.model.parameters import Model
from contextmem.core.arrays import Floats, Ints, Record, Records
from contextmem.core.compiled import step

NO_CUE = -1
TINY = 1e-100  # Keeps a probability that has underflowed from being exactly impossible.


@step
def transition_weight(slots: Records, counts: Ints, start: int, end: int, model: Model) -> float:
    return model.alpha * slots[end].beta + model.kappa * (start == end) + counts[start, end]


@step
def predict_context(slots: Records, counts: Ints, last: int, model: Model) -> None:
    for index in range(len(slots)):
        slots[index].probability = transition_weight(slots, counts, last, index, model)


@step
def predict_stationary_context(slots: Records, counts: Ints, model: Model, matrix: Floats) -> None:
    """Having forgotten the last context, fall back on the transitions' long-run frequencies.

    This is Grassmann, Taksar and Heyman's elimination, which stays exact however sticky they are.
    """
    size = len(slots)
    for start in range(size):
        total = 0.0
        for end in range(size):
            total += transition_weight(slots, counts, start, end, model)
        for end in range(size):
            matrix[start, end] = transition_weight(slots, counts, start, end, model) / total
    for removed in range(size - 1, 0, -1):
        leaving = TINY
        for end in range(removed):
            leaving += matrix[removed, end]
        for start in range(removed):
            matrix[start, removed] /= leaving
            for end in range(removed):
                matrix[start, end] += matrix[start, removed] * matrix[removed, end]
    for end in range(size):
        slots[end].probability = 1.0 if end == 0 else 0.0
        for start in range(end):
            slots[end].probability += slots[start].probability * matrix[start, end]


@step
def weigh_cue(slots: Records, cue_counts: Ints, cue_beta: Floats, cue: int, model: Model) -> float:
    """Turn the prior into the predicted probabilities, and return p(cue | this particle)."""
    before = after = 0.0
    for index in range(len(slots)):
        slot = slots[index]
        before += slot.probability
        if cue != NO_CUE:
            seen = model.alpha_e * cue_beta[cue] + cue_counts[index, cue]
            slot.probability *= seen / (model.alpha_e + slot.n_cued)
        after += slot.probability
    scale = 1 / after
    for slot in slots:
        slot.responsibility = slot.probability = slot.probability * scale
    return after / before


@step
def predict_states(slots: Records, n_contexts: int, model: Model) -> None:
    for index in range(len(slots)):
        slot = slots[index]
        slot.old_state = slot.state
        slot.old_variance = slot.variance
        if index < n_contexts:
            slot.state = slot.retention * slot.state + slot.drift
            slot.variance = slot.retention**2 * slot.variance + model.process_variance
        else:  # The novel slot has no past, so its state is the stationary one.
            slot.state = slot.drift / (1 - slot.retention)
            slot.variance = model.process_variance / (1 - slot.retention**2)
        slot.predicted_state = slot.state
        slot.predicted_variance = slot.variance


@step
def weigh_feedback(slots: Records, feedback: float, model: Model) -> tuple[float, float]:
    """Set the responsibilities, and return (a, b) where p(feedback | particle) = a * exp(b)."""
    best = -math.inf
    for slot in slots:
        error = feedback - slot.state - slot.bias
        slot.responsibility = -error * error / (2 * (slot.variance + model.feedback_variance))
        best = max(best, slot.responsibility)
    total = 0.0
    for slot in slots:
        gap = slot.responsibility - best
        fit = math.exp(max(gap, -600.0)) if gap < 0 else 1.0
        slot.responsibility = (
            slot.probability * fit / math.sqrt(slot.variance + model.feedback_variance)
        )
        total += slot.responsibility
    scale = 1 / total
    for slot in slots:
        slot.responsibility *= scale
    return total, best


@step
def sample_context(track: Record, slots: Records, rng: Generator) -> int:
    target = rng.random()
    chosen = 0
    track.most_responsible = 0
    for index in range(len(slots)):
        chosen = index if target >= 0 else chosen
        target -= slots[index].responsibility
        if slots[index].responsibility > slots[track.most_responsible].responsibility:
            track.most_responsible = index
    return chosen


@step
def open_context(track: Record, all_slots: Records, model: Model, rng: Generator) -> None:
    """The novel slot becomes a context, and leaves part of its beta to a fresh novel slot."""
    opened = all_slots[track.n_contexts]
    track.n_contexts += 1
    if track.n_contexts < len(all_slots):
        kept = stick_share(model.gamma, rng)
        all_slots[track.n_contexts].beta = opened.beta * (1 - kept)
        opened.beta = max(opened.beta * kept, TINY)


@step
def open_cue(cue_beta: Floats, cue: int, model: Model, rng: Generator) -> None:
    kept = stick_share(model.gamma_e, rng)
    cue_beta[cue + 1] = cue_beta[cue] * (1 - kept)
    cue_beta[cue] = max(cue_beta[cue] * kept, TINY)


@step
def kalman_update(slot: Record, feedback: float, model: Model) -> None:
    total_variance = slot.variance + model.feedback_variance
    slot.state += slot.variance / total_variance * (feedback - slot.state - slot.bias)
    slot.variance *= model.feedback_variance / total_variance
