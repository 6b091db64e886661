"""Answering the player while a slider is being dragged."""

from functools import partial
from typing import Any

from contextmem.core import checks
from contextmem.core.errors import InputError
from contextmem.core.pace import Pace
from contextmem.spatial.figures.scenes import Part, affordable, frame_part, recall_part
from contextmem.spatial.figures.tickets import read_ticket
from contextmem.spatial.model.settings import Settings

MOST_RUNS = 32
MOST_PARTICLES = 10_000


def answer(request: dict[str, Any], pace: Pace) -> Part:
    """What differs between a scene that the player holds, under `asked`, and its `changes`."""
    try:
        ticket = str(request["ticket"])
        held = Settings(**request["asked"])
        asked = held._replace(**request["changes"])
    except (KeyError, TypeError, ValueError):
        raise InputError("the request needs a ticket, settings and changes to them") from None
    subject, rows = read_ticket(ticket)
    checks.whole("n_particles", asked.n_particles, 1, MOST_PARTICLES)
    checks.whole("n_runs", asked.n_runs, 1, MOST_RUNS)
    asked = asked.checked(n_trials=1)
    if request["changes"].keys() <= {"sigma_x"}:
        return recall_part(ticket, asked)

    frame = checks.whole("frame", request.get("frame"), 0, len(rows) - 1)
    draw = partial(frame_part, ticket, asked, frame)
    settings = affordable(asked, len(subject.studied))
    if request.get("resting"):
        return draw(settings.n_runs)
    return pace.keeping_up(draw, settings.n_runs, len(subject.studied) * settings.n_particles)
