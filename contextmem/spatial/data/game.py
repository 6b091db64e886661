"""The game's plan, which the browser runs, and the record that it sends back."""

import json
import re
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from contextmem.core import checks
from contextmem.core.errors import InputError
from contextmem.core.seeds import generator
from contextmem.spatial.data.design import Session, full_session, short_session
from contextmem.spatial.data.subject import Predictions, Subject
from contextmem.spatial.model.filtering import checked_dots
from contextmem.spatial.model.spaces import from_polar

FORMAT = 1
BOARD = 8  # Squares a side.
COLUMNS = ("trial", "x", "y", "x_resp", "y_resp", "block", "horizon", "shown_ms", "mask_correct")
FURTHEST_CLICK = 1.5

Step = dict[str, Any]


class Game(NamedTuple):
    subject: Subject
    rows: list[Step]  # Each step after the practice, with its answer.

    def table(self) -> pd.DataFrame:
        """The project's format, plus shown_ms and mask_correct."""
        table = pd.DataFrame(self.rows, columns=COLUMNS).astype(float)
        table.insert(0, "subject", self.subject.name)
        return table.astype(dict.fromkeys(("trial", "block", "horizon", "mask_correct"), "Int64"))


def plans(seed: int) -> dict[str, list[Step]]:
    """The steps of each length of game: a dot has x and y, and a prediction has a horizon."""
    rng = generator(seed)
    scattered = from_polar(rng.uniform(0.3, 0.8, 3), rng.uniform(0, 2 * np.pi, 3))
    practice = [
        step | {"practice": True}
        for step in _steps(Session(scattered, np.ones(3, int), [(3, 1)]), rng)
    ]
    return {
        "short": practice + _steps(short_session(rng), rng),
        "full": practice + _steps(full_session(rng), rng),
    }


def _steps(session: Session, rng: np.random.Generator) -> list[Step]:
    steps: list[Step] = []
    for trial, ((x, y), block) in enumerate(
        zip(session.dots.round(4).tolist(), session.blocks.tolist(), strict=True), 1
    ):
        # The square asked about is one that lies wholly inside the circle.
        square = rng.integers(2, BOARD - 2, 2).tolist()
        flipped = int(rng.integers(2))
        mask = {"square": square, "flipped": flipped, "black": (sum(square) + flipped) % 2 == 0}
        steps.append({"trial": trial, "block": block, "x": x, "y": y, "mask": mask})
        steps += [
            {"trial": trial, "block": block, "horizon": n}
            for after, n in session.questions
            if after == trial
        ]
    return steps


@lru_cache(maxsize=256)
def saved_game(text: str) -> Game:
    """A finished game, as the browser saves it."""
    try:
        record = json.loads(text)
        if record["format"] == FORMAT and re.fullmatch(r"[0-9a-f]{6}", record["id"]):
            return played(f"player-{record['id']}", record["steps"], record["answers"])
    except (KeyError, TypeError, ValueError, IndexError, OverflowError):
        pass
    raise InputError("The game saved in this browser is damaged. Start a new one.")


def played(name: str, steps: list[Step], answers: Any) -> Game:
    pairs = zip(steps, checked_answers(steps, answers), strict=True)
    rows = [step | answer for step, answer in pairs if "practice" not in step]

    def columns(is_prediction: bool, *keys: str) -> np.ndarray:
        chosen = [row for row in rows if ("horizon" in row) == is_prediction]
        return np.array([[row[key] for key in keys] for row in chosen], float)

    dots = checked_dots(columns(False, "x", "y"))
    blocks = pd.factorize(columns(False, "block")[:, 0])[0] + 1
    after, horizon = columns(True, "trial", "horizon").T.astype(np.int64, order="C")
    predictions = Predictions(after, horizon, columns(True, "x_resp", "y_resp"))
    recalled = columns(False, "x_resp", "y_resp")
    return Game(Subject(name, dots, recalled, blocks, np.arange(len(dots)) + 1, predictions), rows)


def checked_answers(steps: list[Step], answers: Any) -> list[Step]:
    """Only the numbers that each step asks for."""
    if not isinstance(answers, list) or len(answers) != len(steps):
        raise InputError(f"a finished game has {len(steps)} answers")
    click = dict.fromkeys(("x_resp", "y_resp"), (-FURTHEST_CLICK, FURTHEST_CLICK))
    recall = click | {"shown_ms": (0, 1e12), "mask_correct": (0, 1)}
    checked = []
    for step, answer in zip(steps, answers, strict=True):
        given = answer if isinstance(answer, dict) else {}
        asked = click if "horizon" in step else recall
        checked.append({key: checks.number(key, given.get(key), *asked[key]) for key in asked})
        if checked[-1].get("mask_correct", 0) % 1:
            raise InputError("mask_correct must be 0 or 1")
    return checked
