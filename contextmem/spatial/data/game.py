"""The game's plan, which the browser runs, and the record that it sends back."""

import json
import re
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from contextmem.core import checks
from contextmem.core.errors import InputError
from contextmem.core.seeds import generator
from contextmem.spatial.data.design import Session, full_session, short_session
from contextmem.spatial.data.subject import MADE_UP, Predictions, Subject, dots_only
from contextmem.spatial.model.filtering import checked_dots
from contextmem.spatial.model.spaces import from_polar

FORMAT = 1
BOARD = 8  # Squares a side.
COLUMNS = ("trial", "x", "y", "x_resp", "y_resp", "block", "horizon", "shown_ms", "mask_correct")
FURTHEST_CLICK = 1.5
N_MADE_UP = 60

Step = dict[str, Any]


class Game(NamedTuple):
    shown: Subject  # The real mole's dots, with any answers to them.
    made_up: Subject | None  # The player's own dots. The full experiment has none.
    rows: list[Step]  # Each trial after the practice, with its answer.

    @property
    def subjects(self) -> list[Subject]:
        """What the player gave."""
        return [*[self.shown] * bool(self.rows), *filter(None, [self.made_up])]

    def table(self) -> pd.DataFrame:
        """The project's format, plus shown_ms and mask_correct."""
        rows = [row | {"subject": self.shown.name} for row in self.rows]
        if made_up := self.made_up:
            dots = enumerate(made_up.studied.tolist(), 1)
            rows += [{"subject": made_up.name, "trial": n, "x": x, "y": y} for n, (x, y) in dots]
        kinds = dict.fromkeys(COLUMNS, float)
        wholes = dict.fromkeys(("trial", "block", "horizon", "mask_correct"), "Int64")
        return pd.DataFrame(rows, columns=("subject", *COLUMNS)).astype(kinds).astype(wholes)


def plans(seed: int) -> dict[str, list[Step]]:
    """The steps of each game.

    A dot has x and y, and a prediction a horizon. `watch` has dots that are only shown, and `make`
    says how many the player makes up.
    """
    rng = generator(seed)
    scattered = from_polar(rng.uniform(0.3, 0.8, 3), rng.uniform(0, 2 * np.pi, 3))
    practice = [
        step | {"practice": True}
        for step in _steps(Session(scattered, np.ones(3, int), [(3, 1)]), rng)
    ]
    short = short_session(rng)
    watching = {"watch": short.dots.round(4).tolist(), "blocks": short.blocks.tolist()}
    return {
        "short": [*practice, *_steps(short, rng), {"make": N_MADE_UP}],
        "mole": [watching, {"make": N_MADE_UP}],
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
            steps = record["steps"]
            if record.get("hidesPatches"):
                steps = [{key: step[key] for key in step if "block" not in key} for step in steps]
            return played(f"player-{record['id']}", steps, record["answers"])
    except (KeyError, TypeError, ValueError, IndexError, OverflowError):
        pass
    raise InputError("The game saved in this browser is damaged. Start a new one.")


def played(name: str, steps: list[Step], answers: Any) -> Game:
    pairs = zip(steps, checked_answers(steps, answers), strict=True)
    done = [step | answer for step, answer in pairs if "practice" not in step]
    rows = [step for step in done if "trial" in step]
    made_up = None
    if "make" in done[-1]:
        made_up = dots_only(name + MADE_UP, np.array(done[-1]["dots"]))
    if rows:
        return Game(_answering(name, rows), made_up, rows)
    shown = dots_only(name, checked_dots(done[0]["watch"]))
    return Game(replace(shown, blocks=done[0].get("blocks", shown.blocks)), made_up, rows)


def _answering(name: str, rows: list[Step]) -> Subject:
    def columns(is_prediction: bool, *keys: str) -> np.ndarray:
        chosen = [row for row in rows if ("horizon" in row) == is_prediction]
        return np.array([[row.get(key) for key in keys] for row in chosen], float)

    dots = checked_dots(columns(False, "x", "y"))
    blocks = pd.factorize(columns(False, "block")[:, 0])[0] + 1
    after, horizon = columns(True, "trial", "horizon").T
    predictions = Predictions(after, horizon, columns(True, "x_resp", "y_resp"))
    recalled = columns(False, "x_resp", "y_resp")
    return Subject(name, dots, recalled, blocks, np.arange(len(dots)) + 1, predictions)


def checked_answers(steps: list[Step], answers: Any) -> list[Step]:
    """Only the numbers that each step asks for."""
    if not isinstance(answers, list) or len(answers) != len(steps):
        raise InputError(f"a finished game has {len(steps)} answers")
    pairs = zip(steps, answers, strict=True)
    return [_checked(step, answer if isinstance(answer, dict) else {}) for step, answer in pairs]


def _checked(step: Step, answer: Step) -> Step:
    if "watch" in step:
        return {}
    if "make" in step:
        dots = checks.shaped("the made-up dots", answer.get("dots", []), (step["make"], 2))
        if (np.hypot(*dots.T) > 1.001).any():
            raise InputError("the made-up dots must lie in the garden")
        return {"dots": dots.tolist()}
    asked = dict.fromkeys(("x_resp", "y_resp"), (-FURTHEST_CLICK, FURTHEST_CLICK))
    if "horizon" not in step:
        asked |= {"shown_ms": (0, 1e12), "mask_correct": (0, 1)}
    checked = {key: checks.number(key, answer.get(key), *asked[key]) for key in asked}
    if checked.get("mask_correct", 0) % 1:
        raise InputError("mask_correct must be 0 or 1")
    return checked
