"""Which column fills each role, and which columns are left over."""

import re
from collections.abc import Collection, Mapping, Sequence

from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.tables.table import Table

Given = Mapping[str, str | Sequence[str] | None]  # Role -> its column, several to merge, or none.

# Words that suggest a role. They start the app's form off, and never decide anything.
LIKELY = {
    "subject": r"subj\w*|participant\w*|sub|pid|ppt|observer|person|worker\w*|^(id|sn|name)$",
    "trial": r"study order|^trials?( (number|num|nr|no|index|id|n))?$|^tn$|this n",
    "block": r"^block( (number|num|nr|no|index|id|n))?$|cluster|context",
    "group": r"^(group|condition)$",
}


def check_roles(given: Given, roles: Collection[str]) -> None:
    if not isinstance(given, Mapping):
        raise InputError("columns must map roles to column names, as in {'subject': 'who'}")
    for role, names in given.items():
        each = names if isinstance(names, list | tuple) else [names]
        if role not in roles or not all(isinstance(name, str | None) for name in each):
            known = ", ".join(roles)
            raise InputError(f"columns: {role}={names} must name a column for one of {known}")


def listed(names: str | Sequence[str] | None) -> list[str]:
    return list(filter(None, [names] if isinstance(names, str) else names or ()))


class Roles:
    """A role that is not `given` goes to any column with one of its `usual` names."""

    def __init__(
        self,
        table: Table,
        given: Given,
        usual: Mapping[str, Sequence[str]],
        ours: Collection[str] = (),
    ) -> None:
        """`ours` are the other columns that contextmem itself writes."""
        self.table = table
        self.given = given
        named = {role: list(map(table.spelling, listed(names))) for role, names in given.items()}
        taken = {name for names in named.values() for name in names}
        for role in (role for role in usual if role not in given):
            found = [name for name in table.columns if bare(name) in map(bare, usual[role])]
            found = [name for name in found if name not in taken]
            named[role] = [name for name in found if bare(name) == bare(role)][:1] or found
        self.named = {role: names for role, names in named.items() if names}
        taken.update(*self.named.values())
        self.unused = [name for name in table.columns if name not in taken and name not in ours]

    def __contains__(self, role: str) -> bool:
        return role in self.named

    def __getitem__(self, role: str) -> str:
        return self.table.merged(self.named[role])

    def get(self, role: str) -> str | None:
        return self[role] if role in self.named else None

    def is_open(self, role: str) -> bool:
        """Whether it is unfilled, and nobody has said that it should be."""
        return role not in self.named and role not in self.given

    def spare(self, pattern: str = "") -> list[str]:
        """The unused columns that are worth a look, or those with a word that matches."""
        return columns_like(self.unused, pattern) if pattern else self.unused[:200]

    def lacking(self, what: str) -> str:
        spare = f"; its unused columns are {some_of(self.unused, 12)}" * bool(self.unused)
        return f"{self.table.source} does not say which column is {what}{spare}"


def bare(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


def columns_like(columns: Sequence[str], pattern: str) -> list[str]:
    """Those with a word that matches, as in `targetX` or `target_x`."""

    def words(name: str) -> str:
        return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name[:200])).lower()

    return [name for name in columns if re.search(rf"\b(?:{pattern})\b", words(name))]


def with_likely(roles: Roles, patterns: Mapping[str, str]) -> dict[str, list[str]]:
    """The filled roles, and a guess at the others from the names of the unused columns."""
    guess = dict(roles.named)
    for role, pattern in patterns.items():
        if free := [name for name in roles.spare(pattern) if [name] not in guess.values()]:
            guess.setdefault(role, free[:1])
    return guess
