"""Giving a context the same label in every particle and every run.

Particles number their contexts in the order they opened them, which differs. Within a run, each
trial with feedback gets the label that most particles chose, and a particle swaps two of its
labels when that makes its history agree better with that sequence. Runs are then matched to one
another by assignment on their responsibilities.
"""

import numpy as np
from scipy.optimize import linear_sum_assignment

from contextmem.coin.model.particles import Population
from contextmem.core.arrays import Floats, Ints
from contextmem.core.compiled import step


@step
def align_particles(population: Population, votes: Floats) -> None:
    tracks = population.tracks
    slots = population.slots
    overlap = population.overlap
    agreed = 0
    for label in range(len(votes)):
        votes[label] = 0
    for index in range(len(tracks)):
        label = slots[index, tracks[index].last].label
        votes[label] += 1
        agreed = label if votes[label] > votes[agreed] else agreed

    for index in range(len(tracks)):
        chosen = tracks[index].last
        shared = overlap[index]
        label = slots[index, chosen].label
        shared[chosen, agreed] += 1
        if label != agreed:
            holder = 0
            while slots[index, holder].label != agreed:
                holder += 1
            swapped = shared[chosen, agreed] + shared[holder, label]
            if swapped > shared[chosen, label] + shared[holder, agreed]:
                slots[index, chosen].label = agreed
                slots[index, holder].label = label


def align_runs(responsibilities: list[Floats]) -> list[Ints]:
    """For each run's (trials, labels) array, the order of labels that best matches the others."""
    template = np.zeros_like(responsibilities[0])
    orders = []
    for run in responsibilities:
        # Every run starts in label 0, even one that later puts that context to another use.
        overlap = np.einsum("ti,tj->ij", template[:, 1:], run[:, 1:])
        order = np.r_[0, 1 + linear_sum_assignment(overlap, maximize=True)[1]]
        template += run[:, order]
        orders.append(order)
    return orders
