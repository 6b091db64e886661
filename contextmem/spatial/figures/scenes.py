"""Everything that the player draws of one subject under one setting, packed for the browser.

A page gets every frame, from `scene`. A drag gets just the frame on screen, from `frame_part`, or
just the recall, from `recall_part`. Those are what `scene` is made of, so the two routes agree.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from contextmem.core.arrays import Ints, Records
from contextmem.core.shared_results import shared_results
from contextmem.plotting.packing import pack
from contextmem.spatial.analysis.colouring import colour_frames
from contextmem.spatial.analysis.frames import CLOUD_SIZE, LEVELS, frame_trials, read_frames
from contextmem.spatial.analysis.scores import cosines, running_mean
from contextmem.spatial.data.subject import Subject, first_trials
from contextmem.spatial.figures.tickets import read_ticket, write_ticket
from contextmem.spatial.model.run import mean_recall
from contextmem.spatial.model.settings import HORIZONS, Settings
from contextmem.spatial.model.weighing import CHOICES

Part = dict[str, Any]
CLOUD_UNIT = 1000  # Cloud points travel as 16-bit thousandths of the radius.
# Trials x particles x runs. It is half the library's limit for one run: visitors share the server.
MOST_WORK = 2_000_000


class Blend(NamedTuple):
    """A cloud has `n_here` points from "where I am", and the rest from "where I usually am"."""

    horizon: int
    weight: float
    n_here: int


class Side(NamedTuple):
    """What one scene shows. `sliders` has the link key of each setting that can be dragged."""

    subject: Subject
    asked: Settings
    sliders: tuple[tuple[str, str], ...] = ()


def show(layout: str, *sides: Side) -> bytes:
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
    )


def show_rows(subject: Subject, n_trials: int) -> Ints:
    """The trials, counted from 1, that get a frame."""
    return frame_trials(n_trials, first_trials(subject, n_trials).predictions)


def scene(side: Side, ticket: str) -> Part:
    part = {
        "name": side.subject.label,
        "asked": side.asked._asdict(),
        "sliders": dict(side.sliders),
    }
    if not len(side.subject.studied):
        return part | {"clouds": _clouds(side.asked.rho)}
    subject, rows = read_ticket(ticket)
    shown = subject.studied[rows - 1] @ (1, 1j)
    distances = np.abs(shown[:, None] - shown)[np.tri(len(shown), k=-1, dtype=bool)]
    after, horizon, position = side.subject.predictions
    return part | {
        "ticket": ticket,
        "dots": subject.studied,
        "blocks": subject.blocks.astype(np.int16),
        "person": subject.recalled,
        "predictions": np.column_stack([after, horizon, position]),
        "distance": np.minimum(distances * LEVELS + 0.5, 2**15 - 1).astype(np.int16),
        **_every_frame(ticket, side.asked)[0],
        **recall_part(ticket, side.asked),
    }


def frame_part(ticket: str, asked: Settings, frame: int, n_runs: int) -> Part:
    """One frame, from no more than the first `n_runs` runs."""
    settings = affordable(asked, len(read_ticket(ticket)[0].studied))
    settings = settings._replace(n_runs=min(n_runs, settings.n_runs))
    part, pools = _beliefs(ticket, settings, frame)
    return part | _recall(ticket, pools, settings, asked)


def recall_part(ticket: str, asked: Settings) -> Part:
    """All that memory noise changes. The filter's runs are found again, and not repeated."""
    settings = affordable(asked, len(read_ticket(ticket)[0].studied))
    return _recall(ticket, _every_frame(ticket, asked)[1], settings, asked)


def part_for_each_noise(
    ticket: str, asked: Settings, sigmas: Sequence[float]
) -> tuple[Part, list[Part]]:
    """Every frame, and then what each memory noise changes."""
    used = affordable(asked, len(read_ticket(ticket)[0].studied))
    part, pools = _beliefs(ticket, used)
    return part, [_recall(ticket, pools, used._replace(sigma_x=each), asked) for each in sigmas]


def affordable(asked: Settings, n_trials: int) -> Settings:
    """Heavy settings get fewer runs, and then fewer particles."""
    room = MOST_WORK // max(n_trials, 1)
    n_particles = min(asked.n_particles, room)
    return asked._replace(n_particles=n_particles, n_runs=min(asked.n_runs, room // n_particles))


def cloud_blends(rho: float) -> list[Blend]:
    return [Blend(n, rho**n, round(rho**n * CLOUD_SIZE)) for n in HORIZONS]


def _every_frame(ticket: str, asked: Settings) -> tuple[Part, list[Records]]:
    settings = affordable(asked, len(read_ticket(ticket)[0].studied))
    return shared_results.get(partial(_beliefs, ticket, settings._replace(sigma_x=1.0)), cheap=True)


def _beliefs(
    ticket: str, settings: Settings, only: int | None = None
) -> tuple[Part, list[Records]]:
    subject, rows = read_ticket(ticket)
    frames = read_frames(subject.studied, settings, rows, only)
    part = {
        "first": only or 0,
        "count": len(frames.trials),
        "similarity": {"gaps": frames.gaps, "amounts": frames.amounts},
        **colour_frames(frames, subject.studied, subject.blocks)._asdict(),
        "why": frames.why,
        "change": frames.change,
        "contexts": frames.contexts,
        "clouds": _clouds(settings.rho),
        "cloudUnit": CLOUD_UNIT,
        "here": (frames.here.clip(-30, 30) * CLOUD_UNIT).astype(np.int16),
        "usual": (frames.usual.clip(-30, 30) * CLOUD_UNIT).astype(np.int16),
    }
    return part, frames.pools


def _recall(ticket: str, pools: list[Records], used: Settings, asked: Settings) -> Part:
    subject, _ = read_ticket(ticket)
    recalled = mean_recall(pools, subject.studied, used.sigma_x)
    runs = f"mean of {used.n_runs} runs" if used.n_runs > 1 else "1 run"
    return {
        "model": recalled,
        "cosine": running_mean(cosines(subject, recalled)),
        "settings": f"{used}, seed {used.seed}, {runs}",
        "complete": used.n_runs == affordable(asked, len(recalled)).n_runs,
    }


def _clouds(rho: float) -> list[Part]:
    return [blend._asdict() for blend in cloud_blends(rho)]
