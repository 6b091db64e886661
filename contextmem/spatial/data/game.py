"""The game's plan, which the browser runs, and the record that it sends back."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from contextmem.core.errors import InputError
from contextmem.core.seeds import generator
from contextmem.spatial.data.design import Session, from_polar, full_session, short_session
from contextmem.spatial.data.loading import read_files
from contextmem.spatial.data.subject import Subject
from contextmem.tables.files import File
from contextmem.tables.writing import as_csv

FORMAT = 1
BOARD = 8  # Squares a side.
Step = dict[str, Any]


class Game(NamedTuple):
    subject: Subject
    csv: str  # The project's format, plus shown_ms and mask_correct.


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


def finished_game(record: Any) -> Game:
    """It goes through the ordinary reader, so that the download loads back as the same subject."""
    try:
        if record["format"] != FORMAT or not re.fullmatch(r"[0-9a-f]{6}", record["id"]):
            raise ValueError
        rows = [
            step | answer for step, answer in zip(record["steps"], record["answers"], strict=True)
        ]
        columns = [
            "trial",
            "x",
            "y",
            "x_resp",
            "y_resp",
            "block",
            "horizon",
            "shown_ms",
            "mask_correct",
        ]
        table = pd.DataFrame([row for row in rows if "practice" not in row]).reindex(
            columns=columns
        )
        table = table.astype(float).astype(
            dict.fromkeys(("trial", "block", "horizon", "mask_correct"), "Int64")
        )
    except (KeyError, TypeError, ValueError):
        raise InputError("The game saved in this browser is damaged. Start a new one.") from None
    table.insert(0, "subject", f"player-{record['id']}")
    text = as_csv(table)
    (subject,) = read_files([File("the game", text.encode())]).members.values()
    return Game(subject, text)
