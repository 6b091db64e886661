"""Everything that the player draws of one subject under one setting, packed for the browser.

A page gets every frame, from `scene`. A drag gets `beliefs_part` or `recall_part`. Those are what
`scene` is made of, so the two routes agree.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from contextmem.core.arrays import Floats, Ints, Records
from contextmem.core.shared_results import shared_results
from contextmem.plotting.packing import pack
from contextmem.plotting.parts import Part, heading, table
from contextmem.spatial.data.demonstrations import zoom_for
from contextmem.spatial.data.subject import Subject, first_trials
from contextmem.spatial.model.filtering import mean_shifts
from contextmem.spatial.model.settings import HORIZONS, Settings
from contextmem.spatial.model.weighing import CHOICES
from contextmem.spatial.player.colouring import colour_frames
from contextmem.spatial.player.dials import DIALS
from contextmem.spatial.player.frames import CLOUD_SIZE, LEVELS, read_frames
from contextmem.spatial.player.pictures import picture_of
from contextmem.spatial.player.tickets import read_ticket, write_ticket
from contextmem.spatial.runs.scores import cosines, running_mean
from contextmem.spatial.runs.thinning import frame_trials

Nearby = tuple[str, tuple[float, ...]]  # A setting of the prior, and values for it.
# Trials x particles x runs. It is half the library's limit for one run: visitors share the server.
MOST_WORK = 2_000_000


class Side(NamedTuple):
    """What one scene shows. `sliders` has the link key of each setting that can be dragged."""

    subject: Subject
    asked: Settings
    sliders: tuple[tuple[str, str], ...] = ()


def show(layout: str, *sides: Side, **extras: Any) -> bytes:
    """One scene, or two on one playhead over the trials that both subjects have."""
    shared = min(len(side.subject.studied) for side in sides)
    lead = sides[0].subject
    rows = show_rows(lead, shared)
    return pack(
        layout=layout,
        trials=lead.trials[rows - 1].tolist(),
        numbers=lead.trials[:shared].tolist(),
        rows=rows.tolist(),
        scenes=[
            scene(side, write_ticket(first_trials(side.subject, shared), rows)) for side in sides
        ],
        sameDots=np.array_equal(lead.studied, sides[-1].subject.studied),
        choices=CHOICES,
        levels=LEVELS,
        cloudSize=CLOUD_SIZE,
        horizons=HORIZONS,
        **extras,
    )


def show_rows(subject: Subject, n_trials: int) -> Ints:
    """The trials, counted from 1, that get a frame."""
    return frame_trials(n_trials, first_trials(subject, n_trials).predictions)


def scene(side: Side, ticket: str) -> Part:
    space = side.subject.space
    asked = side.asked.in_space(space)
    part = {
        **picture_of(space).axis(space),
        "name": side.subject.label,
        "asked": asked._asdict(),
        "sliders": dict(side.sliders),
        "zoom": zoom_for(side.subject),
        "tables": {"staying": _staying(asked.rho)},
    }
    if not len(side.subject.studied):
        return part
    subject, rows = read_ticket(ticket)
    shown = subject.studied[rows - 1]
    distances = space.distance(*(shown[each] for each in np.tril_indices(len(shown), -1)))
    after, horizon, position = side.subject.predictions
    return (
        part
        | {
            "ticket": ticket,
            "dots": subject.studied,
            "blocks": subject.blocks.astype(np.int16),
            "person": subject.studied
            + subject.errors,  # Not wrapped, so that no arrow crosses a ring.
            "episodeStarts": np.flatnonzero(subject.stimuli.opens)[1:].tolist(),
            "predictions": np.column_stack([after, horizon, position]),
            "distance": np.minimum(distances * LEVELS + 0.5, 2**15 - 1).astype(np.int16),
            **_every_frame(ticket, asked)[0],
            **recall_part(ticket, asked),
        }
    )


def beliefs_part(ticket: str, asked: Settings, frame: int | None) -> Part:
    """One frame, or all of them, just as a page would show this setting."""
    if frame is None:
        return _every_frame(ticket, asked)[0] | recall_part(ticket, asked)
    settings = affordable(asked, len(read_ticket(ticket)[0].studied))
    part, pools = _beliefs(ticket, settings, frame)
    return part | _recall(ticket, pools, settings)


def stop_part(
    ticket: str, used: Settings, frame: int | None, nearby: Nearby, sigmas: Sequence[float] = ()
) -> Part:
    """A stop on a slider, with tables of what can change around it without running the filter."""
    part, pools = _beliefs(ticket, used, frame, nearby)
    if sigmas:
        recalls = [_recall(ticket, pools, used._replace(sigma_x=each)) for each in sigmas]
        for field in ("model", "cosine"):
            rows = np.array([recall[field] for recall in recalls])
            part["tables"][field] = table("sigma_x", sigmas, rows)
    return _recall(ticket, pools, used) | part


def recall_part(ticket: str, asked: Settings) -> Part:
    """All that memory noise changes. The filter's runs are found again, and not repeated."""
    settings = affordable(asked, len(read_ticket(ticket)[0].studied))
    return _recall(ticket, _every_frame(ticket, asked)[1], settings)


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


def _staying(rho: float) -> Part:
    values = sorted({*DIALS["rho"].positions, rho})
    return table("rho", values, staying(values))


def _every_frame(ticket: str, asked: Settings) -> tuple[Part, list[Records]]:
    settings = affordable(asked, len(read_ticket(ticket)[0].studied))
    return shared_results.get(partial(_beliefs, ticket, settings._replace(sigma_x=1.0)), cheap=True)


def _beliefs(
    ticket: str, settings: Settings, only: int | None = None, nearby: Nearby = ("", ())
) -> tuple[Part, list[Records]]:
    subject, rows = read_ticket(ticket)
    name, values = nearby
    grills = [settings.grill._replace(**{name: value}) for value in values]
    stimuli = subject.stimuli
    picture = picture_of(subject.space)
    frames = read_frames(stimuli, settings, rows, only, grills, picture.n_samples)
    colouring = colour_frames(frames, subject)
    part = {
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
        part["tables"] = {"why": table(name, values, frames.why_nearby)}
    return part, frames.pools


def _recall(ticket: str, pools: list[Records], used: Settings) -> Part:
    subject, _ = read_ticket(ticket)
    recalled = subject.studied + mean_shifts(subject.stimuli, used, pools)
    return {
        "model": recalled,
        "cosine": running_mean(cosines(subject, recalled)),
        **heading(used.words(subject.space), used._asdict()),
    }
