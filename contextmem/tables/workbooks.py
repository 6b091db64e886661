"""Excel workbooks.

This uses openpyxl's sheet parser directly. Its public reader walks every empty row and column up to
a stray formatted cell, and sees neither merged cells nor formulas that have no saved value.
"""

import io
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from contextmem.core.errors import InputError
from contextmem.core.turns import checkpoint
from contextmem.tables.grid import UNSAVED_FORMULA, Grid, Room
from contextmem.tables.limits import MAX_UNPACKED_BYTES

warnings.filterwarnings("ignore", module="openpyxl")  # About styles and charts, which are not read.


def sheet_grids(name: str, content: bytes) -> list[Grid]:
    """A grid for each sheet that is visible and not empty."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                limit = MAX_UNPACKED_BYTES // 2**20
                raise InputError(f"{name} unpacks to more than the limit of {limit} MB")
        book = openpyxl.load_workbook(_StoppableBytes(content), read_only=True, data_only=True)
        room = Room()
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        grids = [_grid(name, sheet, room) for sheet in visible]
    except InputError:
        raise
    except Exception as error:  # A damaged workbook fails in any of a dozen ways.
        raise InputError(f"{name} is damaged, or is not an Excel (.xlsx) workbook") from error
    return [grid for grid in grids if grid.rows]


class _StoppableBytes(io.BytesIO):
    """openpyxl can spend many seconds in one call, but it keeps coming back to read."""

    def read(self, size: int | None = -1) -> bytes:
        checkpoint()
        return super().read(size)


class _Parser(WorkSheetParser):  # type: ignore[misc]
    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell = super().parse_cell(element)
        # A formula whose result is empty text has the type "str".
        is_unsaved = cell["value"] is None and element.get("t") != "str"
        if is_unsaved and element.find(FORMULA_TAG) is not None:
            cell["value"] = UNSAVED_FORMULA
        return cell


def _grid(name: str, sheet: Any, room: Room) -> Grid:
    book = sheet.parent
    with sheet._get_source() as source:
        parser = _Parser(source, sheet._shared_strings, True, book.epoch, book._date_formats)
        grid = room.fill(Grid(name, sheet.title), _rows(parser))
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
        _fill_down(grid, merged.min_row, merged.max_row, merged.min_col - 1, room)
    return grid


def _rows(parser: _Parser) -> Iterator[tuple[int, list[str]]]:
    for number, cells in parser.parse():
        filled = {
            cell["column"]: str(cell["value"]) for cell in cells if cell["value"] not in (None, "")
        }
        yield number, [filled.get(column + 1, "") for column in range(max(filled, default=0))]


def _fill_down(grid: Grid, top: int, bottom: int, column: int, room: Room) -> None:
    first = bisect_left(grid.row_numbers, top)
    if grid.row_numbers[first : first + 1] != [top] or column >= len(grid.rows[first]):
        return
    value = grid.rows[first][column]
    below = range(first + 1, bisect_right(grid.row_numbers, bottom))
    room.fill(Grid(grid.file), ((0, [value]) for _ in below))  # Copies count against the limits.
    for place in below:
        row = [*grid.rows[place], *[""] * (column + 1 - len(grid.rows[place]))]
        row[column] = value
        grid.rows[place] = row
