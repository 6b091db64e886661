"""From a file's bytes to its tables."""

import re
from collections.abc import Callable, Iterable, Iterator

from bs4 import UnicodeDammit

from contextmem.core.errors import InputError
from contextmem.tables.delimited import delimited_grid
from contextmem.tables.files import File, check_size
from contextmem.tables.grid import Grid
from contextmem.tables.headers import table_in
from contextmem.tables.limits import MAX_GROUPS
from contextmem.tables.records import record_grids
from contextmem.tables.roles import Given, listed
from contextmem.tables.table import Table


class NoTable(InputError):
    """The file can be read, but nothing in it is a table."""


def read_tables(file: File) -> list[Table]:
    """One table for a text file, and one for each sheet of a workbook that has one."""
    grids = _grids(file)
    if len(grids) == 1:
        grids[0].sheet = ""
    found = {grid.source: table_in(grid) for grid in grids}
    tables = [table for table in found.values() if table]
    if not tables:
        raise NoTable(f"{file.name} has no table: it needs a row of column names, then data")
    tables[0].notes.extend(
        f"{name}: left out, as it has no table." for name in found if not found[name]
    )
    return tables


def _grids(file: File) -> list[Grid]:
    check_size(file.name, len(file.content))
    if file.content.startswith(b"PK\x03\x04"):
        from contextmem.tables.workbooks import sheet_grids  # Slow to import, and seldom needed.

        return sheet_grids(*file)
    if file.content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{file.name} is an old or locked Excel file: save it as .xlsx or CSV")
    # Not charset_normalizer, though it is installed: it takes a UTF-8 minus sign for Windows-1252.
    text = (
        UnicodeDammit(file.content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    )
    if "\0" in text:
        raise InputError(f"{file.name} is not a CSV, TSV, JSON or Excel (.xlsx) file")
    if file.name.lower().endswith(".json") or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return record_grids(file.name, text)
    return [delimited_grid(file.name, text)]


def tables_with_trials(file: File, has_trials: Callable[[Table], bool]) -> list[Table]:
    """A file's tables, without a workbook's sheets of other things, such as demographics."""
    tables = read_tables(file)
    kept = list(filter(has_trials, tables))
    if not kept:  # The columns have yet to be named, so go by the largest sheet.
        largest = max(tables, key=lambda table: len(table.row_numbers))
        kept = [table for table in tables if table.header == largest.header]
    for table in tables:
        if table not in kept:
            kept[0].notes.extend([*table.notes, f"{table.source}: left out, as it has no trials."])
    return kept


def each_table(
    files: Iterable[File], has_trials: Callable[[Table], bool], columns: Given, notes: list[str]
) -> Iterator[tuple[File, str, Table]]:
    """One file at a time, to bound memory, and a table for each group in it."""
    no_table = None
    any_table = False
    for file in files:
        try:
            tables = tables_with_trials(file, has_trials)
        except NoTable as error:
            if not file.name.lower().endswith(".json"):
                raise
            no_table = error  # Folders of data often have settings beside it, in JSON.
            notes.append(f"{file.name}: left out, as it has no table.")
            continue
        any_table = True
        for table in tables:
            notes += table.notes
            yield from (
                (file, *each) for each in _by_group(table, listed(columns.get("group")), notes)
            )
    if no_table and not any_table:
        raise no_table


def _by_group(table: Table, columns: list[str], notes: list[str]) -> list[tuple[str, Table]]:
    if not columns:
        return [("", table)]
    labels = table.text(table.merged([table.spelling(name) for name in columns]))
    sizes = labels[labels != columns[0]].value_counts(sort=False).drop("", errors="ignore")
    if not 1 <= len(sizes) <= MAX_GROUPS:
        raise InputError(f"{table.source}: {columns[0]} must name 1 to {MAX_GROUPS} groups")
    notes += table.left_out(labels.index[labels == ""], "with no group")
    return [(label, table.where(labels == label)) for label in sizes.index]
