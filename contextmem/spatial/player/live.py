"""Answering the player while a slider is being dragged. ui/live.py describes a question."""

import math
from functools import partial
from typing import Any

import numpy as np

from contextmem.core import checks
from contextmem.core.errors import InputError
from contextmem.core.shared_results import shared_results
from contextmem.plotting.fields import Fields
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.player import scenes
from contextmem.spatial.player.dials import MOST_PARTICLES, MOST_RUNS
from contextmem.spatial.player.encoding import decode

# Trials x particles x runs in a stop, which takes about as long as two frames of the screen.
ONE_FRAME_WORK = 800_000
EVERY_FRAME_WORK = 240_000
MOST_NEARBY = 64
NEARBY_WHILE_PLAYING = 7


def answer(question: dict[str, Any], share: float = 1) -> Fields:
    """A stop gets this `share` of its runs."""
    try:
        data = str(question["data"])
        asked = Settings(**question["settings"])
    except (KeyError, TypeError):
        raise InputError("a question needs data and settings") from None
    subject, rows = decode(data)
    checks.whole("n_particles", asked.n_particles, 1, MOST_PARTICLES)
    checks.whole("n_runs", asked.n_runs, 1, MOST_RUNS)
    asked = asked.checked(n_trials=1)
    if question.get("onlyChange") == "sigma_x":
        return scenes.recall_result(data, asked)

    frame = question.get("frame")
    if frame is not None:
        checks.whole("frame", frame, 0, len(rows) - 1)
    if "stop" not in question:
        return scenes.beliefs_result(data, asked, frame)
    work = EVERY_FRAME_WORK if frame is None else ONE_FRAME_WORK
    used = scenes.with_fewer_runs(asked, len(subject.studied), work)
    used = used._replace(n_runs=math.ceil(share * used.n_runs))
    job = partial(scenes.stop_result, data, used, frame, _nearby(question, asked))
    # A heavy setting has one run whatever the share, and that should be made only once.
    return shared_results.get(job, cheap=True) if used.n_runs == 1 else job()


def _nearby(question: dict[str, Any], asked: Settings) -> scenes.Nearby:
    if (name := question["stop"]) not in ("alpha", "rho"):
        return "", ()
    values = np.unique(checks.shaped("nearby", question.get("nearby", []), (None,)))
    checks.whole("the number of nearby values", len(values), 1, MOST_NEARBY)
    for end in (values[0], values[-1]):
        asked._replace(**{name: end}).checked(n_trials=1)
    if question.get("frame") is None:
        values = np.unique(np.quantile(values, np.linspace(0, 1, NEARBY_WHILE_PLAYING)))
    return name, tuple(values.tolist())
