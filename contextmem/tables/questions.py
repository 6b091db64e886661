"""What a reader has to be told, because a guess could be wrong."""

from collections.abc import Mapping, Sequence

from contextmem.core.errors import InputError


class Question(InputError):
    """The table is sound, but needs an answer. The app has a form for it, so it shows `problem`."""

    def __init__(self, problem: str, remedy: str = "") -> None:
        super().__init__(f"{problem}. {remedy}" if remedy else problem)
        self.problem = problem


class NeedsColumns(Question):
    def __init__(
        self, problem: str, guess: Mapping[str, str | Sequence[str]] | None = None
    ) -> None:
        super().__init__(problem, advice(guess) if guess else "")


def advice(guess: Mapping[str, str | Sequence[str]]) -> str:
    pairs = [(role, name) for role, names in guess.items() for name in listed(names)]
    flags = ",".join(f"{role}={name}" for role, name in pairs[:12])
    return f"Say which column is which, perhaps --columns {flags} (columns= in Python)"


def listed(names: str | Sequence[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())
