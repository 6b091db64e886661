"""A file's bytes as grids of text cells: one for a text file, one a sheet for a workbook."""

import csv
import io
import zipfile
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from bs4 import UnicodeDammit

from contextmem.core.errors import InputError
from contextmem.core.turns import checkpoint

MAX_BYTES = 20 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_ROWS = 600_000
MAX_CELLS = 5_000_000
MAX_COLUMNS = 2_000
HEAD_ROWS = 100  # The header must be among these.

csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))  # A mouse path can be very long.


class File(NamedTuple):
    name: str
    content: bytes


class Grid(NamedTuple):
    source: str
    rows: list[Sequence[str]]
    comma_separated: bool = False


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES // 2**20} MB a file")


def read_grids(file: File) -> list[Grid]:
    check_size(file.name, len(file.content))
    if file.content.startswith(b"PK\x03\x04"):
        return _sheets(file)
    if file.content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{file.name} is an old or locked Excel file: save it as .xlsx or CSV")
    return [_text_grid(file)]


def _text_grid(file: File) -> Grid:
    # Not charset_normalizer, though it is installed: it takes a UTF-8 minus sign for Windows-1252.
    text = (
        UnicodeDammit(file.content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    )
    if "\0" in text:
        raise InputError(f"{file.name} is not a CSV, TSV or Excel (.xlsx) file")

    delimiter = max("\t;,|", key=lambda delimiter: _fit(text[:100_000], delimiter))
    rows = _rows(text, delimiter, strict=True)  # Or an open quotation would swallow later rows.
    try:
        return Grid(file.name, _bounded(file.name, rows), delimiter == ",")
    except csv.Error:
        where = f"at or before line {rows.line_num}"
        raise InputError(f"{file.name} has a stray or unclosed quotation mark, {where}") from None


def _rows(text: str, delimiter: str, strict: bool = False) -> Any:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _fit(text: str, delimiter: str) -> tuple[bool, int]:
    """Whether the delimiter splits off words, as in a header, and how many rows it splits.

    csv.Sniffer is misled by titles, decimal commas and list-valued cells.
    """
    head = list(islice(_rows(text, delimiter), HEAD_ROWS))
    has_header = any(sum(cell.strip()[:1].isalpha() for cell in row) > 1 for row in head)
    return has_header, sum(len(row) > 1 for row in head)


def _sheets(file: File) -> list[Grid]:
    import openpyxl  # Slow to import, and seldom needed.

    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                limit = MAX_UNPACKED_BYTES // 2**20
                raise TooLarge(f"{file.name} unpacks to more than the limit of {limit} MB")
        book = openpyxl.load_workbook(_StoppableBytes(file.content), read_only=True, data_only=True)
        grids: list[Grid] = []
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs record the wrong size.
            rows = (["" if cell is None else str(cell) for cell in row] for row in sheet.values)
            room = MAX_CELLS - sum(len(row) for grid in grids for row in grid.rows)
            grids.append(Grid(f"{file.name}, sheet {sheet.title}", _bounded(file.name, rows, room)))
    except TooLarge:
        raise
    except Exception as error:  # A damaged workbook fails in any of a dozen ways.
        raise InputError(f"{file.name} is damaged, or is not an Excel (.xlsx) workbook") from error
    grids = [grid for grid in grids if any(map(any, grid.rows))]
    return grids if len(grids) > 1 else [Grid(file.name, grids[0].rows if grids else [])]


class _StoppableBytes(io.BytesIO):
    """openpyxl can spend many seconds in one call, but it keeps coming back to read."""

    def read(self, size: int | None = -1) -> bytes:
        checkpoint()
        return super().read(size)


class TooLarge(InputError):
    """A file is past one of the limits."""


def _bounded(
    name: str, rows: Iterable[Sequence[str]], room: int = MAX_CELLS
) -> list[Sequence[str]]:
    kept: list[Sequence[str]] = []
    width = 0
    while chunk := list(islice(rows, 500)):
        checkpoint()
        kept += map(tuple, chunk)
        width = max(width, *map(len, chunk))
        if len(kept) > MAX_ROWS or width > MAX_COLUMNS or len(kept) * width > room:
            raise TooLarge(
                f"{name} is past the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns "
                f"or {MAX_CELLS:,} cells"
            )
    return kept
