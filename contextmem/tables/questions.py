"""What a reader has to be told, because a guess could be wrong."""

import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import starmap
from typing import Any, NamedTuple

from contextmem.core.errors import InputError
from contextmem.tables.roles import listed

Options = Mapping[str, Any]


class Dismissal(NamedTuple):
    """How to say in the app that the table is right as it was read."""

    label: str
    answers: Options


class Question(InputError):
    """The table is sound, but needs an answer. The app has a form for it, so it shows `problem`.

    `remedy` has a {} for each of `options`, which are arguments of `load`. An argument's value is
    `...` if only the user can know it.
    """

    def __init__(
        self, problem: str, remedy: str = "", *options: Options, dismissal: Dismissal | None = None
    ) -> None:
        self.problem = problem
        self.dismissal = dismissal
        self._remedy = remedy and f"{'.' * (not problem.endswith('?'))} {remedy}"
        self._options = options
        super().__init__(self._worded(_in_python, ", "))

    def for_command(self) -> str:
        return self._worded(_as_flag, " ")

    def keep(self, given: Options) -> None:
        """Python's `columns=` replaces the caller's, so a remedy must repeat what that held."""
        kept = {role: listed(names) or None for role, names in given.items()}
        self._options = tuple(
            {**each, "columns": kept | each["columns"]}
            if isinstance(each.get("columns"), dict)
            else each
            for each in self._options
        )
        self.args = (self._worded(_in_python, ", "),)

    def _worded(self, spell: Callable[[str, Any], str], gap: str) -> str:
        spelled = (gap.join(starmap(spell, each.items())) for each in self._options)
        return self.problem + self._remedy.format(*spelled)


@contextmanager
def remedies_keeping(columns: Options) -> Iterator[None]:
    try:
        yield
    except Question as question:
        question.keep(columns)
        raise


def _in_python(name: str, value: Any) -> str:
    if name == "columns" and value is not ...:
        value = {
            role: names[0] if len(names or ()) == 1 else names for role, names in value.items()
        }
    return f"{name}={'...' if value is ... else repr(value)}"


def _as_flag(name: str, value: Any) -> str:
    flag = f"--{'no-' * (value is False)}{name.replace('_', '-')}"
    if value is ... or isinstance(value, bool):
        return flag
    if name == "columns":
        value = ",".join(
            f"{role}={each}" for role, names in value.items() for each in names or [""]
        )
    return shlex.join([flag, *map(str, value if isinstance(value, list | tuple) else [value])])


def could_fill(problem: str, columns: Mapping[str, list[str]], label: str) -> Question:
    """An unused column may belong in a role. Saying None for that role settles it."""
    none = {"columns": {next(iter(columns)): None}}
    remedy = "If so, give {}. If not, give {}"
    return Question(problem, remedy, {"columns": columns}, none, dismissal=Dismissal(label, none))
