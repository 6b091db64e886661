"""Everything the player draws, worked out for every frame and packed for the browser."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from contextmem.plotting.packing import pack
from contextmem.spatial.analysis.frames import (
    CLOUD_SIZE,
    LEVELS,
    Frames,
    current_ellipses,
    run_frames,
)
from contextmem.spatial.analysis.scores import cosines, running_mean
from contextmem.spatial.data.subject import Subject, first_trials
from contextmem.spatial.model.run import run_filter
from contextmem.spatial.model.settings import HORIZONS, Settings

Scene = dict[str, Any]
CLOUD_UNIT = 1000  # Cloud points travel as 16-bit thousandths of the radius.


class Blend(NamedTuple):
    """A cloud has `n_here` points from "where I am", and the rest from "where I usually am"."""

    horizon: int
    weight: float
    n_here: int


def single(subject: Subject, settings: Settings, layout: str = "single") -> bytes:
    if not len(subject.studied):
        return _pack(layout, [{"name": subject.label, "clouds": _clouds(settings), "trials": []}])
    return _pack(layout, [_scene(subject, settings)[0]])


def pair(a: tuple[Subject, Settings], b: tuple[Subject, Settings]) -> bytes:
    """Two runs on one playhead, over the trials that both subjects have."""
    shared = min(len(a[0].studied), len(b[0].studied))
    (scene_a, frames_a), (scene_b, frames_b) = (
        _scene(first_trials(subject, shared), settings) for subject, settings in (a, b)
    )
    difference = _as_changes(frames_a.similarity - frames_b.similarity, len(frames_a.trials))
    return _pack("pair", [scene_a, scene_b], difference=difference)


def _scene(subject: Subject, settings: Settings) -> tuple[Scene, Frames]:
    run = run_filter(subject.studied, *settings.for_filter())
    recalled = run.recall(settings.sigma_x)
    frames = run_frames(run, subject.blocks)
    shown = subject.studied[frames.trials - 1] @ (1, 1j)
    distances = np.abs(shown[:, None] - shown)[np.tri(len(shown), k=-1, dtype=bool)]
    after, horizon, position = subject.predictions
    scene = {
        "name": subject.label,
        "settings": f"{settings}, seed {settings.seed}",
        "trials": frames.trials.tolist(),
        "dots": subject.studied,
        "blocks": subject.blocks.astype(np.int16),
        "person": subject.recalled,
        "model": recalled,
        "change": run.change_probability(),
        "similarity": _as_changes(frames.similarity, len(frames.trials)),
        "distance": np.minimum(distances * LEVELS + 0.5, 2**15 - 1).astype(np.int16),
        "colours": frames.colours,
        "ellipses": current_ellipses(run, frames),
        "contexts": run.contexts_so_far()[frames.trials - 1],
        "agreement": frames.agreement,
        "cosine": running_mean(cosines(subject, recalled))[frames.trials - 1],
        "clouds": _clouds(settings),
        "here": (frames.here.clip(-30, 30) * CLOUD_UNIT).astype(np.int16),
        "usual": (frames.usual.clip(-30, 30) * CLOUD_UNIT).astype(np.int16),
        "predictions": np.column_stack([after, horizon, position]),
    }
    return scene, frames


def cloud_blends(rho: float) -> list[Blend]:
    return [Blend(n, rho**n, round(rho**n * CLOUD_SIZE)) for n in HORIZONS]


def _clouds(settings: Settings) -> list[dict[str, Any]]:
    return [blend._asdict() for blend in cloud_blends(settings.rho)]


def _as_changes(triangles: NDArray[np.int8], count: int) -> dict[str, NDArray[Any]]:
    """The few cells that differ from the frame before: the gap to each, and by how much."""
    changes = triangles.copy()
    start = 0
    for frame in range(1, count):
        size = frame * (frame - 1) // 2
        changes[start + size : start + 2 * size] -= triangles[start : start + size]
        start += size
    cells = np.flatnonzero(changes != 0)
    return {"gaps": np.diff(cells, prepend=0).astype(np.int32), "amounts": changes[cells]}


def _pack(layout: str, scenes: list[Scene], **extra: Any) -> bytes:
    scales = {"levels": LEVELS, "cloudSize": CLOUD_SIZE, "cloudUnit": CLOUD_UNIT}
    return pack(layout=layout, trials=scenes[0]["trials"], scenes=scenes, **scales, **extra)
