"""CSV, and text that is separated in other ways."""

import csv
import io
import re
from itertools import islice
from typing import Any

from contextmem.core.errors import InputError
from contextmem.tables.grid import HEAD_ROWS, Grid, Room
from contextmem.tables.limits import MAX_BYTES

csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))  # A mouse path can be very long.


def delimited_grid(name: str, text: str) -> Grid:
    delimiter = _delimiter(text[:100_000])
    rows = _rows(text, delimiter, strict=True)  # Or an open quotation would swallow later rows.
    try:
        return Room().fill(Grid(name, delimiter=delimiter), enumerate(rows, 1))
    except csv.Error:
        where = f"at or before line {rows.line_num}"
        raise InputError(f"{name} has a stray or unclosed quotation mark, {where}") from None


def _rows(text: str, delimiter: str, strict: bool = False) -> Any:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _delimiter(text: str) -> str:
    """csv.Sniffer is misled by titles, decimal commas and list-valued cells."""
    heads = {mark: list(filter(None, islice(_rows(text, mark), HEAD_ROWS))) for mark in "\t;,| "}

    def fit(mark: str) -> tuple[bool, int]:
        """Whether it splits off words, as in a header, and how many rows it splits."""
        has_header = any(sum(cell.strip()[:1].isalpha() for cell in row) > 1 for row in heads[mark])
        return has_header, sum(len(row) > 1 for row in heads[mark])

    def rows_of_numbers(mark: str) -> int:
        number = re.compile(r"[+-]?\d*[.,]?\d+([eE][+-]?\d+)?")
        return sum(sum(bool(number.fullmatch(cell)) for cell in row) > 1 for row in heads[mark])

    best = max("\t;,|", key=fit)
    has_header, split = fit(best)
    # Spaces are in every title and comment, so they separate only where nothing else does.
    if has_header and 2 * split >= len(heads[best]):
        return best
    return " " if rows_of_numbers(" ") >= max(rows_of_numbers(best), 1) else best
