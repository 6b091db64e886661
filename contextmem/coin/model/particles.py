"""What a COIN particle holds: a slot for each of its contexts, and one for a novel context.

The slots in use are `slots[: n_contexts + 1]`. At the cap that slice has no novel slot.
"""

from typing import NamedTuple

import numpy as np

from contextmem.core.arrays import Floats, Ints, Records, record_type
from contextmem.core.compiled import step

SLOT = record_type(
    # The state belief now, as predicted for this trial, and as it stood after the last one.
    "state variance predicted_state predicted_variance old_state old_variance "
    # Sampled parameters; beta is the context's global probability.
    "retention drift bias beta "
    # Sums for regressing the state x on the state w before it, and for the bias.
    "n sum_w sum_ww sum_x sum_wx bias_n bias_sum "
    # p(context) before and after this trial's feedback, and the output it last called for.
    "probability responsibility expressed",
    "n_cued label",  # `label` names the context alike across particles.
)
TRACK = record_type("", "n_contexts last most_responsible")


class Population(NamedTuple):
    """Every array's first axis is the particle."""

    tracks: Records
    slots: Records  # (particles, contexts)
    transitions: Ints  # (particles, from, to)
    cue_counts: Ints  # (particles, contexts, cues)
    cue_beta: Floats  # (particles, cues + 1): the cues seen so far, then an unseen one
    overlap: Ints  # (particles, contexts, labels): see alignment.py


def new_population(n_particles: int, max_contexts: int, n_cues: int) -> Population:
    slots = np.zeros((n_particles, max_contexts), SLOT)
    slots["beta"][:, 0] = 1
    slots["label"] = np.arange(max_contexts)
    cue_beta = np.zeros((n_particles, n_cues + 1))
    cue_beta[:, 0] = 1
    square = (n_particles, max_contexts, max_contexts)
    cue_counts = np.zeros((n_particles, max_contexts, n_cues), np.int32)
    tracks = np.zeros(n_particles, TRACK)
    return Population(
        tracks, slots, np.zeros(square, np.int32), cue_counts, cue_beta, np.zeros(square, np.int32)
    )


@step
def copy_particle(population: Population, source: int, target: int) -> None:
    tracks, slots, transitions, cue_counts, cue_beta, overlap = population
    used = min(max(tracks[source].n_contexts, tracks[target].n_contexts) + 1, slots.shape[1])
    tracks[target] = tracks[source]
    for slot in range(slots.shape[1]):
        slots[target, slot].label = slots[source, slot].label
    for slot in range(used):
        slots[target, slot] = slots[source, slot]
        for other in range(slots.shape[1]):
            transitions[target, slot, other] = transitions[source, slot, other]
            overlap[target, slot, other] = overlap[source, slot, other]
        for cue in range(cue_counts.shape[2]):
            cue_counts[target, slot, cue] = cue_counts[source, slot, cue]
    for cue in range(cue_beta.shape[1]):
        cue_beta[target, cue] = cue_beta[source, cue]


@step
def replace_by_ancestors(population: Population, ancestors: Ints) -> None:
    """Resample in place: only particles that left no descendant are overwritten."""
    free = 0
    cursor = 0
    for index in range(1, len(ancestors)):
        if ancestors[index] == ancestors[index - 1]:
            while cursor < len(ancestors) and ancestors[cursor] <= free:
                free = max(free, ancestors[cursor] + 1)
                cursor = cursor + 1
            copy_particle(population, ancestors[index], free)
            free += 1
