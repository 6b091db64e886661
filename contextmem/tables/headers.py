"""Finding the table in a grid of cells: which row names the columns, if any does."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

import pandas as pd

from contextmem.core.errors import InputError
from contextmem.tables.grid import HEAD_ROWS, Grid
from contextmem.tables.table import MISSING, Table, plain


def table_in(grid: Grid) -> Table | None:
    head = grid.rows[:HEAD_ROWS]
    top = _header_row(head)
    if top is None or _holds_measurements(head[top]):
        start = next((place for place, row in enumerate(head) if _is_data(row)), len(grid.rows))
        header = [str(number + 1) for number in range(max(map(len, grid.rows[start:]), default=0))]
        titles = grid.row_numbers[:start]
    else:
        start = top + 1
        header = _names(grid, top)
        titles = grid.row_numbers[:top]
    if start == len(grid.rows):
        return None

    body: list[Sequence[str]] = list(
        zip_longest(*_in_one_order(header, grid.rows[start:]), fillvalue="")
    )
    notes = []
    if _has_row_names(grid, header, body):
        header.insert(0, "")
        notes.append(f"{grid.source}: the first column has no name, so it is taken for row names.")
    for spill in body[len(header) :]:
        for place, cell in enumerate(spill, start):
            if cell.strip() and any(map(_is_numeric, grid.rows[place])):
                raise InputError(
                    f"{grid.source}, row {grid.row_numbers[place]} has more cells than the header "
                    "has names. Is a name missing, or are there decimal commas among the commas?"
                )
    body += [("",) * (len(grid.rows) - start)] * (len(header) - len(body))
    rows = pd.Index(grid.row_numbers[start:])
    table = Table(grid.file, grid.sheet, header, body, rows, notes, grid.delimiter == ",")
    table.notes.extend(table.left_out(titles, "above the header"))
    return table


def _in_one_order(header: list[str], rows: list[Sequence[str]]) -> Iterator[Sequence[str]]:
    """Files that are joined end to end each bring a header. New names are added to `header`."""
    words = [name for name in header if not _is_numeric(name) and plain(name) not in MISSING]
    spellings = {case(name) for name in words for case in (str, str.lower, str.upper, str.title)}
    places: list[int] | None = None
    for row in rows:
        if 2 * len(spellings.intersection(row)) > max(len(words), 2):
            names = [plain(name) for name in row]
            header += [name.strip() for name in row if plain(name) not in ("", *map(plain, header))]
            places = [names.index(plain(name)) if plain(name) in names else -1 for name in header]
        if places:
            row = [row[place] if 0 <= place < len(row) else "" for place in places]
        yield row


def _names(grid: Grid, top: int) -> list[str]:
    names = [name.strip() for name in grid.rows[top]]
    if grid.delimiter == " " and names[0] in ("#", "%"):  # NumPy and MATLAB write it as a comment.
        return names[1:]
    return [re.sub(r"^[#%]\s+(?=\w)", "", names[0]), *names[1:]]


def _header_row(rows: list[Sequence[str]]) -> int | None:
    """The row that names x and y; or the last before the data that could name all its columns."""
    filled = [
        [plain(cell[:200]) for cell in row if plain(cell[:200]) not in MISSING] for row in rows
    ]
    words = [{cell for cell in row if re.search(r"[^\W\d_e]", cell)} for row in filled]
    for place, names in enumerate(words):
        if {"x", "y"} <= names:
            return place
    if len(rows) > 1 and all(len(row) <= 1 for row in filled) and words[0] and not any(words[1:]):
        return 0  # A single column of numbers, such as the values on a line.
    data = [place for place, row in enumerate(filled) if _is_data(row)]
    width = max((len(filled[place]) for place in data), default=0)
    before = range(next((place for place in data if 2 * len(filled[place]) > width), len(rows)))
    if full := [place for place in before if len(words[place]) >= max(width, 2)]:
        return full[-1]
    # Some names are numbers, or missing as an index column's is: take the row with the most.
    best = max(range(len(rows)), key=lambda place: len(words[place]), default=None)
    return best if best is not None and len(words[best]) > 1 else None


def _has_row_names(grid: Grid, header: list[str], body: list[Sequence[str]]) -> bool:
    """R gives its row names no header, so that every row has one cell too many."""
    if not grid.delimiter or len(body) != len(header) + 1 or not all(body[-1]):
        return False
    # Or one column could be written with decimal commas.
    has_points = grid.delimiter != "," or any("." in "".join(column[:HEAD_ROWS]) for column in body)
    return has_points and all(map(str.isdecimal, body[0])) and len(set(body[0])) == len(body[0])


def _is_data(row: Sequence[str]) -> bool:
    return sum(map(_is_numeric, row)) > 1


def _holds_measurements(row: Sequence[str]) -> bool:
    """A column may be named by a whole number, but not by a decimal."""
    decimal = re.compile(r"[+-]?\d*[.,]\d+(e[+-]?\d+)?", re.IGNORECASE)
    return sum(bool(decimal.fullmatch(cell.strip())) for cell in row) > 1


def _is_numeric(cell: str) -> bool:
    return bool(re.match(r"[\[(]?[_+−-]?[.,]?\d", cell))
