"""How a particle learns its parameters: sample states, add them to running sums, sample anew."""

import math

from numpy.random import Generator

from contextmem.coin.model.draws import count_tables, unit_normal
from contextmem.coin.model.inference import TINY
from contextmem.coin.model.parameters import Model
from contextmem.core.arrays import Floats, Ints, Record, Records
from contextmem.core.compiled import step


@step
def sample_states(slot: Record, feedback: float, model: Model, rng: Generator) -> float:
    """Draw the last state and this one, add them to the sums, and return this one.

    `feedback` is NaN unless this context produced some on this trial.
    """
    before = slot.old_state
    spread = slot.old_variance
    has_feedback = not math.isnan(feedback)
    if has_feedback:  # It says something about the last state too.
        gain = slot.retention * slot.old_variance / slot.predicted_variance
        spread = max(spread + gain * gain * (slot.variance - slot.predicted_variance), 0.0)
        before += gain * (slot.state - slot.predicted_state)
    before += math.sqrt(spread) * rng.standard_normal()

    mean = slot.retention * before + slot.drift
    variance = model.process_variance
    if has_feedback:
        trust = variance / (variance + model.feedback_variance)
        mean = mean + trust * (feedback - slot.bias - mean)
        variance = trust * model.feedback_variance
    state = mean + math.sqrt(variance) * rng.standard_normal()

    slot.n += 1
    slot.sum_w += before
    slot.sum_ww += before * before
    slot.sum_x += state
    slot.sum_wx += before * state
    return state


@step
def sample_dynamics(slot: Record, model: Model, rng: Generator) -> None:
    """Retention and drift from their Bayesian regression. With no sums, that is their prior."""
    noise = model.process_precision
    drift_variance = 1 / (model.drift_precision + noise * slot.n)
    cross = noise * slot.sum_w
    drift_pull = noise * slot.sum_x
    # Retention with drift integrated out, then drift given retention.
    from_data = max(noise * slot.sum_ww - cross * cross * drift_variance, 0.0)
    variance = 1 / (model.retention_precision + from_data)
    pull = model.retention_precision * model.mu_a + noise * slot.sum_wx
    mean = (pull - cross * drift_pull * drift_variance) * variance
    slot.retention = unit_normal(mean, math.sqrt(variance), rng)
    slot.drift = (drift_pull - cross * slot.retention) * drift_variance
    slot.drift += math.sqrt(drift_variance) * rng.standard_normal()


@step
def sample_bias(slot: Record, model: Model, rng: Generator) -> None:
    variance = 1 / (model.bias_precision + slot.bias_n / model.feedback_variance)
    slot.bias = variance * slot.bias_sum / model.feedback_variance
    slot.bias += math.sqrt(variance) * rng.standard_normal()


@step
def sample_beta(
    slots: Records, n_contexts: int, counts: Ints, model: Model, rng: Generator
) -> None:
    """Global context probabilities, from the transitions that stickiness does not explain."""
    total = 0.0
    for end in range(len(slots)):
        tables = 0
        weight = model.alpha * slots[end].beta
        for start in range(n_contexts if end < n_contexts else 0):
            if counts[start, end] == 1 and start != end:
                tables += 1
            elif counts[start, end] > 0:
                concentration = weight + model.kappa * (start == end)
                drawn = count_tables(counts[start, end], concentration, weight / concentration, rng)
                tables += max(drawn, 1) if start == end == 0 else drawn
        slots[end].beta = rng.standard_gamma(tables if end < n_contexts else model.gamma)
        total += slots[end].beta
    scale = 1 / total
    for slot in slots:
        slot.beta = max(slot.beta * scale, TINY)


@step
def sample_cue_beta(cue_beta: Floats, cue_counts: Ints, model: Model, rng: Generator) -> None:
    """The same for cues. `cue_beta` covers the cues seen, and then an unseen one."""
    total = 0.0
    n_seen = len(cue_beta) - 1
    for cue in range(n_seen + 1):
        tables = 0
        for context in range(len(cue_counts) if cue < n_seen else 0):
            tables += count_tables(
                cue_counts[context, cue], model.alpha_e * cue_beta[cue], 1.0, rng
            )
        cue_beta[cue] = rng.standard_gamma(tables if cue < n_seen else model.gamma_e)
        total += cue_beta[cue]
    for cue in range(n_seen + 1):
        cue_beta[cue] = max(cue_beta[cue] / total, TINY)
