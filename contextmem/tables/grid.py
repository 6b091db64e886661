"""Rows of text cells, which is what every kind of file is first read as."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from contextmem.core.errors import InputError
from contextmem.core.turns import checkpoint
from contextmem.tables.limits import MAX_CELLS, MAX_CHARACTERS, MAX_COLUMNS, MAX_ROWS

HEAD_ROWS = 100  # The header must be among these.
UNSAVED_FORMULA = "\0formula"  # Stands in a cell that a workbook has no value for.


@dataclass
class Grid:
    file: str
    sheet: str = ""
    rows: list[Sequence[str]] = field(default_factory=list)  # Empty rows are left out.
    row_numbers: list[int] = field(default_factory=list)  # In the file, from 1.
    delimiter: str = ""

    @property
    def source(self) -> str:
        return f"{self.file}, sheet {self.sheet}" if self.sheet else self.file


class Room:
    """What is left of one file's limits, which its sheets share."""

    def __init__(self) -> None:
        self._cells = MAX_CELLS
        self._characters = MAX_CHARACTERS

    def fill(self, grid: Grid, rows: Iterable[tuple[int, Sequence[str]]]) -> Grid:
        width = 0
        for count, (number, row) in enumerate(rows):
            if count % 500 == 0:
                checkpoint()
            text = "".join(row)
            if not text or text.isspace():
                continue
            grid.rows.append(tuple(row))
            grid.row_numbers.append(number)
            width = max(width, len(row))
            self._characters -= len(text)
            self.check(grid.file, len(grid.rows), width)
        self._cells -= len(grid.rows) * width
        return grid

    def check(self, file: str, n_rows: int, width: int) -> None:
        if n_rows > MAX_ROWS or width > MAX_COLUMNS or n_rows * width > self._cells:
            raise InputError(
                f"{file} is past the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns "
                f"or {MAX_CELLS:,} cells"
            )
        if self._characters < 0:
            raise InputError(f"{file} holds more than the limit of {MAX_CHARACTERS:,} characters")
