"""Schedules of perturbations, and writing them as phases."""

import math
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

import numpy as np

from contextmem.coin.model.simulation import LARGEST_USUAL
from contextmem.core import checks
from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError

CHANNEL = math.nan
MAX_PHASES = 100
MAX_PHASE_TRIALS = 5_000


class Phase(NamedTuple):
    length: int
    perturbation: float
    cue: str | None = None
    after_memory_task: bool = False  # Its first trial is a stationary one.
    is_rest: bool = False  # Trials pass with no movement, and so with no feedback or cue.


class Schedule(NamedTuple):
    perturbations: Floats
    cues: Sequence[str | None] | None = None
    stationary_trials: tuple[int, ...] = ()
    phases: tuple[Phase, ...] = ()  # Empty if it is too intricate to edit as phases.

    @property
    def rests(self) -> np.ndarray:
        """Whether each trial is a rest."""
        if not self.phases:
            return np.zeros(len(self.perturbations), bool)
        return np.array([each.is_rest for each in self.phases]).repeat(self.lengths)

    @property
    def lengths(self) -> list[int]:
        return [phase.length for phase in self.phases]


def from_phases(*phases: Phase) -> Schedule:
    checks.whole("the number of phases", len(phases), 1, MAX_PHASES)
    lengths = [checks.whole("a phase's length", p.length, 1, MAX_PHASE_TRIALS) for p in phases]
    checks.whole("the total number of trials", sum(lengths), 1, MAX_PHASE_TRIALS)
    for phase in phases:
        if not math.isnan(phase.perturbation):
            checks.number("a perturbation", phase.perturbation, -100, 100)
    phases = tuple(p._replace(perturbation=CHANNEL, cue=None) if p.is_rest else p for p in phases)
    starts = np.cumsum([1, *lengths]).tolist()
    return Schedule(
        np.repeat([float(phase.perturbation) for phase in phases], lengths),
        [phase.cue for phase in phases for _ in range(phase.length)],
        tuple(
            start for start, phase in zip(starts, phases, strict=False) if phase.after_memory_task
        ),
        phases,
    )


def phases_as_text(phases: Sequence[Phase]) -> str:
    """Such as `50x0,125x1xred,150xCxxW`: length, perturbation, cue, and W after a task.

    In place of a perturbation, C is a channel and R is a rest.
    """

    def fields(phase: Phase) -> list[str]:
        size = "C" if math.isnan(phase.perturbation) else f"{phase.perturbation:.12g}"
        cue = quote(phase.cue or "", safe="").replace("x", "%78")
        force = "R" if phase.is_rest else size
        return [str(phase.length), force, cue, "W" * phase.after_memory_task]

    return ",".join("x".join(fields(phase)).rstrip("x") for phase in phases)


def phases_from_text(text: str) -> Schedule:
    phases = []
    for part in text.split(","):
        length, size, cue, task = [*part.split("x"), "", "", ""][:4]
        try:
            perturbation = CHANNEL if size in ("C", "R") else float(size)
            marks = task == "W", size == "R"
            phases.append(Phase(int(length), perturbation, unquote(cue) or None, *marks))
        except ValueError:
            raise InputError(
                "each phase must be a length and a perturbation, such as 50x1"
            ) from None
    return from_phases(*phases)


def in_unit_sizes(schedule: Schedule) -> Schedule:
    """A schedule that was written in degrees, scaled to the model's units."""
    size = np.nan_to_num(np.abs(schedule.perturbations)).max()
    if size <= LARGEST_USUAL:
        return schedule
    return schedule._replace(perturbations=schedule.perturbations / size)
