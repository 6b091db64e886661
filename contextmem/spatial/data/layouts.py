"""Which column of a table is which, and in what coordinates."""

import re
from dataclasses import dataclass, field

import numpy as np

from contextmem.core import checks
from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.spatial.model.settings import Settings
from contextmem.spatial.model.spaces import DISC, Line, Space, from_polar
from contextmem.tables.roles import (
    LIKELY,
    Given,
    Roles,
    check_roles,
    columns_like,
    listed,
    with_likely,
)
from contextmem.tables.table import Table

CARTESIAN = ("x", "y", "x_resp", "y_resp")
POLAR = ("r", "theta", "r_resp", "theta_resp")
ALONG = ("value", "response")  # On a line or a ring.
SAME_ROW = ("prediction_before", "prediction_after")
OTHER_ROLES = ("subject", "trial", "block", "session", "episode", "horizon")
ROLES = (*CARTESIAN, *POLAR, *ALONG, *SAME_ROW, *OTHER_ROLES, "group")
ANGLE_UNITS = ("degrees", "radians")
# Columns by which an export says that odd-looking dots, or responses, are as they were meant.
CONFIRMED = "unit_circle"
AS_IS = "responses_as_is"
GAME_COLUMNS = ("shown_ms", "mask_correct")
RESULT_COLUMNS = ("cosine", "context", "p_change", "contexts", "version")
MODEL_COLUMNS = ("x_model", "y_model", "value_model")
SPACE_COLUMNS = ("space", "space_low", "space_high")  # So that an export needs no options.


@dataclass(frozen=True)
class Layout:
    """The user's choices. A role not in `columns` goes to the column of its own name, if any."""

    columns: Given = field(default_factory=dict)
    centre: tuple[float, float] | None = None
    radius: float | None = None
    y_down: bool = False
    angles: str | None = None
    as_is: bool = False  # Take responses that do not follow the dots.
    limits: tuple[float, float] | None = None  # Of a line.
    period: float | None = None  # Of a ring.

    def __post_init__(self) -> None:
        check_roles(self.columns, ROLES)
        if self.centre is not None:
            centre = checks.floats("centre", self.centre)
            if centre.shape != (2,) or not np.isfinite(centre).all():
                raise InputError(f"centre must be two numbers, not {self.centre!r}")
            object.__setattr__(self, "centre", tuple(centre.tolist()))
        if self.radius is not None:
            checks.number("radius", self.radius, 1e-9, 1e9)
        if self.y_down not in (True, False):
            raise InputError(f"y_down must be True or False, not {self.y_down!r}")
        if self.angles not in (None, *ANGLE_UNITS):
            raise InputError(f"angles must be 'degrees' or 'radians', not {self.angles!r}")
        if self.limits is not None:
            line = Line(*checks.shaped("limits", self.limits, (2,)))
            object.__setattr__(self, "limits", (line.low, line.high))
        if self.period is not None:
            checks.number("period", self.period, 1e-9, 1e9)
        if self.limits is not None and self.period is not None:
            raise InputError("give limits for a line or period for a ring, not both")
        is_placed = self.centre is not None or self.radius or self.y_down or self.angles
        if self.is_along and is_placed:
            raise InputError(
                "centre, radius, y_down and angles are for dots in a circle, and cannot go with "
                "a line or a ring"
            )

    @property
    def is_along(self) -> bool:
        """Whether the user has said that the stimuli are on a line or a ring."""
        is_named = any(self.columns.get(role) for role in (*ALONG, *SAME_ROW))
        return is_named or self.limits is not None or self.period is not None

    def resolve(self, table: Table) -> tuple[Roles, tuple[str, ...]]:
        """The roles that this table fills, and the names of its coordinates among them."""
        chosen = {role for role, names in self.columns.items() if names}
        is_cartesian = chosen & {"x", "y", "x_resp"} or table.has("x", "y")
        is_polar = chosen & set(POLAR) or (table.has("r", "theta") and not is_cartesian)
        axes: tuple[str, ...] = POLAR if is_polar else CARTESIAN
        if self.is_along or (table.has("value") and not (is_cartesian or is_polar)):
            axes = ALONG
        ours = [CONFIRMED, AS_IS, *GAME_COLUMNS, *SPACE_COLUMNS * table.has(*SPACE_COLUMNS)]
        if table.has(*RESULT_COLUMNS):
            ours += [*RESULT_COLUMNS, *MODEL_COLUMNS, *Settings._fields]
        usual = {role: [role] for role in (*axes, *SAME_ROW * (axes == ALONG), *OTHER_ROLES)}
        ours = table.columns if published_layout(table) else ours
        return Roles(table, self.columns, usual, ours), axes

    def to_circle(self, first: Floats, second: Floats, polar: bool) -> Floats:
        """(rows, 2) in the circle of radius 1, with y up."""
        if polar:
            points = from_polar(first, np.radians(second) if self.angles == "degrees" else second)
        else:
            points = np.column_stack([first, second]) - (0 if self.centre is None else self.centre)
        return points / (self.radius or 1) * (1, -1 if self.y_down else 1)


def space_columns(space: Space) -> dict[str, object]:
    described = space.name, space.low, space.high
    return {} if space == DISC else dict(zip(SPACE_COLUMNS, described, strict=True))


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


_RESPONSE = r"\w*resp\w*|user|mouse|click\w*|recall\w*|answer|report\w*|guess|chosen"
_AXES = {
    "x": r"x|xpos|posx|xcoord|horizontal|respx|xresp",
    "y": r"y|ypos|posy|ycoord|vertical|respy|yresp",
    "r": r"r|rho|radius|ecc\w*|distance",
    "theta": r"theta|angle|ang|direction|degrees",
}
_POSITION = r"""(array|c)?[\[(]+[^,\s]*\d[^,\s]*[,\s]+[^,\s]*\d\s*[\])]+|\{.*\b[xX]["']?\s*:.*\}"""


_ALONG = {
    "prediction_before": r"prediction|predicted|pred",
    "prediction_after": r"estimate",
    "response": _RESPONSE,
    "value": r"^(value|outcome|stim(ulus)?|target|theta|angle|orientation|colou?r|hue|position)$",
    "episode": r"episode|session|run|sequence",
}


def has_dots(layout: Layout, table: Table) -> bool:
    roles = "x", "r", "value", "horizon"
    named = [name for role in roles for name in listed(layout.columns.get(role))]
    return any(map(table.has, named)) or bool(suggest_columns(table).keys() & set(roles))


def suggest_columns(table: Table) -> dict[str, list[str]]:
    """A guess from the columns' names, for the app's form to start from."""
    roles, _ = Layout().resolve(table)
    guess = with_likely(roles, LIKELY | {"horizon": "horizon|ahead"})
    pairs = [name for name in roles.spare() if holds_positions(table, name)]
    found = {axis: roles.spare(pattern) for axis, pattern in _AXES.items()}
    is_cartesian = pairs or "x" in roles or (found["x"] and found["y"])
    if not (is_cartesian or found["r"] or "r" in roles):
        along = Layout(limits=(0, 1)).resolve(table)[0]
        if "value" in (suggested := with_likely(along, LIKELY | _ALONG)):
            return suggested
    for axis in ("x", "y") if is_cartesian else ("r", "theta"):
        responses = columns_like([*found[axis], *pairs], _RESPONSE)
        dots = [name for name in (*found[axis], *pairs) if name not in responses]
        guess = {axis: dots[:1], f"{axis}_resp": responses[:1]} | guess
    return {role: names for role, names in guess.items() if names}


def is_named_as_a_response(name: str) -> bool:
    return bool(columns_like([name], _RESPONSE))


def holds_positions(table: Table, name: str) -> bool:
    """Both coordinates in each cell. A mouse's path along one axis may look like that."""
    cells = table.sample(name)[:5]
    is_an_axis = columns_like([name], "|".join(_AXES.values()))
    return bool(cells) and not is_an_axis and all(re.fullmatch(_POSITION, cell) for cell in cells)
