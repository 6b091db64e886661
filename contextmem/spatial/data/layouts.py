"""Which column of a table is which, and in what coordinates."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from contextmem.core import checks
from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.spatial.data.design import from_polar
from contextmem.tables.roles import best_columns, columns_named, suggest_design_columns
from contextmem.tables.table import NUMBER, WRAPPERS, Table

CARTESIAN = ("x", "y", "x_resp", "y_resp")
POLAR = ("r", "theta", "r_resp", "theta_resp")
OTHER_ROLES = ("subject", "trial", "block", "session", "horizon")
ROLES = (*CARTESIAN, *POLAR, *OTHER_ROLES)
ANGLE_UNITS = ("degrees", "radians")


@dataclass(frozen=True)
class Layout:
    """The user's choices. A role not in `columns` goes to the column of its own name, if any."""

    columns: Mapping[str, str | None] = field(default_factory=dict)
    centre: tuple[float, float] | None = None
    radius: float | None = None
    y_down: bool = False
    angles: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.columns, Mapping):
            raise InputError("columns must map roles to column names, as in {'x': 'target_x'}")
        for role, column in self.columns.items():
            if role not in ROLES or not isinstance(column, str | None):
                raise InputError(
                    f"columns: {role}={column} must name a column for one of {', '.join(ROLES)}"
                )
        if self.centre is not None:
            centre = checks.floats("centre", self.centre)
            if centre.shape != (2,) or not np.isfinite(centre).all():
                raise InputError(f"centre must be two numbers, not {self.centre!r}")
        if self.radius is not None:
            checks.number("radius", self.radius, 1e-9, 1e9)
        if self.y_down not in (True, False):
            raise InputError(f"y_down must be True or False, not {self.y_down!r}")
        if self.angles not in (None, *ANGLE_UNITS):
            raise InputError(f"angles must be 'degrees' or 'radians', not {self.angles!r}")

    def resolve(self, table: Table) -> dict[str, str]:
        """Role -> column, for the roles that this table fills."""
        chosen = {role: column for role, column in self.columns.items() if column}
        polar = (
            "r" in chosen
            or "theta" in chosen
            or (
                not chosen.keys() & {"x", "y"}
                and not table.has("x", "y")
                and table.has("r", "theta")
            )
        )
        roles = (*(POLAR if polar else CARTESIAN), *OTHER_ROLES)
        own = {role: role for role in roles if role not in self.columns and table.has(role)}
        return own | chosen

    def to_circle(self, first: Floats, second: Floats, polar: bool) -> Floats:
        """(rows, 2) in the circle of radius 1, with y up."""
        if polar:
            points = from_polar(first, np.radians(second) if self.angles == "degrees" else second)
        else:
            points = np.column_stack([first, second]) - (0 if self.centre is None else self.centre)
        return points / (self.radius or 1) * (1, -1 if self.y_down else 1)


def published_layout(table: Table) -> Layout | None:
    """The layout of either of the authors' two files."""
    shared = {"subject": "subjid1", "trial": "respnr"}
    if table.has("subjid1", "respnr", "x", "y"):
        return Layout(shared)
    if table.has("subjid1", "respnr", "pred", "rho_resp", "theta_resp"):
        # Its rho and theta are placeholders, which rows with a horizon do not use.
        columns = {**shared, "horizon": "pred", "r": "rho", "r_resp": "rho_resp"}
        return Layout(columns, radius=2 * np.pi, angles="radians")
    return None


_RESPONSE = r"resp\w*|user|mouse|click\w*|recall\w*|answer|report\w*|guess|chosen"
_AXES = {
    "x": r"x|xpos|posx|xcoord|horizontal",
    "y": r"y|ypos|posy|ycoord|vertical",
    "r": r"r|rho|radius|ecc\w*|distance",
    "theta": r"theta|angle|ang|direction|degrees",
}


def has_dots(layout: Layout, table: Table) -> bool:
    named = [layout.columns.get(role) for role in ("x", "r")]
    guess = suggest_columns(table)
    return any(name and table.has(name) for name in named) or bool(guess.keys() & {"x", "r"})


def suggest_columns(table: Table) -> dict[str, str]:
    """A guess at role -> column, from the columns' names."""
    named = partial(columns_named, table)
    found = {"horizon": named("horizon")}
    responses = named(_RESPONSE)
    pairs = [name for name in table.columns[:200] if _holds_pairs(table, name)]
    is_cartesian = pairs or (named(_AXES["x"]) and named(_AXES["y"]))
    for axis in ("x", "y") if is_cartesian else ("r", "theta"):
        candidates = [*named(_AXES[axis]), *pairs]
        found[axis] = [name for name in candidates if name not in responses]
        found[f"{axis}_resp"] = [name for name in candidates if name in responses]
    guess = suggest_design_columns(table) | best_columns(table, found)

    # Beside another position that moves, and no response, a plain x and y may well be the click.
    if table.has("x", "y") and "x_resp" not in guess:
        others = {
            axis: [
                name
                for name in found[axis]
                if name != guess[axis] and len(set(table.sample(name))) > 1
            ]
            for axis in ("x", "y")
        }
        if all(others.values()):
            guess |= {
                "x_resp": guess["x"],
                "y_resp": guess["y"],
                "x": others["x"][0],
                "y": others["y"][0],
            }
    return guess


def _holds_pairs(table: Table, name: str) -> bool:
    cells = [re.sub(WRAPPERS, "", cell) for cell in table.sample(name)[:5]]
    is_pair = [
        re.fullmatch(rf"[\[(]+\s*{NUMBER}\)?[,\s]+{NUMBER}\s*[\])]+", cell) for cell in cells
    ]
    return bool(cells) and all(is_pair) and name not in columns_named(table, *_AXES.values())
