"""What a crowd of runs believed after some trials: the frames of an animation, or just one.

Each run is read and then dropped, so memory does not grow with their number.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from contextmem.core.arrays import Floats, Ints, Records
from contextmem.core.compiled import kernel
from contextmem.core.cores import CORES
from contextmem.core.parallel import run_all
from contextmem.core.turns import in_pieces
from contextmem.spatial.model import readouts
from contextmem.spatial.model.filtering import Stimuli, each_run, filter_once
from contextmem.spatial.model.particles import History
from contextmem.spatial.model.readouts import Noise
from contextmem.spatial.model.settings import Settings, is_large
from contextmem.spatial.model.transitions import Grill
from contextmem.spatial.model.weighing import prior_of_choices, weigh_choices, with_fit, with_prior

CLOUD_SIZE = 128
LEVELS = 100  # Similarity is shown to two decimals.
CERTAIN = 2**20  # Similarity is summed in whole numbers, so that the order cannot matter.


class Frames(NamedTuple):
    trials: Ints  # (frames,)
    # The cells below the diagonal that differ from the frame before, counted through all frames'
    # triangles: the gap to each, and its change in LEVELS.
    gaps: NDArray[np.int32]
    amounts: NDArray[np.int8]
    stories: NDArray[np.int16]  # (frames, runs, dots): one from each run
    here: Floats  # (frames, samples, dims): predictions if the context sticks
    usual: Floats  # The same, if it does not.
    why: Floats  # (frames, 3, choices): prior, fit and belief
    why_nearby: Floats  # (grills, frames, 3, choices): the same particles under other priors
    change: Floats  # (dots,), like the next
    contexts: Floats
    pools: list[Records]  # Enough to recall the dots with any memory noise.


class _Sheet(NamedTuple):
    """What every run writes on, each in its own places."""

    trials: Ints
    row_of: Ints  # Each trial's row of the matrix, or -1.
    row_starts: Ints  # Where each row starts in a triangle.
    frame_starts: Ints  # Where each frame's triangle starts.
    stories: NDArray[np.int16]
    here: Floats
    usual: Floats
    odds: Floats  # (runs, frames, 2, choices)
    grills: Floats  # (grills, 2)
    priors: Floats  # (runs, grills, frames, choices)


def read_frames(
    stimuli: Stimuli,
    settings: Settings,
    rows: Ints,
    only: int | None = None,
    nearby: Sequence[Grill] = (),
    n_samples: int = CLOUD_SIZE,
) -> Frames:
    """A frame for each trial in `rows`, which are also the matrix's, or for frame `only` alone."""
    dots = stimuli.dots
    frames = np.arange(len(rows)) if only is None else np.array([only])
    row_of = np.full(len(dots) + 1, -1)
    row_of[rows] = np.arange(len(rows))
    sheet = _Sheet(
        rows[frames],
        row_of,
        np.arange(len(rows)) * np.arange(-1, len(rows) - 1) // 2,
        np.r_[0, np.cumsum(frames * (frames + 1) // 2)],
        np.zeros((len(frames), settings.n_runs, len(dots)), np.int16),
        np.empty((len(frames), n_samples, stimuli.space.dims)),
        np.empty((len(frames), n_samples, stimuli.space.dims)),
        np.empty((settings.n_runs, len(frames), 2, 3)),
        np.array(nearby, float).reshape(-1, 2),
        np.empty((settings.n_runs, len(nearby), len(frames), 3)),
    )
    teams = min(CORES, settings.n_runs, 8)
    similarity = np.zeros((teams, sheet.frame_starts[-1]), np.int32)
    by_trial = np.empty((2, settings.n_runs, len(dots)))
    pools = [None] * settings.n_runs
    runs = each_run(settings)
    grill = settings.grill
    waiting = iter(range(settings.n_runs))

    def read_runs(team: int) -> None:
        for run in waiting:
            history = filter_once(stimuli, runs[run])
            noise = _cloud_noise(run, settings.n_runs, n_samples)
            added = np.zeros(len(history.pool), np.int32)
            for piece in in_pieces(len(frames), 20_000 // settings.n_particles):
                _read(history, dots, grill, noise, run, sheet, added, similarity[team], *piece)
            by_trial[:, run] = readouts.changes(history), readouts.mean_contexts(history)
            pools[run] = history.pool.copy()  # The original has room for the worst case.

    jobs = [partial(read_runs, team) for team in range(teams)]
    run_all(jobs, large=is_large(len(dots), settings.n_particles))
    gaps = np.empty(similarity.shape[1], np.int32)
    amounts = np.empty(similarity.shape[1], np.int8)
    count = _list_changes(similarity, sheet.frame_starts, settings.n_runs, gaps, amounts)
    change, contexts = by_trial.mean(axis=1)
    why = with_fit(sheet.odds.mean(axis=0))
    return Frames(
        trials=sheet.trials,
        gaps=gaps[:count].copy(),
        amounts=amounts[:count].copy(),
        stories=sheet.stories,
        here=sheet.here,
        usual=sheet.usual,
        why=why,
        why_nearby=with_prior(why, sheet.priors.mean(axis=0)),
        change=change,
        contexts=contexts,
        pools=pools,
    )


@lru_cache(maxsize=1024)
def _cloud_noise(run: int, n_runs: int, n_samples: int) -> Noise:
    """This run's share of one evenly spread set of numbers: a cloud moves only when belief does."""
    strides = 1.22074408 ** -np.arange(1.0, 4)  # Roberts's low-discrepancy sequence.
    places = np.arange(run, n_samples, n_runs)
    noise = readouts.sampling_noise(np.mod(0.5 + np.outer(places, strides), 1, dtype=np.float64))
    return noise._replace(place=places[noise.place])


@kernel
def _read(
    history: History,
    dots: Floats,
    grill: Grill,
    noise: Noise,
    run: int,
    sheet: _Sheet,
    added: NDArray[np.int32],
    similarity: NDArray[np.int32],
    first: int,
    stop: int,
) -> None:
    """Write one run's part of some frames. `added` is each context's weight in the frame before."""
    believed_at = max(sheet.trials[first] - 1, 1)
    belief = readouts.belief_at(history, believed_at, grill.alpha)
    for frame in range(first, stop):
        trial = sheet.trials[frame]
        if believed_at < trial - 1:
            belief = readouts.belief_at(history, trial - 1, grill.alpha)
        odds = weigh_choices(history, belief, grill, dots[trial - 1], trial)
        for stage in range(2):
            for choice in range(3):
                sheet.odds[run, frame, stage, choice] = odds[stage, choice]
        for other in range(len(sheet.grills)):
            its_grill = Grill(sheet.grills[other, 0], sheet.grills[other, 1])
            prior = prior_of_choices(history.particles[trial - 1], its_grill)
            for choice in range(3):
                sheet.priors[run, other, frame, choice] = (
                    odds[0, choice] if history.opens[trial] else prior[choice]
                )

        belief = readouts.belief_at(history, trial, grill.alpha)
        believed_at = trial
        readouts.sample_mixture(
            history.prior, history.pool, belief.current, noise, sheet.here[frame]
        )
        readouts.sample_mixture(
            history.prior, history.pool, belief.usual, noise, sheet.usual[frame]
        )
        for dot, label in enumerate(readouts.telling_story(history, trial, run, len(sheet.odds))):
            sheet.stories[frame, run, dot] = label

        # Most of the past is settled, so only the contexts whose weight has changed are added.
        changes = np.empty(len(belief.in_story), np.int32)
        for index in range(len(changes)):
            changes[index] = int(belief.in_story[index] * CERTAIN + 0.5) - added[index]
            added[index] += changes[index]
        triangle = similarity[sheet.frame_starts[frame] :]
        readouts.add_similarity(history.pool, changes, sheet.row_of, sheet.row_starts, triangle)


@kernel
def _list_changes(
    similarity: NDArray[np.int32],
    frame_starts: Ints,
    n_runs: int,
    gaps: NDArray[np.int32],
    amounts: NDArray[np.int8],
) -> int:
    """From each team's changes to the mean's, as Frames has them. Returns their number."""
    totals = np.zeros(frame_starts[-1] - frame_starts[-2], np.int64)
    shown = np.zeros(len(totals), np.int64)
    scale = LEVELS / (CERTAIN * n_runs)
    count = last = 0
    for frame in range(len(frame_starts) - 1):
        start = frame_starts[frame]
        size = frame_starts[frame + 1] - start
        for team in range(len(similarity)):
            changes = similarity[team, start : start + size]
            for cell in range(size):
                totals[cell] += changes[cell]
        for cell in range(size):
            level = int(totals[cell] * scale + 0.5)
            if level != shown[cell]:
                gaps[count] = start + cell - last
                amounts[count] = level - shown[cell]
                shown[cell] = level
                last = start + cell
                count += 1
    return count
