"""Which column of a reaching experiment is which."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from contextmem.core import checks
from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.tables.design import SUMMARY
from contextmem.tables.questions import NeedsColumns, listed
from contextmem.tables.roles import columns_named, suggest_design_columns, words_of
from contextmem.tables.table import MISSING, NUMBER, Table

Columns = dict[str, list[str]]  # Only adaptation may have several: one for each person.

_NUMBERED = "( (id|number|num|nr|no|index|n))?"
_UNITS = "( (deg|degs|degrees|angle|size|magnitude))*"
# The field's usual names, which are used without asking.
USUAL = {
    "subject": rf"(subject|subj|sub|participant|person|ppt|pid|sn|id){_NUMBERED}",
    "trial": rf"(trial|tn){_NUMBERED}",
    "block": rf"(block|bn){_NUMBERED}",
    "phase": rf"(phase|session|epoch){_NUMBERED}",
    "perturbation": rf"(perturbation|pert|rotation|rot|ri|schedule|(force )?field|force){_UNITS}",
    "feedback": r"(is |has )?(no ?)?(visual |cursor )?"
    r"(feedback|fb|fbi|cursor|(error )?clamp|channel)( (on|visible|trial))?",
    "cue": r"cue",
    "adaptation": r"(adaptation( index)?|(hand|reach|heading) ?(angle|theta|deviation|direction)?"
    rf"|(force )?compensation){_UNITS}",
}
# Words that only suggest a role.
_LIKELY = {
    "perturbation": r"perturb\w*|rotat\w*|rot|field|schedule",
    "feedback": r"feedback|fb|clamp\w*|channel",
    "cue": r"cue",
    "adaptation": r"adapt\w*|hand\w*|reach\w*|angle|theta|dev\w*|comp\w*",
}
_NOT_A_MEASURE = (
    rf"\b(target|tgt|ti|time|rt|mt|duration|index|unnamed|aim|score|age|ci|{SUMMARY})\b"
)


@dataclass(frozen=True)
class ReachLayout:
    """The user's choices. A role not in `columns` goes to a column with a usual name, if any."""

    columns: Mapping[str, str | Sequence[str] | None] = field(default_factory=dict)
    scale: float | None = None  # The measure's value at full adaptation.
    opposite: bool | None = None  # Whether adapting to a positive perturbation makes it negative.

    def __post_init__(self) -> None:
        if not isinstance(self.columns, Mapping):
            raise InputError(
                "columns must map roles to column names, as in {'perturbation': 'rot'}"
            )
        for role, names in self.columns.items():
            several = role == "adaptation" and isinstance(names, list | tuple)
            named = all(
                isinstance(name, str | None) for name in (listed(names) if several else [names])
            )
            if role not in USUAL or not named:
                raise InputError(
                    f"columns: {role}={names} must name a column for one of {', '.join(USUAL)}"
                )
        if self.scale is not None:
            checks.number("scale", self.scale, 1e-9, 1e9)
        if self.opposite not in (None, True, False):
            raise InputError(f"opposite must be True or False, not {self.opposite!r}")

    def resolve(self, table: Table) -> Columns:
        """Role -> columns. It asks wherever a guess could be wrong."""
        chosen = {role: listed(names) for role, names in self.columns.items()}
        taken = {name for names in chosen.values() for name in names}
        guess = suggest_reach_columns(table) | {
            role: names for role, names in chosen.items() if names
        }
        for role in USUAL.keys() - chosen.keys():
            chosen[role] = [name for name in _usual(table, role) if name not in taken]
        for role in USUAL:
            if len(chosen[role]) > 1 and role not in self.columns:
                raise NeedsColumns(
                    f"{table.source}: any of {some_of(chosen[role])} could be the {role}", guess
                )
        if (
            not chosen["adaptation"]
            and not chosen["subject"]
            and _named_alike(guess.get("adaptation", []))
        ):
            chosen["adaptation"] = guess["adaptation"]

        used = {name for names in chosen.values() for name in names}
        for role in ("perturbation", "adaptation", "feedback", "subject", "cue"):
            is_overlooked = role not in self.columns and set(guess.get(role, [])) - used
            if not chosen[role] and (role in ("perturbation", "adaptation") or is_overlooked):
                raise NeedsColumns(
                    f"{table.source} does not say which column is the {role}; its columns "
                    f"are {some_of(table.columns, 12)}",
                    {role: ["COLUMN"]} | guess,
                )
        if chosen["subject"] and len(chosen["adaptation"]) > 1:
            raise NeedsColumns(
                f"{table.source}: with a subject column, adaptation must be one column"
            )
        return {role: names for role, names in chosen.items() if names}


def has_reaches(layout: ReachLayout, table: Table) -> bool:
    named = listed(layout.columns.get("perturbation"))
    return table.has(*named) if named else "perturbation" in suggest_reach_columns(table)


def suggest_reach_columns(table: Table) -> Columns:
    guess = {role: names[:1] for role in USUAL if (names := _usual(table, role))}
    design = suggest_design_columns(table)
    # In a wide table, subject_A and subject_B hold measures.
    if (
        "subject" in design
        and not any("." in cell for cell in table.sample(design["subject"]))
        and len(columns_named(table, words_of(design["subject"]).split()[0])) == 1
    ):
        guess.setdefault("subject", [design["subject"]])
    for role, pattern in _LIKELY.items():
        taken = {name for names in guess.values() for name in names}
        likely = [
            name
            for name in columns_named(table, pattern)
            if name not in taken and _could_measure(name)
        ]
        if likely and (role != "adaptation" or "subject" in guess or not _named_alike(likely)):
            guess.setdefault(role, likely[:1])
    if "adaptation" not in guess:
        taken = {name for names in guess.values() for name in names}
        rest = [
            name
            for name in table.columns
            if name not in taken and _could_measure(name) and _is_numeric(table, name)
        ]
        if rest:
            guess["adaptation"] = rest[-1:] if "subject" in guess else rest
    return guess


def _usual(table: Table, role: str) -> list[str]:
    names = [name for name in table.columns if re.fullmatch(USUAL[role], words_of(name))]
    # "hand" is often left or right.
    names = [name for name in names if role != "adaptation" or _is_numeric(table, name)]
    return [name for name in names if words_of(name) == role] or names


def _could_measure(name: str) -> bool:
    return not re.search(_NOT_A_MEASURE, words_of(name)) or bool(
        re.match(r"(subj|partic)\w* n$", words_of(name))
    )


def _is_numeric(table: Table, name: str) -> bool:
    cells = [
        cell.replace(",", ".").replace("−", "-")
        for cell in table.sample(name)
        if cell.lower() not in MISSING
    ]
    return 10 * sum(bool(re.fullmatch(NUMBER, cell)) for cell in cells) >= len(cells)


def _named_alike(names: Sequence[str]) -> bool:
    """Whether these are one stem and an identifier each, as in p003 or subject_A."""
    stems = {re.sub(r"(\d+|[ _.-][A-Za-z]{1,2})$", "#", name) for name in names}
    return len(names) > 1 and len(stems) == 1
