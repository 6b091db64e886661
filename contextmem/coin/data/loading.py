"""From files to people. The app, the library and the command all read reaches through here."""

import warnings
from collections.abc import Iterable, Sequence
from functools import partial

import pandas as pd

from contextmem.coin.data.feedback import NO_FEEDBACK, NO_PERTURBATION, as_value, with_feedback_only
from contextmem.coin.data.person import Person
from contextmem.coin.data.reach_columns import ReachLayout, has_reaches
from contextmem.coin.data.reach_units import (
    check_start,
    in_model_units,
    within_half_a_turn,
    wrapped,
)
from contextmem.core.errors import InputError
from contextmem.core.turns import checkpoint
from contextmem.tables.design import (
    check_order,
    check_people,
    lookalikes,
    names_of,
    numbered_through,
    summary_rows,
)
from contextmem.tables.files import File, Source, files_at
from contextmem.tables.limits import MAX_TRIALS
from contextmem.tables.people import Loaded
from contextmem.tables.questions import remedies_keeping
from contextmem.tables.reading import each_table
from contextmem.tables.roles import Given, Roles
from contextmem.tables.table import MISSING, MISSING_CODES
from contextmem.tables.writing import unguarded


def load(
    path: Source,
    columns: Given | None = None,
    *,
    scale: float | None = None,
    opposite: bool | None = None,
    no_feedback: Sequence[object] | None = None,
    zero_error: bool = False,
    group: str | None = None,
) -> dict[str, Person]:
    """Read people, by name, from a CSV, TSV, JSON or Excel file, a folder, a list or a DataFrame.

    `columns` maps roles (perturbation, adaptation, subject, trial, block, phase, feedback, cue,
    target, group) to a column, a list or None. With no subject, a list for adaptation has a column
    for each person. `scale` is the measure's value at full adaptation, and `opposite` whether its
    sign is opposite to the perturbation's. `no_feedback` lists the values that mark a trial without
    feedback, and `zero_error` says that such trials were not clamped at an offset. With a group
    column, people are called GROUP/NAME, unless `group` picks one.
    """
    layout = ReachLayout(columns or {}, scale, opposite, no_feedback, zero_error)
    with remedies_keeping(layout.columns):
        loaded = read_files(files_at(path), layout)
    for note in loaded.notes:
        warnings.warn(note, stacklevel=2)
    return loaded.members(group)


def read_files(
    files: Iterable[File], layout: ReachLayout | None = None, into: Loaded[Person] | None = None
) -> Loaded[Person]:
    loaded = into or Loaded()
    layout = layout or ReachLayout()
    tables = each_table(files, partial(has_reaches, layout), layout.columns, loaded.notes)
    for _, group, table in tables:
        roles = layout.resolve(table)
        as_written = _people(roles, layout, loaded.notes)
        people = in_model_units(table, as_written, layout, roles.named["adaptation"], loaded.notes)
        loaded.add(group, people, table)
    return loaded.finished()


def _people(roles: Roles, layout: ReachLayout, notes: list[str]) -> list[Person]:
    table = roles.table
    rows, measures = _trials(roles, layout, notes)
    names = names_of(table, rows.index, roles.get("subject"))
    if "trial" in roles:
        if (unnumbered := rows["trial"].isna()).any():
            raise table.error(unnumbered.idxmax(), roles["trial"], "is not a trial number")
        stages = [roles[role] for role in ("phase", "block") if role in roles]
        rows["trial"], renumbered = numbered_through(
            roles, names, rows["trial"], stages, ~unnumbered, by_number=True
        )
        notes += renumbered
        rows = rows.sort_values("trial", kind="stable")
        if (skips := rows["trial"].groupby(names).diff(-1) < -1).any():
            last = rows["trial"][skips.idxmax()]
            whose = f"{table.source}, {names[skips.idxmax()]}"
            notes.append(f"{whose}: trials are missing after {last:g}; the model skips them too.")

    rows["perturbation"], measures = within_half_a_turn(
        rows["perturbation"], measures, table, notes
    )
    check_start(roles, rows["perturbation"], measures.loc[rows.index], names, layout.scale)
    people = []
    for name, theirs in rows.groupby(names, sort=False):
        if len(theirs) > MAX_TRIALS:
            raise InputError(
                f"{table.source}: {name} has {len(theirs):,} trials; the limit is {MAX_TRIALS:,}"
            )
        cues = None
        if "cue" in roles:
            cues = [
                None if cue.lower() in MISSING else cue
                for cue in unguarded(table.text(roles["cue"])[theirs.index])
            ]
        for column, measured in measures.loc[theirs.index].items():
            checkpoint()
            who = name if measures.shape[1] == 1 else column
            if measured.isna().all():
                notes.append(f"{table.source}: left out {who}, who has no measurements.")
                continue
            numbers = theirs["trial"] if "trial" in roles else None
            given = theirs["perturbation"], measured, cues if any(cues or ()) else None, numbers
            people.append(Person(who, *given))
    if not people:
        raise InputError(f"{table.source} has no numbers in its adaptation columns")
    notes += lookalikes(table, [person.name for person in people])
    return people


def _trials(
    roles: Roles, layout: ReachLayout, notes: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows that are trials: their number and perturbation, and each column of measures."""
    table = roles.table
    measured = [roles["adaptation"]] if "subject" in roles else roles.named["adaptation"]
    others = [roles[role] for role in ("perturbation", "trial", "target") if role in roles]
    read = {name: table.numbers(name) for name in (*measured, *others)}
    values = pd.DataFrame({name: numbers for name, (numbers, _) in read.items()}, table.row_numbers)
    written = table.text(roles["perturbation"]).str.lower()
    own_words = [*map(as_value, layout.no_feedback or ())]
    is_marked = written.str.fullmatch(NO_FEEDBACK) | written.isin(own_words)
    is_null = written.str.fullmatch(NO_PERTURBATION) & ~is_marked
    summaries = summary_rows(table, roles)
    used = (values.notna().any(axis=1) | is_marked | is_null) & ~values.index.isin(summaries)
    for name, (_, words) in read.items():
        is_known = (is_marked | is_null) & (name == roles["perturbation"])
        if len(mistakes := words.index.intersection(values.index[used & ~is_known])):
            raise table.error(mistakes[0], name, "is not a number")
    notes += table.left_out(values.index[~used].difference(summaries), "with no numbers")
    notes += table.left_out(summaries, "of totals or means")
    values = values[used]
    check_people(roles, values.index)
    check_order(roles)

    perturbation = roles["perturbation"]
    is_a_code = values[[perturbation, *measured]].isin(MISSING_CODES)
    if is_a_code.any(axis=None):
        notes.append(f"{table.source}: codes such as -999 count as missing.")
    sizes = values[perturbation].mask(is_null, 0).mask(is_a_code[perturbation])
    is_marked = is_marked[used] | is_a_code[perturbation]
    rows = with_feedback_only(roles, layout, sizes, is_marked, notes).to_frame("perturbation")
    if "trial" in roles:
        rows["trial"] = values[roles["trial"]]
    measures = values[measured].mask(is_a_code[measured])
    if "target" in roles:
        measures = wrapped(measures.sub(values[roles["target"]], axis=0))
    return rows, measures
