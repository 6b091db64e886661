"""Checking the dots that were read against the rest of their table, and asking if they disagree."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from contextmem.core.errors import InputError
from contextmem.core.wording import some_of
from contextmem.spatial.data.layouts import (
    ALONG,
    CARTESIAN,
    POLAR,
    Layout,
    holds_positions,
    is_named_as_a_response,
    suggest_columns,
)
from contextmem.spatial.data.subject import Subject
from contextmem.tables.questions import Dismissal, Options, Question, could_fill
from contextmem.tables.roles import Roles

FEWEST_TO_JUDGE = 20
TAKE = Dismissal("Use these positions as they are", {"as_is": True})


def unless_meant(problem: str, remedy: Options | None = None) -> Question:
    """For a reading that looks wrong, but that the user may insist on."""
    if remedy:
        return Question(
            problem, "If so, give {}. If not, give {}", remedy, TAKE.answers, dismissal=TAKE
        )
    return Question(problem, "If that is as meant, give {}", TAKE.answers, dismissal=TAKE)


def check_positions_are_named(roles: Roles, axes: tuple[str, ...]) -> None:
    """A table of predictions alone needs no dots."""
    source = roles.table.source
    dots, responses = _halves(axes)
    has_only_predictions = "horizon" in roles and not any(role in roles for role in dots)
    if not all(role in roles for role in (responses if has_only_predictions else dots)):
        guess = suggest_columns(roles.table)
        # By their names alone, only a dot and a response that both have one are safe to suggest.
        is_sure = guess.keys() >= set(axes) and roles.named.keys().isdisjoint(axes)
        wanted = {role: guess[role] for role in axes} if is_sure else {a: ["COLUMN"] for a in dots}
        may_be_along = "value" in guess and axes != ALONG
        remedy = "Say which, as in {}" + ", or for a line or a ring {}" * may_be_along
        options = {"columns": wanted}, {"columns": {"value": guess.get("value")}}
        raise Question(roles.lacking("the studied position"), remedy, *options)
    if mixed := [role for role in (*CARTESIAN, *POLAR) if role in roles and role not in axes]:
        raise Question(f"{source}: {mixed[0]} cannot be mixed with {' and '.join(dots)}")
    if (responses[0] in roles) != (responses[-1] in roles):
        raise Question(f"{source} needs both {' and '.join(responses)}, or neither")


def _halves(axes: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The roles of the dot, and those of the response."""
    return axes[: len(axes) // 2], axes[len(axes) // 2 :]


def check_unused_columns(
    roles: Roles, axes: tuple[str, ...], values: pd.DataFrame, layout: Layout
) -> None:
    """`values` has each role's numbers in the file's units, as is the layout's radius."""
    dots, responses = (values[list(half)] for half in _halves(axes))
    has_dot = dots.notna().all(axis=1)
    has_response = responses.notna().all(axis=1)
    is_repeat = (dots == dots.shift()).all(axis=1)
    # The rows that lack something, and others to compare them with.
    is_odd = is_repeat | ~(has_dot & has_response)
    if not (roles.unused and is_odd.any()):
        return
    rows = _some_rows(is_odd).union(_some_rows(~is_odd)).sort_values()
    spare = _spare_numbers(roles, rows)
    if roles.is_open("horizon"):
        is_extra = has_response & (~has_dot | is_repeat)
        # If each dot's response is on a row of its own, only a second answer is extra.
        is_usual = (
            is_extra.sum() > 0.8 * (has_dot & ~is_repeat).sum() > (has_response & ~is_extra).sum()
        )
        events = has_response[has_dot | has_response]
        is_second = events.shift(fill_value=False).reindex(values.index, fill_value=False)
        _ask_about_horizons(roles, spare[0], is_extra & is_second if is_usual else is_extra)
    if axes == ALONG:  # One number near the value is too common to mean anything.
        return
    is_unexplained = has_response & ~has_dot & ~(values["horizon"] > 0)
    for pair, is_filled, lone in (
        (axes[2:], has_response, dots.ffill()[~has_response]),  # It may follow on a row of its own.
        (axes[:2], has_dot, responses[is_unexplained]),
    ):
        is_settled = not all(roles.given.get(role, True) for role in pair)
        if not (is_settled or (layout.as_is and pair[0] in roles)):
            apart = [each.loc[:, ~(each[is_filled[rows]].notna().mean() > 0.05)] for each in spare]
            _ask_about_positions(
                roles, pair, apart, lone[lone.index.isin(rows)], layout.radius or 1
            )


def _some_rows(is_wanted: pd.Series) -> pd.Index:
    return is_wanted[is_wanted].sample(min(is_wanted.sum(), 3000), random_state=0).index


def _spare_numbers(roles: Roles, rows: pd.Index) -> list[pd.DataFrame]:
    """For each axis, the unused columns as numbers."""
    table = roles.table.where(roles.table.row_numbers.isin(rows))
    found: list[dict[str, np.ndarray]] = [{}, {}]
    for name in roles.spare():
        with suppress(InputError):
            is_pair = holds_positions(table, name)
            found[0][name] = table.numbers(name, 0 if is_pair else None)[0]
            found[1][name] = table.numbers(name, 1)[0] if is_pair else found[0][name]
    return [pd.DataFrame(columns, table.row_numbers) for columns in found]


def _ask_about_horizons(roles: Roles, spare: pd.DataFrame, is_extra: pd.Series) -> None:
    """A few small whole numbers, on just the rows that have an answer but no new dot."""
    for name, numbers in spare.items():
        counts = numbers[numbers > 0]
        is_small = counts.isin(range(101)).all() and 0 < counts.nunique() <= 12
        is_named = name in roles.spare("horizon|ahead")
        if is_small and (is_named or is_extra[counts.index].all()):
            problem = f"{roles.table.source}: {name} may mark predictions, and give their horizon"
            raise could_fill(problem, {"horizon": [str(name)]}, "There are no predictions")


def _ask_about_positions(
    roles: Roles, pair: Sequence[str], spare: list[pd.DataFrame], lone: pd.DataFrame, reach: float
) -> None:
    """`lone` has the other position, on the rows where this `pair` of roles is empty."""
    found = {}
    for role, columns, (_, other) in zip(pair, spare, lone.items(), strict=True):
        given = columns.loc[lone.index]
        gaps = given.sub(other, axis=0).abs().median()
        varies = (given.count() >= 5) & (2 * given.nunique() > given.count().clip(upper=20))
        is_close = (
            varies & (gaps > 0) & (gaps < max(0.5 * np.nan_to_num(other.std()), 0.15 * reach))
        )
        if roles.is_open(role) and not is_close.any():  # They may be in other units.
            usable = given.loc[:, varies & (given.count() >= FEWEST_TO_JUDGE) & (other.std() > 0)]
            gaps = 1 - usable.corrwith(other).abs()
            is_close = gaps.between(1e-3, 0.2)
        found[role] = gaps[is_close]
    # Where a column lies near both axes, it belongs to the nearer. One of pairs belongs to both.
    first, second = found.values()
    columns = {
        role: [
            name
            for name, gap in own.items()
            if gap <= rival.get(name, np.inf) or holds_positions(roles.table, name)
        ]
        for role, own, rival in ((pair[0], first, second), (pair[1], second, first))
    }
    if not all(columns.values()) and roles.is_open(pair[0]) and len(lone):
        guess = suggest_columns(roles.table)
        columns = {
            role: [name for name in guess.get(role, []) if name in roles.unused] for role in pair
        }
    if not all(columns.values()):
        return
    names = list(dict.fromkeys(name for each in columns.values() for name in each))
    source = roles.table.source
    problem = f"{source}: {some_of(names, 8)} may hold positions that are missing"
    if not roles.is_open(pair[0]):
        merged = {role: [*roles.named.get(role, []), *columns[role]] for role in pair}
        raise unless_meant(
            f"{problem}, and that merging the columns would add", {"columns": merged}
        )
    if not all(map(is_named_as_a_response, names)):
        read = {str(role): list(roles.named[str(role)]) for role in lone}
        swapped = dict(zip([*read, *pair], [*columns.values(), *read.values()], strict=True))
        none = {"columns": {pair[0]: None}}
        raise Question(
            f"{source}: {some_of(names)} may hold the responses, or the dots",
            "If the responses, give {}. If the dots, give {}. If neither, give {}",
            *({"columns": each} for each in (columns, swapped)),
            none,
            dismissal=Dismissal("There are no responses", none),
        )
    raise could_fill(problem, columns, "There are no responses")


def check_responses(roles: Roles, subjects: Sequence[Subject], notes: list[str]) -> None:
    astray = [subject.name for subject in subjects if responses_stray(subject)]
    if astray and 10 * len(astray) <= len(subjects):  # Everyone else shows the columns to be right.
        notes.append(
            f"{roles.table.source}: the responses of {some_of(astray)} do not follow their dots, "
            "though the others' do."
        )
    elif astray:
        columns = some_of(
            name for role in roles.named if "resp" in role for name in roles.named[role]
        )
        raise unless_meant(
            f"{roles.table.source}: the responses of {some_of(astray)}, in {columns}, do not "
            "follow their dots. Their axes may be swapped or flipped, or their rows out of step"
        )


def responses_stray(subject: Subject) -> bool:
    """Along either axis on which the dots are spread out."""
    answered = np.isfinite(subject.recalled[:, 0])
    if answered.sum() < FEWEST_TO_JUDGE:
        return False
    dots, clicks = (
        subject.space.embedded(each[answered]).clip(-1.5, 1.5)
        for each in (subject.studied, subject.recalled)
    )
    together = ((dots - dots.mean(axis=0)) * clicks).mean(axis=0)
    follows = together > 0.3 * dots.std(axis=0) * clicks.std(axis=0) + 1e-12
    return bool((~follows & (dots.std(axis=0) > 0.15)).any())
