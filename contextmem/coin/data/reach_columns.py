"""Which column of a reaching experiment is which."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from contextmem.core import checks
from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.tables.questions import Question
from contextmem.tables.roles import LIKELY, Given, Roles, check_roles, listed, with_likely
from contextmem.tables.table import Table

FLAGS_OF_FEEDBACK = ("feedback", "fbi", "cursor_visible")
FLAGS_OF_ITS_ABSENCE = ("no_feedback", "is_clamp", "clamp", "channel")
# The names that are used without asking. A target or a group must always be named.
USUAL = {
    "subject": ("subject", "participant", "sn"),
    "trial": ("trial", "tn"),
    "block": ("block", "bn"),
    "phase": ("phase", "session", "epoch"),
    "perturbation": ("perturbation", "rotation", "rot", "ri", "schedule", "field"),
    "feedback": (*FLAGS_OF_FEEDBACK, *FLAGS_OF_ITS_ABSENCE),
    "cue": ("cue",),
    "target": (),
    "group": (),
    "adaptation": ("adaptation", "hand_angle", "hand_theta", "reach_deviation", "reach"),
}
A_PERSON = (
    r"(?i:p|pp|ppt|s|sub|subj|subject|participant|person|id)([ _.-]?\d+[a-z]?|[ _.-][A-Z]{1,2})"
)
NOT_A_PERSON = r"target|tgt|ti|time|rt|mt|aim|mean|average|median|sd|std|sem?|ci|unnamed|index"
_LIKELY = LIKELY | {
    "perturbation": r"pert\w*|rotat\w*|rot|field|force|schedule|shift",
    "feedback": r"feedback|fb|clamp\w*|channel",
    "adaptation": r"adapt\w*|dev\w*|comp\w*|(hand|reach|heading) (angle|theta|dir\w*)",
}


@dataclass(frozen=True)
class ReachLayout:
    """The user's choices. A role not in `columns` goes to a column with a usual name, if any."""

    columns: Given = field(default_factory=dict)
    scale: float | None = None  # The measure's value at full adaptation.
    opposite: bool | None = None  # Whether adapting to a positive perturbation makes it negative.
    no_feedback: Sequence[object] | None = None  # Values in the feedback or perturbation column.
    zero_error: bool = False  # Whether those trials gave no error, whatever their perturbation.

    def __post_init__(self) -> None:
        check_roles(self.columns, USUAL)
        if self.scale is not None:
            checks.number("scale", self.scale, 1e-9, 1e9)
        if self.opposite not in (None, True, False):
            raise InputError(f"opposite must be True or False, not {self.opposite!r}")
        if not isinstance(self.no_feedback, list | tuple | None):
            raise InputError(f"no_feedback must be a list of values, not {self.no_feedback!r}")

    def resolve(self, table: Table) -> Roles:
        roles = Roles(table, self.columns, USUAL)
        for role, names in roles.named.items():
            if len(names) > 1 and role not in self.columns:
                problem = f"{table.source}: any of {some_of(names)} could be the {role}"
                raise Question(problem, "Say which, as in {}", {"columns": {role: ["COLUMN"]}})
        if roles.is_open("adaptation") and (people := _a_column_each(roles)):
            roles = Roles(table, {**self.columns, "adaptation": people}, USUAL)
        for role in ("perturbation", "adaptation"):
            if role not in roles:
                is_wide = role == "adaptation" and "subject" not in roles
                remedy = "Give {}" + ", with a column for each person if they have one" * is_wide
                raise Question(
                    roles.lacking(f"the {role}"), remedy, {"columns": {role: ["COLUMN"]}}
                )
        return roles


def has_reaches(layout: ReachLayout, table: Table) -> bool:
    named = listed(layout.columns.get("perturbation"))
    return table.has(*named) if named else "perturbation" in suggest_reach_columns(table)


def suggest_reach_columns(table: Table) -> dict[str, list[str]]:
    """A guess from the columns' names, for the app's form to start from."""
    roles = Roles(table, {}, USUAL)
    if roles.is_open("adaptation") and (people := _a_column_each(roles)):
        roles = Roles(table, {"adaptation": people}, USUAL)
    return with_likely(roles, _LIKELY)


def _a_column_each(roles: Roles) -> list[str]:
    """With no subject column, names such as p003 or subject_A, if no other could be a person's."""
    people = [name for name in roles.unused if re.fullmatch(A_PERSON, name)]
    others = set(roles.unused) - {*people, *roles.spare(NOT_A_PERSON)}
    has_numbers = any(
        re.search(r"\d[.,]\d", cell) for name in others for cell in roles.table.sample(name)
    )
    return people if len(people) > 1 and "subject" not in roles and not has_numbers else []
