"""What a reader has to be told, because a guess could be wrong."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from contextmem.core.errors import InputError


class Dismissal(NamedTuple):
    """How to say in the app that the table is right as it was read."""

    label: str
    answers: Mapping[str, Any]


class Question(InputError):
    """The table is sound, but needs an answer. The app has a form for it, so it shows `problem`."""

    def __init__(self, problem: str, remedy: str = "", dismissal: Dismissal | None = None) -> None:
        super().__init__(f"{problem}. {remedy}" if remedy else problem)
        self.problem = problem
        self.dismissal = dismissal


def flags(columns: Mapping[str, list[str]]) -> str:
    pairs = [f"{role}={name}" for role, names in columns.items() for name in names]
    return f"--columns {','.join(pairs)} (columns= in Python)"


def could_fill(problem: str, columns: Mapping[str, list[str]], label: str) -> Question:
    """An unused column may belong in a role. Saying None for that role settles it."""
    role = next(iter(columns))
    remedy = f"If so, give {flags(columns)}. If not, give {role}= with no column (None in Python)"
    return Question(problem, remedy, Dismissal(label, {"columns": {role: None}}))
