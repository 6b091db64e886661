"""From files to people. The app, the library and the command all read reaches through here."""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from contextmem.coin.data.person import Person
from contextmem.coin.data.reach_columns import Columns, ReachLayout, has_reaches
from contextmem.coin.data.reach_units import in_model_units
from contextmem.core.errors import InputError
from contextmem.core.turns import checkpoint
from contextmem.tables.batches import Loaded, each_table, free_name, oddities, twin_of
from contextmem.tables.design import lookalikes, names_of, numbered_through, summary_rows
from contextmem.tables.files import File, Source, files_at
from contextmem.tables.limits import MAX_TRIALS
from contextmem.tables.roles import words_of
from contextmem.tables.table import MISSING, MISSING_CODES, Table
from contextmem.tables.writing import unguarded

NO_FEEDBACK = (
    r"c|channel|(error[ _-]?)?clamp(ed)?|no[ _-]?(visual[ _-]?)?(feedback|fb|cursor|vision)"
)
NO_PERTURBATION = r"null|none|baseline|aligned|veridical"  # Which is not the same as no error.
YES = r"1([.,]0+)?|true|t|yes|y|on|feedback|cursor|visible|online|continuous|endpoint|terminal"
NO = r"0([.,]0+)?|false|f|no|n|off|none|hidden"


def load(
    path: Source,
    columns: Mapping[str, str | Sequence[str] | None] | None = None,
    *,
    scale: float | None = None,
    opposite: bool | None = None,
) -> dict[str, Person]:
    """Read people, by name, from a CSV, TSV, JSON or Excel file, a folder, a list or a DataFrame.

    `columns` maps roles (perturbation, adaptation, subject, trial, block, phase, feedback, cue) to
    the file's columns; adaptation may be a list, with a column for each person. `scale` is the
    measure's value at full adaptation, and `opposite` whether its sign is opposite to the
    perturbation's. Both are needed only where the data does not make them plain.
    """
    loaded = read_files(files_at(path), ReachLayout(columns or {}, scale, opposite))
    for note in loaded.notes:
        warnings.warn(note, stacklevel=2)
    return loaded.members


def read_files(
    files: Iterable[File],
    layout: ReachLayout | None = None,
    group: Mapping[str, Person] | None = None,
) -> Loaded[Person]:
    """The `group`, with the files' people added."""
    people = dict(group or {})
    layout = layout or ReachLayout()
    notes: list[str] = []
    for _, table in each_table(files, partial(has_reaches, layout), notes):
        notes += table.notes
        columns = layout.resolve(table)
        earlier = {person.fingerprint: name for name, person in people.items()}
        as_written = _people(table, columns, notes)
        for person in in_model_units(table, as_written, layout, columns["adaptation"], notes):
            if not twin_of(person, earlier, table, notes):
                name = free_name(person.name, people, table, notes)
                people[name] = replace(person, name=name)
    return Loaded(people, notes + oddities(people))


def _people(table: Table, columns: Columns, notes: list[str]) -> list[Person]:
    one = {role: names[0] for role, names in columns.items()}
    rows, measures = _trials(table, columns, notes)
    names = names_of(table, rows.index, one.get("subject"))
    if "trial" in one:
        if (unnumbered := rows["trial"].isna()).any():
            raise table.error(unnumbered.idxmax(), one["trial"], "is not a trial number")
        stages = [one[role] for role in ("phase", "block") if role in one]
        rows["trial"], renumbered = numbered_through(
            table, names, rows["trial"], stages, ~unnumbered, by_number=True
        )
        notes += renumbered
        rows = rows.sort_values("trial", kind="stable")
        if (skips := rows["trial"].groupby(names).diff(-1) < -1).any():
            last = rows["trial"][skips.idxmax()]
            notes.append(
                f"{table.source}: trials are missing after {last:g}; the model skips them too."
            )

    people = []
    for name, theirs in rows.groupby(names, sort=False):
        if len(theirs) > MAX_TRIALS:
            raise InputError(
                f"{table.source}: {name} has {len(theirs):,} trials; the limit is {MAX_TRIALS:,}"
            )
        cues = None
        if "cue" in one:
            cues = [
                None if cue.lower() in MISSING else cue
                for cue in unguarded(table.text(one["cue"])[theirs.index])
            ]
        for column, measured in measures.loc[theirs.index].items():
            checkpoint()
            who = name if measures.shape[1] == 1 else column
            if measured.isna().all():
                notes.append(f"{table.source}: left out {who}, who has no measurements.")
            else:
                people.append(
                    Person(
                        who,
                        theirs["perturbation"].to_numpy(),
                        measured.to_numpy(),
                        cues if any(cues or ()) else None,
                    )
                )
    if not people:
        raise InputError(f"{table.source} has no numbers in its adaptation columns")
    notes += lookalikes(table, [person.name for person in people])
    return people


def _trials(table: Table, columns: Columns, notes: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows that are trials: their number and perturbation, and their measures."""
    one = {role: names[0] for role, names in columns.items()}
    numeric = [one["perturbation"], *columns["adaptation"], *columns.get("trial", [])]
    read = {name: table.numbers(name) for name in numeric}
    values = pd.DataFrame({name: numbers for name, (numbers, _) in read.items()}, table.row_numbers)
    written = table.text(one["perturbation"]).str.lower()
    is_channel = written.str.fullmatch(NO_FEEDBACK)
    is_null = written.str.fullmatch(NO_PERTURBATION)
    summaries = summary_rows(table, one)
    used = (values.notna().any(axis=1) | is_channel | is_null) & ~values.index.isin(summaries)
    for name, (_, words) in read.items():
        is_known = (is_channel | is_null) & (name == one["perturbation"])
        if len(mistakes := words.index.intersection(values.index[used & ~is_known])):
            raise table.error(mistakes[0], name, "is not a number")
    notes += table.left_out(values.index[~used].difference(summaries), "with no numbers")
    notes += table.left_out(summaries, "of totals or means")

    perturbations = values[one["perturbation"]].mask(is_null, 0)[used]
    if "feedback" in one:
        has_feedback = _has_feedback(table, one["feedback"], perturbations)
        if (unknown := has_feedback & perturbations.isna() & ~is_channel[used]).any():
            problem = "is no perturbation, on a trial with feedback: write 0 if there was none"
            raise table.error(unknown.idxmax(), one["perturbation"], problem)
        perturbations = perturbations.where(has_feedback)
    measures = values.loc[used, columns["adaptation"]]
    if measures.isin(MISSING_CODES).any(axis=None) or perturbations.isin(MISSING_CODES).any():
        notes.append(f"{table.source}: codes such as -999 count as missing.")
    rows = pd.DataFrame({"perturbation": perturbations.mask(perturbations.isin(MISSING_CODES))})
    if "trial" in one:
        rows["trial"] = values[one["trial"]]
    return rows, measures.mask(measures.isin(MISSING_CODES))


def _has_feedback(table: Table, column: str, perturbations: pd.Series) -> pd.Series:
    cells = table.text(column)[perturbations.index].str.lower()
    marks_its_absence = bool(re.search(r"\bno|clamp|channel", words_of(column)))
    is_absent = cells.str.fullmatch(NO_FEEDBACK)
    yes = cells.str.fullmatch(YES)
    no = cells.str.fullmatch(NO) | ((cells == "") & marks_its_absence)
    if (unknown := ~(yes | no | is_absent) & perturbations.notna()).any():
        raise table.error(
            unknown.idxmax(), column, "does not say whether there was feedback: use 1 or 0"
        )
    return ~is_absent & (no if marks_its_absence else yes)
