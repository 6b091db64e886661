"""Everything that the player draws of one subject under one setting, packed for the browser.

A page gets every frame, from `movie`. A drag gets `beliefs_result` or `recall_result`. Those are
what `movie` is made of, so the two routes agree.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from contextmem.core.arrays import Floats, Ints, Records
from contextmem.core.shared_results import shared_results
from contextmem.plotting.fields import Fields, heading, table
from contextmem.plotting.packing import pack
from contextmem.spatial.data.demonstrations import zoom_for
from contextmem.spatial.data.subject import Subject, first_trials
from contextmem.spatial.model.filtering import mean_shifts
from contextmem.spatial.model.settings import HORIZONS, Settings
from contextmem.spatial.model.weighing import CHOICES
from contextmem.spatial.player.colouring import colour_frames
from contextmem.spatial.player.dials import DIALS
from contextmem.spatial.player.encoding import decode, encode
from contextmem.spatial.player.frames import CLOUD_SIZE, LEVELS, read_frames
from contextmem.spatial.player.pictures import picture_of
from contextmem.spatial.runs.scores import cosines, running_mean
from contextmem.spatial.runs.thinning import frame_trials

Nearby = tuple[str, tuple[float, ...]]  # A setting of the prior, and values for it.
# Trials x particles x runs. It is half the library's limit for one run: visitors share the server.
MOST_WORK = 2_000_000


class Scene(NamedTuple):
    """What one scene shows. `sliders` has the link key of each setting that can be dragged."""

    subject: Subject
    asked: Settings
    sliders: tuple[tuple[str, str], ...] = ()


def movie(layout: str, *scenes: Scene, **extras: Any) -> bytes:
    """One scene, or two on one playhead over the trials that both subjects have."""
    shared = min(len(scene.subject.studied) for scene in scenes)
    lead = scenes[0].subject
    rows = frame_rows(lead, shared)
    return pack(
        layout=layout,
        trials=lead.trials[rows - 1].tolist(),
        numbers=lead.trials[:shared].tolist(),
        rows=rows.tolist(),
        scenes=[
            _drawn(scene, encode(first_trials(scene.subject, shared), rows)) for scene in scenes
        ],
        sameDots=np.array_equal(lead.studied, scenes[-1].subject.studied),
        choices=CHOICES,
        levels=LEVELS,
        cloudSize=CLOUD_SIZE,
        horizons=HORIZONS,
        **extras,
    )


def frame_rows(subject: Subject, n_trials: int) -> Ints:
    """The trials, counted from 1, that get a frame."""
    return frame_trials(n_trials, first_trials(subject, n_trials).predictions)


def _drawn(scene: Scene, data: str) -> Fields:
    space = scene.subject.space
    asked = scene.asked.in_space(space)
    result = {
        **picture_of(space).axis(space),
        "name": scene.subject.label,
        "asked": asked._asdict(),
        "sliders": dict(scene.sliders),
        "zoom": zoom_for(scene.subject),
        "tables": {"staying": _staying(asked.rho)},
    }
    if not len(scene.subject.studied):
        return result
    subject, rows = decode(data)
    shown = subject.studied[rows - 1]
    distances = space.distance(*(shown[each] for each in np.tril_indices(len(shown), -1)))
    after, horizon, position = scene.subject.predictions
    return (
        result
        | {
            "data": data,
            "dots": subject.studied,
            "blocks": subject.blocks.astype(np.int16),
            "person": subject.studied + subject.errors,  # Unwrapped, or arrows would cross a ring.
            "episodeStarts": np.flatnonzero(subject.stimuli.opens)[1:].tolist(),
            "predictions": np.column_stack([after, horizon, position]),
            "distance": np.minimum(distances * LEVELS + 0.5, 2**15 - 1).astype(np.int16),
            **_every_frame(data, asked)[0],
            **recall_result(data, asked),
        }
    )


def beliefs_result(data: str, asked: Settings, frame: int | None) -> Fields:
    """One frame, or all of them, just as a page would show this setting."""
    if frame is None:
        return _every_frame(data, asked)[0] | recall_result(data, asked)
    settings = affordable(asked, len(decode(data)[0].studied))
    result, pools = _beliefs(data, settings, frame)
    return result | _recall(data, pools, settings)


def stop_result(
    data: str, used: Settings, frame: int | None, nearby: Nearby, sigmas: Sequence[float] = ()
) -> Fields:
    """A stop on a slider, with tables of what can change around it without running the filter."""
    result, pools = _beliefs(data, used, frame, nearby)
    if sigmas:
        recalls = [_recall(data, pools, used._replace(sigma_x=each)) for each in sigmas]
        for field in ("model", "cosine"):
            rows = np.array([recall[field] for recall in recalls])
            result["tables"][field] = table("sigma_x", sigmas, rows)
    return _recall(data, pools, used) | result


def recall_result(data: str, asked: Settings) -> Fields:
    """All that memory noise changes. The filter's runs are found again, and not repeated."""
    settings = affordable(asked, len(decode(data)[0].studied))
    return _recall(data, _every_frame(data, asked)[1], settings)


def affordable(asked: Settings, n_trials: int) -> Settings:
    """Heavy settings get fewer runs, and then fewer particles."""
    room = MOST_WORK // max(n_trials, 1)
    n_particles = min(asked.n_particles, room)
    return asked._replace(n_particles=n_particles, n_runs=min(asked.n_runs, room // n_particles))


def with_fewer_runs(asked: Settings, n_trials: int, work: int) -> Settings:
    """`work` is trials x particles x runs. There is always one run."""
    settings = affordable(asked, n_trials)
    return settings._replace(
        n_runs=min(settings.n_runs, work // (n_trials * settings.n_particles) or 1)
    )


def staying(rho: ArrayLike) -> Floats:
    """(..., horizons): the share of each cloud that comes from "where I am"."""
    return np.power.outer(rho, HORIZONS)


def _staying(rho: float) -> Fields:
    values = sorted({*DIALS["rho"].positions, rho})
    return table("rho", values, staying(values))


def _every_frame(data: str, asked: Settings) -> tuple[Fields, list[Records]]:
    settings = affordable(asked, len(decode(data)[0].studied))
    return shared_results.get(partial(_beliefs, data, settings._replace(sigma_x=1.0)), cheap=True)


def _beliefs(
    data: str, settings: Settings, only: int | None = None, nearby: Nearby = ("", ())
) -> tuple[Fields, list[Records]]:
    subject, rows = decode(data)
    name, values = nearby
    grills = [settings.grill._replace(**{name: value}) for value in values]
    stimuli = subject.stimuli
    picture = picture_of(subject.space)
    frames = read_frames(stimuli, settings, rows, only, grills, picture.n_samples)
    colouring = colour_frames(frames, subject)
    result = {
        "first": only or 0,
        "count": len(frames.trials),
        "similarity": {"gaps": frames.gaps, "amounts": frames.amounts},
        "colours": colouring.colours,
        "agreement": colouring.agreement,
        "why": frames.why,
        "change": frames.change,
        "contexts": frames.contexts,
        **picture.frames(frames, colouring.labels, stimuli, stimuli.prior(settings)),
    }
    if name:
        result["tables"] = {"why": table(name, values, frames.why_nearby)}
    return result, frames.pools


def _recall(data: str, pools: list[Records], used: Settings) -> Fields:
    subject, _ = decode(data)
    recalled = subject.studied + mean_shifts(subject.stimuli, used, pools)
    return {
        "model": recalled,
        "cosine": running_mean(cosines(subject, recalled)),
        **heading(used.words(subject.space), used._asdict()),
    }
