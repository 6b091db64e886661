"""Answering the player while one of COIN's sliders is being dragged."""

from typing import Any

from contextmem.coin.figures.scenes import Part, model_part, rough, total_trials
from contextmem.coin.figures.tickets import read_request
from contextmem.core.pace import Pace

COST = 8  # A step of COIN's, in steps of the dot model's, which the pace is measured in.


def answer(request: dict[str, Any], pace: Pace) -> Part:
    experiment, asked = read_request(request)
    if request.get("resting"):
        return model_part(experiment, asked, asked)

    def draw(n_runs: int) -> Part:
        return model_part(experiment, asked, rough(experiment, asked, n_runs))

    size = COST * total_trials(experiment) * rough(experiment, asked).n_particles
    return pace.keeping_up(draw, asked.n_runs, size)
