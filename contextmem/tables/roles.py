"""Guessing from their names which columns say who, when and in which part of the experiment."""

import re

from contextmem.tables.table import Table

# Earlier patterns win.
_DESIGN = {
    "subject": (r"subj\w*|participant\w*|sub|pid|ppt|observer|person|worker\w*", r"^id$|^sn$"),
    "trial": (r"study order", r"^trials?( (number|num|nr|no|index|id|n))?$|^tn$", r"this n|order"),
    "block": (r"^block|cluster|context",),
    "session": (r"^(session|run|day)( (number|num|nr|no|index|id|n))?$",),
}


def columns_named(table: Table, *patterns: str) -> list[str]:
    """The columns with a word that matches, as in `targetX` or `target_x`, by order of pattern."""
    words = {name: words_of(name) for name in table.columns}
    return [
        name
        for pattern in patterns
        for name in words
        if re.search(rf"\b(?:{pattern})\b", words[name])
    ]


def words_of(name: str) -> str:
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name[:200])).lower()


def best_columns(table: Table, found: dict[str, list[str]]) -> dict[str, str]:
    """Role -> column: one with the role's own name, or else the first that was found."""
    return {role: table.column_for(role) or names[0] for role, names in found.items() if names}


def suggest_design_columns(table: Table) -> dict[str, str]:
    found = {role: columns_named(table, *patterns) for role, patterns in _DESIGN.items()}
    return best_columns(table, found)
