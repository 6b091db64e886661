"""What the player draws of the contexts and the predictions, which depends on the space.

The disc has an outline and clouds (web/dots/arena.js). A line or a ring has value against trial,
with bands and densities (web/dots/series.js).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from contextmem.core.arrays import Floats, Ints, Records
from contextmem.core.compiled import kernel
from contextmem.plotting.fields import Fields
from contextmem.spatial.model.contexts import (
    ContextPrior,
    add_dot,
    covariance,
    ellipse,
    new_pool,
    offset_along,
)
from contextmem.spatial.model.filtering import Stimuli
from contextmem.spatial.model.spaces import ON_RING, Space
from contextmem.spatial.player.frames import CLOUD_SIZE, Frames

UNIT = 1000  # Places and densities travel as 16-bit thousandths.
WINDOW = 150  # The most trials that are drawn at once, so that each can be told from the next.
N_BINS = 100
REACH = 1.06  # How far past a line's ends the picture goes.

Labels = NDArray[np.int16]


class Picture(NamedTuple):
    n_samples: int  # Of each frame's predictions.
    axis: Callable[[Space], Fields]
    frames: Callable[[Frames, Labels, Stimuli, ContextPrior], Fields]


def _in_the_disc(frames: Frames, labels: Labels, stimuli: Stimuli, prior: ContextPrior) -> Fields:
    current = new_pool(prior).repeat(len(labels))
    _fill_current(prior, stimuli.dots, frames.trials, labels, current)
    return {
        "ellipses": ellipse(prior, current.view(np.recarray)),
        "cloudUnit": UNIT,
        "here": (frames.here.clip(-30, 30) * UNIT).astype(np.int16),
        "usual": (frames.usual.clip(-30, 30) * UNIT).astype(np.int16),
    }


@kernel
def _fill_current(
    prior: ContextPrior, dots: Floats, trials: Ints, labels: Labels, current: Records
) -> None:
    for frame in range(len(trials)):
        for dot in range(trials[frame]):
            if labels[frame, dot] == labels[frame, trials[frame] - 1]:
                add_dot(prior, current[frame], dots[dot], current[frame])


def _reach(space: Space) -> float:
    return 1.0 if space.code == ON_RING else REACH


def _axis(space: Space) -> Fields:
    places = np.linspace(-1, 1, 5)
    labels = [f"{value:.4g}".replace("-", "−") for value in space.in_file_units(places)]
    return {
        "axis": {
            "ticks": list(zip(places.tolist(), labels, strict=True)),
            "reach": _reach(space),
            "copies": [-2, 0, 2] if space.code == ON_RING else [0],
            "window": WINDOW,
            "unit": UNIT,
        }
    }


def _against_trial(frames: Frames, labels: Labels, stimuli: Stimuli, prior: ContextPrior) -> Fields:
    bands = np.zeros((len(labels), min(WINDOW, len(stimuli.dots)), 3), np.int16)
    _fill_bands(prior, new_pool(prior), stimuli.dots, frames.trials, labels, bands)
    densities = [_densities(samples, stimuli.space) for samples in (frames.here, frames.usual)]
    return {"bands": bands, "densities": (np.stack(densities, axis=1) * UNIT).astype(np.int16)}


@kernel
def _fill_bands(
    prior: ContextPrior, empty: Records, dots: Floats, trials: Ints, labels: Labels, bands: Labels
) -> None:
    """For each dot in the window: its context's label, centre, and two standard deviations."""
    contexts = np.empty(len(dots), empty.dtype)
    for frame in range(len(trials)):
        n_contexts = 0
        for dot in range(trials[frame]):
            label = labels[frame, dot]
            if label == n_contexts:
                contexts[label] = empty[0]
                n_contexts += 1
            add_dot(prior, contexts[label], dots[dot], contexts[label])
        first = max(trials[frame] - bands.shape[1], 0)
        for dot in range(first, trials[frame]):
            context = contexts[labels[frame, dot]]
            # Measured from the dot, a centre on a ring is the nearest of its copies.
            centre = dots[dot, 0] - offset_along(prior, context, dots[dot])
            band = bands[frame, dot - first]
            band[0] = labels[frame, dot]
            band[1] = min(max(centre, -30), 30) * UNIT
            band[2] = min(2 * np.sqrt(covariance(prior, context)[0]), 30) * UNIT


def _densities(samples: Floats, space: Space) -> Floats:
    """(frames, N_BINS): a lightly smoothed histogram. Samples beyond the picture still count."""
    n_frames, n_samples, _ = samples.shape
    reach = _reach(space)
    width = 2 * reach / N_BINS
    bins = np.floor((samples[:, :, 0] + reach) / width).clip(-1, N_BINS).astype(np.int64) + 1
    bins += (N_BINS + 2) * np.arange(n_frames)[:, None]
    counts = np.bincount(bins.ravel(), minlength=n_frames * (N_BINS + 2)).reshape(n_frames, -1)
    middles = width * (np.arange(N_BINS) + 0.5)
    blur = np.exp(-0.5 * (space.offset(middles[:, None], middles) / width) ** 2)
    return np.einsum("fi,ij->fj", counts[:, 1:-1], blur / blur.sum(axis=0)) / (n_samples * width)


_BY_DIMS = {
    2: Picture(CLOUD_SIZE, lambda _: {}, _in_the_disc),
    1: Picture(2048, _axis, _against_trial),
}


def picture_of(space: Space) -> Picture:
    return _BY_DIMS[space.dims]
