"""From a file's bytes to its tables."""

import re

from bs4 import UnicodeDammit

from contextmem.core.errors import InputError
from contextmem.tables.delimited import delimited_grid
from contextmem.tables.files import File, check_size
from contextmem.tables.grid import Grid
from contextmem.tables.headers import table_in
from contextmem.tables.records import record_grids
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
