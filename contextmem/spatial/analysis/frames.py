"""A run as the frames of an animation: what the model believed after each trial."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from contextmem.core.arrays import Floats, Ints
from contextmem.core.compiled import kernel, step
from contextmem.spatial.analysis.scores import agreement
from contextmem.spatial.model import readouts
from contextmem.spatial.model.contexts import ellipse
from contextmem.spatial.model.particles import History
from contextmem.spatial.model.readouts import Noise
from contextmem.spatial.model.run import Run

MAX_FRAMES = 250
CLOUD_SIZE = 120
N_COLOURS = 12
LEVELS = 100  # Similarity is shown to two decimals.


class Frames(NamedTuple):
    trials: Ints  # (frames,): the trial of each frame, and of each row of the matrix
    similarity: NDArray[np.int8]  # Each frame's entries below the diagonal, row by row, in LEVELS.
    colours: NDArray[np.uint8]  # (frames, trials): each dot's context in the most probable story
    agreement: Floats  # (frames,): that story against the true blocks
    best: Ints  # (frames,): the particle that tells it
    here: Floats  # (frames, CLOUD_SIZE, 2): predictions if the context sticks
    usual: Floats  # The same, if it does not.


def frame_trials(n_trials: int) -> Ints:
    """Every trial, or for a long run every few, ending on the last."""
    return np.arange(n_trials, 0, -int(np.ceil(n_trials / MAX_FRAMES)))[::-1].copy()


def run_frames(run: Run, blocks: Ints) -> Frames:
    trials = frame_trials(len(run.dots))
    count = len(trials)
    frames = Frames(
        trials,
        np.empty((count + 1) * count * (count - 1) // 6, np.int8),
        np.zeros((count, len(run.dots)), np.uint8),
        np.empty(count),
        np.empty(count, np.int64),
        np.empty((count, CLOUD_SIZE, 2)),
        np.empty((count, CLOUD_SIZE, 2)),
    )
    row_of = np.full(len(run.dots) + 1, -1)
    row_of[trials] = np.arange(count)
    # One evenly spread set of random numbers for all frames: a cloud moves only when belief does.
    strides = 1.22074408 ** -np.arange(1.0, 4)  # Roberts's low-discrepancy sequence.
    uniform: Floats = np.mod(0.5 + np.outer(np.arange(CLOUD_SIZE), strides), 1, dtype=np.float64)
    _fill(frames, run.history, run.grill.alpha, blocks, row_of, readouts.sampling_noise(uniform))
    return frames


def current_ellipses(run: Run, frames: Frames) -> Floats:
    """(frames, 5): the outline of the latest dot's context in the most probable story."""
    contexts = run.history.particles[frames.trials, frames.best]["context"]
    return ellipse(run.history.pool[contexts].view(np.recarray))


@kernel
def _fill(
    frames: Frames, history: History, alpha: float, blocks: Ints, row_of: Ints, noise: Noise
) -> None:
    written = 0
    for frame in range(len(frames.trials)):
        trial = frames.trials[frame]
        belief = readouts.belief_at(history, trial, alpha)
        readouts.sample_mixture(history.pool, belief.current, noise, frames.here[frame])
        readouts.sample_mixture(history.pool, belief.usual, noise, frames.usual[frame])

        matrix = np.zeros((frame + 1, frame + 1))
        readouts.similarity_below_diagonal(history.pool, belief.in_story, row_of, matrix)
        for row in range(frame + 1):
            for column in range(row):
                frames.similarity[written + column] = matrix[row, column] * LEVELS + 0.5
            written += row

        frames.best[frame] = readouts.best_particle(history, trial)
        labels = readouts.story(history, trial, frames.best[frame])
        frames.agreement[frame] = agreement(labels, blocks)
        before = frames.colours[frame - 1, : frames.trials[frame - 1] if frame else 0]
        _colour(labels, before, frames.colours[frame])


@kernel
def _colour(labels: Ints, before: NDArray[np.uint8], colours: NDArray[np.uint8]) -> None:
    """Give each context the colour most of its dots just had, or else the least used one."""
    votes = np.zeros((len(labels), N_COLOURS))
    uses = np.zeros(N_COLOURS)
    colour_of = np.zeros(len(labels), np.int64)
    n_labels = 0
    for dot in range(len(labels)):
        n_labels = max(n_labels, labels[dot] + 1)
        if dot < len(before):
            votes[labels[dot], before[dot]] += 1
    for label in range(n_labels):
        colour_of[label] = _favourite(votes[label], uses)
        uses[colour_of[label]] += 1
    for dot in range(len(labels)):
        colours[dot] = colour_of[labels[dot]]


@step
def _favourite(votes: Floats, uses: Floats) -> int:
    """Among the colours used least so far, the one with the most votes."""
    best = 0
    for colour in range(len(uses)):
        if uses[colour] < uses[best] or (
            uses[colour] == uses[best] and votes[colour] > votes[best]
        ):
            best = colour
    return best
