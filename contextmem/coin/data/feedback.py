"""Which trials had no feedback. What a lab's own values mean is asked, and never guessed."""

import re
from collections.abc import Iterable

import pandas as pd

from contextmem.coin.data.reach_columns import FLAGS_OF_FEEDBACK, FLAGS_OF_ITS_ABSENCE, ReachLayout
from contextmem.core.wording import some_of
from contextmem.tables.questions import Dismissal, Question, could_fill
from contextmem.tables.roles import Roles, bare
from contextmem.tables.table import MISSING

# As written in place of a perturbation.
NO_FEEDBACK = r"c|channel|(error[ _-]?)?clamp(ed)?|no[ _-]?feedback"
NO_PERTURBATION = r"null|none|baseline|aligned|veridical"  # Which is not the same as no error.
YES = ("1", "true", "t", "yes", "y", "on")
NO = ("0", "false", "f", "no", "n", "off")
MOST_KINDS = 12
SAY_WHICH = "List those that mean no feedback with --no-feedback (no_feedback= in Python)"
ALWAYS = Dismissal("Every trial with a perturbation had feedback", {"no_feedback": []})


def as_value(cell: object) -> str:
    """So that 1, 1.0 and 1,0 are one value, and so are TRUE and True."""
    text = str(cell).strip().casefold()
    try:
        return f"{float(text.replace(',', '.')):g}"
    except ValueError:
        return text


def may_be_a_code(cell: str) -> bool:
    """In place of a perturbation: a whole turn, or a word that has no meaning yet."""
    is_a_word = cell[:1].isalpha() and not re.fullmatch(
        f"{NO_FEEDBACK}|{NO_PERTURBATION}", cell.lower()
    )
    return as_value(cell) in ("360", "-360") or (is_a_word and cell.lower() not in MISSING)


def usual_absences(column: str, cells: Iterable[str]) -> list[str] | None:
    """The cells that mean no feedback, in a column of yes and no that has a usual name."""
    values = {cell: as_value(cell) for cell in cells}
    for names, absent, also in ((FLAGS_OF_FEEDBACK, NO, ()), (FLAGS_OF_ITS_ABSENCE, YES, ("",))):
        if bare(column) in map(bare, names) and set(values.values()) <= {*YES, *NO, *also}:
            return [cell for cell, value in values.items() if value in absent]
    return None


def with_feedback_only(
    roles: Roles, layout: ReachLayout, perturbations: pd.Series, is_marked: pd.Series
) -> pd.Series:
    """NaN where there was none. `is_marked` is where words in place of the number say so."""
    table = roles.table
    column = roles.get("feedback") or roles["perturbation"]
    cells = table.text(column)[perturbations.index]
    kinds = list(cells[perturbations.notna() | (cells != "")].unique())
    if layout.no_feedback is not None:
        absent = [cell for cell in kinds if as_value(cell) in map(as_value, layout.no_feedback)]
        if layout.no_feedback and not absent and len(kinds) > 1:
            problem = f"{table.source}: {column} never says {some_of(layout.no_feedback)}"
            raise Question(
                f"{problem}; its values are {some_of(kinds, MOST_KINDS)}", SAY_WHICH, ALWAYS
            )
    elif "feedback" not in roles:
        absent = []
    elif (usual := usual_absences(column, kinds)) is not None:
        absent = usual
    else:
        problem = f"{table.source}: it is not known which values of {column} mean no feedback"
        raise Question(f"{problem}, of {some_of(map(repr, kinds), MOST_KINDS)}", SAY_WHICH, ALWAYS)
    is_absent = cells.isin(absent)

    is_unknown = perturbations.isna() & ~is_absent & ~is_marked & (cells != "")
    if column != roles["perturbation"] and is_unknown.any():
        problem = "is no perturbation, on a trial with feedback: write 0 if there was none"
        raise table.error(is_unknown.idxmax(), roles["perturbation"], problem)
    if column != roles["perturbation"] and not layout.zero_error:
        _ask_about_offset_clamps(roles, f"{column} {absent}", perturbations, is_absent)
    perturbations = perturbations.mask(is_absent)
    is_a_turn = (perturbations % 360 == 0) & (perturbations != 0)
    if is_a_turn.any() and layout.no_feedback is None:
        turn = f"{perturbations[is_a_turn].iloc[0]:g}"
        raise Question(
            f"{table.source}: {roles['perturbation']} is {turn}, a whole turn, on row "
            f"{is_a_turn.idxmax()}. That may be a code for a trial without feedback",
            f"If so, give --no-feedback {turn} (no_feedback= in Python). If not, give it no values",
            ALWAYS,
        )
    if roles.is_open("feedback") and layout.no_feedback is None:
        _ask_about_flags(roles, perturbations)
    return perturbations.mask(is_a_turn, 0)


def _ask_about_offset_clamps(
    roles: Roles, words: str, perturbations: pd.Series, is_absent: pd.Series
) -> None:
    """A perturbation that is merely left standing on trials with no cursor does nothing."""
    sizes = perturbations.abs()
    offsets = sizes[is_absent & (sizes > 0)]
    if "clamp" not in words.casefold():
        offsets = offsets[~offsets.isin(sizes[~is_absent])]
    if len(offsets):
        row = offsets.index[0]
        raise Question(
            f"{roles.table.source}: row {row} has no feedback by {roles['feedback']}, yet a "
            f"{roles['perturbation']} of {perturbations[row]:g}. Are these zero-error channels? If "
            "the cursor was clamped that far off the target, neither model covers the experiment",
            "If they are channels, give --zero-error (zero_error=True in Python)",
            Dismissal("These are zero-error channels, or had no cursor", {"zero_error": True}),
        )


def _ask_about_flags(roles: Roles, perturbations: pd.Series) -> None:
    """Words, or yes and no, that divide one person's trials at one perturbation."""
    table = roles.table
    rows = perturbations.index[perturbations.notna()]
    keys = [
        perturbations[rows],
        *([table.text(roles["subject"])[rows]] if "subject" in roles else []),
    ]
    for name in roles.spare():
        cells = table.text(name)[rows]
        if not 2 <= len(kinds := cells.unique()) <= MOST_KINDS:
            continue
        values = set(map(as_value, kinds))
        is_a_flag = values <= {"", "0", "1"} or not any(map(str.isdigit, "".join(values)))
        if is_a_flag and cells.groupby(keys).nunique().max() > 1:
            problem = f"{table.source}: {name} ({some_of(kinds)}) may mark trials without feedback"
            raise could_fill(
                problem, {"feedback": [name]}, "No column marks trials without feedback"
            )
