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
SPEAKS_OF_IT = r"clamp|channel|no[ _-]?(feedback|fb|cursor|vision)"
YES = ("1", "true", "t", "yes", "y", "on")
NO = ("0", "false", "f", "no", "n", "off")
MOST_KINDS = 12
CHANNELS = Dismissal("These are zero-error channels, or had no cursor", {"zero_error": True})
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
    roles: Roles,
    layout: ReachLayout,
    perturbations: pd.Series,
    is_marked: pd.Series,
    notes: list[str],
) -> pd.Series:
    """NaN where there was none. `is_marked` is where words in place of the number say so."""
    table = roles.table
    written = table.text(roles["perturbation"])[perturbations.index]
    listed = [as_value(value) for value in layout.no_feedback or ()]
    codes = [cell for cell in written.unique() if as_value(cell) in listed] if listed else []
    absent: list[str] = []
    kinds = list(written.unique())
    if "feedback" in roles and (column := roles["feedback"]) != roles["perturbation"]:
        codes = list(filter(may_be_a_code, codes))  # A listed 0 or 1 is the feedback column's.
        cells = table.text(column)[perturbations.index]
        kinds = list(cells[perturbations.notna() | (cells != "")].unique())
        absent = [cell for cell in kinds if as_value(cell) in listed]
        if not absent and (layout.no_feedback is None or codes):
            absent = _usual_or_ask(table.source, column, kinds)
        is_absent = cells.isin(absent)
        if (is_unknown := perturbations.isna() & ~is_absent & ~is_marked & (cells != "")).any():
            problem = "is no perturbation, on a trial with feedback: write 0 if there was none"
            raise table.error(is_unknown.idxmax(), roles["perturbation"], problem)
        if not layout.zero_error:
            _ask_about_offset_clamps(
                roles, f"{column} {absent}", perturbations.mask(written.isin(codes)), is_absent
            )
        perturbations = perturbations.mask(is_absent)
    if unmet := [value for value in listed if value not in map(as_value, [*absent, *codes])]:
        where = roles.get("feedback") or roles["perturbation"]
        problem = f"{table.source}: {where} never says {some_of(unmet)}"
        if len(unmet) == len(listed) and len(kinds) > 1:
            raise _which_values(f"{problem}; its values are {_quoted(kinds)}")
        notes.append(f"{problem}.")
    perturbations = perturbations.mask(written.isin(codes))

    is_a_turn = (perturbations % 360 == 0) & (perturbations != 0)
    if is_a_turn.any() and (layout.no_feedback is None or listed):
        turn = int(perturbations[is_a_turn].iloc[0])
        raise Question(
            f"{table.source}: {roles['perturbation']} is {turn}, a whole turn, on row "
            f"{is_a_turn.idxmax()}. That may be a code for a trial without feedback",
            "If so, add it with {}. If not, give {}",
            {"no_feedback": [turn]},
            ALWAYS.answers,
            dismissal=ALWAYS,
        )
    if layout.no_feedback is None and "feedback" not in roles.given:
        _ask_about_flags(roles, perturbations)
    return perturbations.mask(is_a_turn, 0)


def _usual_or_ask(source: str, column: str, kinds: list[str]) -> list[str]:
    if (usual := usual_absences(column, kinds)) is not None:
        return usual
    problem = f"{source}: {column} holds {_quoted(kinds)}. Say which of those mean no feedback"
    raise _which_values(problem)


def _which_values(problem: str) -> Question:
    remedy = "List the values without feedback with {}"
    return Question(problem, remedy, {"no_feedback": ["VALUE"]}, dismissal=ALWAYS)


def _quoted(kinds: Iterable[str]) -> str:
    return some_of(map(repr, kinds), MOST_KINDS)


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
            "If they are channels, give {}",
            CHANNELS.answers,
            dismissal=CHANNELS,
        )


def _ask_about_flags(roles: Roles, perturbations: pd.Series) -> None:
    """Any column that speaks of feedback, and any other that divides trials as a flag would."""
    table = roles.table
    rows = perturbations.index[perturbations.notna()]
    keys = [
        perturbations[rows],
        *([table.text(roles["subject"])[rows]] if "subject" in roles else []),
    ]
    named = roles.spare(r"\w*feedback\w*|fbi?|clamp\w*|channel|cursor|vision")
    outcomes = roles.spare(r"hit|miss|correct|success|outlier|valid|rt|slow|day|notes?|comments?")
    stages = [roles[role] for role in ("phase", "block") if role in roles]
    found = {}
    for name in dict.fromkeys([*named, *roles.spare(), *stages]):
        cells = table.text(name)[rows]
        if len(kinds := cells.unique()) > MOST_KINDS:
            continue
        values = set(map(as_value, kinds))
        speaks = any(re.search(SPEAKS_OF_IT, value) for value in values)
        is_a_flag = values <= {"", "0", "1"} or all(value[:1].isalpha() for value in values - {""})
        divides = is_a_flag and name not in (*outcomes, *stages) and "feedback" not in roles
        if (
            speaks
            or (name in named and len(kinds) > 1)
            or (divides and cells.groupby(keys).nunique().max() > 1)
        ):
            found[name] = f"{name} ({_quoted(kinds[:4])})"
    if found:
        names = " or ".join(list(found.values())[:4])
        problem = f"{table.source}: {names} may mark trials without feedback"
        if "clamp" in names.casefold():
            problem += ", or a clamp at an offset, which neither model covers"
        hint = {"feedback": list(found) if len(found) == 1 else ["COLUMN"]}
        raise could_fill(problem, hint, "No column marks trials without feedback")
