"""The table in a grid of cells: its header, and its columns as text or as numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import numpy as np
import pandas as pd

from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.core.turns import checkpoint
from contextmem.core.wording import some_of
from contextmem.tables.file_cells import HEAD_ROWS, File, Grid, read_grids

NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?"
MISSING = ("", "na", "n/a", "#n/a", "nan", "none", "null", "-", "--", ".", "[]", "<na>")
MISSING_CODES = (-9999, -999, 999, 9999)


def plain(name: str) -> str:
    """A column's name without its letter case and padding."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


@dataclass(frozen=True, eq=False)
class Table:
    source: str
    header: list[str]
    body: list[Sequence[str]]  # Column by column.
    first_row: int  # The file's row number, from 1, of the body's first row.
    notes: list[str]
    comma_separated: bool

    def has(self, *columns: str) -> bool:
        return {plain(column) for column in columns} <= {plain(name) for name in self.header}

    def text(self, column: str) -> pd.Series:
        """The column's cells without padding, indexed by row number."""
        checkpoint()
        places = [place for place, name in enumerate(self.header) if plain(name) == plain(column)]
        if not places:
            known = some_of(filter(None, self.header), 12)
            raise InputError(f"{self.source} has no column {column!r}; its columns are {known}")
        if any(self.body[place] != self.body[places[0]] for place in places[1:]):
            raise InputError(f"{self.source} has more than one column named {column!r}")
        return pd.Series(self.body[places[0]], index=self.row_numbers, dtype="str").str.strip()

    def numbers(self, column: str) -> tuple[Floats, pd.Series]:
        """The column's values, NaN where there is none, and the cells that hold other text."""
        written = self.text(column)
        cells = written.str.replace("−", "-")
        if cells.str.startswith("[").any():  # PsychoPy's mouse path: the click is its last entry.
            cells = cells.str.replace(r"^\[(?:.*,)?\s*([^,]*?)\s*\]$", r"\1", regex=True)
        self._refuse_thousands(column, cells)
        if cells.str.contains(",", regex=False).any():
            with_comma = cells.str.fullmatch(r"[+-]?\d*,\d+([eE][+-]?\d+)?")
            cells = cells.where(~with_comma, cells.str.replace(",", "."))
        is_number = cells.str.fullmatch(NUMBER)
        values = cells.where(is_number).astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)
        is_number &= np.isfinite(values)
        return np.where(is_number, values, np.nan), written[
            ~is_number & ~cells.str.lower().isin(MISSING)
        ]

    def error(self, row: int, column: str, problem: str) -> InputError:
        cell = self.text(column)[row][:40]
        return InputError(f"{self.source}, row {row}, column {column!r}: {cell!r} {problem}")

    def left_out(self, rows: Sequence[int], why: str) -> list[str]:
        if not len(rows):
            return []
        count = f"{len(rows):,} rows" if len(rows) > 1 else "1 row"
        return [f"{self.source}: left out {count} {why} (row {some_of(rows, 6)})."]

    @cached_property
    def row_numbers(self) -> pd.RangeIndex:
        return pd.RangeIndex(self.first_row, self.first_row + len(self.body[0]))

    def is_blank(self, row: int) -> bool:
        return not any(column[row - self.first_row].strip() for column in self.body)

    def _refuse_thousands(self, column: str, cells: pd.Series) -> None:
        """1,020 or 1.020 is ambiguous among whole pixels, and 1,020 beside decimal points too."""
        doubtful = cells.str.fullmatch(r"[+-]?([1-9]\d{0,2},|[1-9]\.)\d{3}")
        if not doubtful.any():
            return
        others = cells[~doubtful]
        commas, points = (
            others.str.fullmatch(rf"[+-]?\d*{mark}\d+").any() for mark in (",", r"\.")
        )
        among_pixels = others.str.fullmatch(r"[+-]?\d{3,}").any() and not (commas or points)
        if not among_pixels:
            beside_points = (self.comma_separated or points) and not commas
            doubtful &= cells.str.contains(",") & beside_points
        if doubtful.any():
            problem = "could be a decimal or have a thousands separator: save it with no separator"
            raise self.error(doubtful.idxmax(), column, problem)


def read_tables(file: File) -> list[Table]:
    """One table for a text file, and one for each sheet of a workbook that has one."""
    found = {grid.source: _table(grid) for grid in read_grids(file)}
    tables = [table for table in found.values() if table]
    if not tables:
        raise InputError(f"{file.name} has no table: it needs a row of column names, then data")
    tables[0].notes.extend(
        f"{name}: left out, as it has no table." for name in found if not found[name]
    )
    return tables


def _table(grid: Grid) -> Table | None:
    top = _header_row(grid.rows[:HEAD_ROWS])
    if top is None or top + 1 == len(grid.rows):
        return None
    header = [name.strip() for name in grid.rows[top]]
    body: list[Sequence[str]] = list(zip_longest(*grid.rows[top + 1 :], fillvalue=""))
    for spill in body[len(header) :]:
        for row, cell in enumerate(spill, top + 2):
            if cell.strip() and any(map(_is_numeric, grid.rows[row - 1])):
                raise InputError(
                    f"{grid.source}, row {row} has more cells than the header has names. Are "
                    "there row names with no header, or decimal commas in a comma-separated file?"
                )
    body += [("",) * (len(grid.rows) - top - 1)] * (len(header) - len(body))
    table = Table(grid.source, header, body, top + 2, [], grid.comma_separated)
    titles = [row for row, cells in enumerate(grid.rows[:top], 1) if any(map(str.strip, cells))]
    table.notes.extend(table.left_out(titles, "above the header"))
    return table


def _header_row(rows: list[Sequence[str]]) -> int | None:
    """The row that names x and y; or the last before the data that could name all its columns."""
    filled = [[plain(cell) for cell in row if plain(cell) not in MISSING] for row in rows]
    words = [{cell for cell in row if re.search(r"[^\W\d_e]", cell)} for row in filled]
    for place, names in enumerate(words):
        if {"x", "y"} <= names:
            return place
    data = [place for place, row in enumerate(filled) if sum(map(_is_numeric, row)) > 1]
    width = max((len(filled[place]) for place in data), default=0)
    before = range(next((place for place in data if 2 * len(filled[place]) > width), len(rows)))
    if full := [place for place in before if len(words[place]) >= max(width, 2)]:
        return full[-1]
    # Some names are numbers, or missing as an index column's is: take the row with the most.
    best = max(range(len(rows)), key=lambda place: len(words[place]), default=None)
    return best if best is not None and len(words[best]) > 1 else None


def _is_numeric(cell: str) -> bool:
    return bool(re.match(r"\[?[_+−]?[.,]?\d", cell))
