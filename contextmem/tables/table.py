"""A table: its header, and its columns as text or as numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import PurePath

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.core.turns import checkpoint
from contextmem.core.wording import some_of
from contextmem.tables.grid import UNSAVED_FORMULA

NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?"
MISSING = ("", "na", "n/a", "#n/a", "nan", "none", "null", "-", "--", ".", "[]", "<na>")
MISSING_CODES = (-9999, -999, 999, 9999)
# What Python, NumPy and R write around numbers: np.float64(, array(, c(, and dtype=float32.
WRAPPERS = r"(?:np|numpy)\.\w+\(|\b(?:array|c)\(|,?\s*dtype=\w+"
_APART = r"\s*[,;\s]\s*"
_PAIR = rf"^(?:\[.*[\[(]|[\[(]*)\s*([^\s,;\[\]()]+){_APART}([^\s,;\[\]()]+?)\s*[\])]*$"
_MEMBER = r"""(?i)^\{(?:.*[\s,])?["']?KEY["']?\s*:\s*"?([^\s,"}]+).*"""


def plain(name: str) -> str:
    """A column's name without its letter case and padding."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


@dataclass(frozen=True, eq=False)
class Table:
    file: str
    sheet: str
    header: list[str]
    body: list[Sequence[str]]  # Column by column.
    row_numbers: pd.Index  # In the file, from 1.
    notes: list[str]
    comma_separated: bool
    _texts: dict[str, pd.Series] = field(default_factory=dict)

    @property
    def source(self) -> str:
        return f"{self.file}, sheet {self.sheet}" if self.sheet else self.file

    @property
    def name(self) -> str:
        """What to call the person in a table that does not say."""
        return self.sheet.strip() or PurePath(self.file).stem.strip() or "unnamed"

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self.header)))

    def has(self, *columns: str) -> bool:
        return {plain(column) for column in columns} <= {plain(name) for name in self.header}

    def spelling(self, name: str) -> str:
        """The header's own."""
        for column in self.columns:
            if plain(column) == plain(name):
                return column
        known = some_of(self.columns, 12)
        raise InputError(f"{self.source} has no column {name!r}; its columns are {known}")

    def merged(self, columns: Sequence[str]) -> str:
        """The name of a column that has, on each row, whichever of these is filled."""
        if (name := " or ".join(columns)) not in self._texts and len(columns) > 1:
            cells = pd.DataFrame({each: self.filled(each) for each in columns}, self.row_numbers)
            first = cells.bfill(axis=1).iloc[:, 0]
            if (clash := (cells.notna() & cells.ne(first, axis=0)).any(axis=1)).any():
                raise InputError(
                    f"{self.source}, row {clash.idxmax()} has a value in more than one of "
                    f"{some_of(columns)}, so they cannot be merged"
                )
            self._texts[name] = first.fillna("").astype("str")
        return name

    def filled(self, column: str) -> pd.Series:
        """The cells that hold anything."""
        cells = self.text(column)
        return cells[~cells.str.lower().isin(MISSING)]

    def where(self, is_kept: "pd.Series | NDArray[np.bool_]") -> "Table":
        kept = is_kept.tolist()
        body: list[Sequence[str]] = [tuple(compress(cells, kept)) for cells in self.body]
        rows = self.row_numbers[is_kept]
        return replace(self, body=body, row_numbers=rows, notes=[], _texts={})

    def sample(self, column: str) -> list[str]:
        """Some of a column's filled cells, for guessing what it holds."""
        cells = self.body[self.header.index(column)][:600]
        filled = [cell for cell in cells if cell[:9].strip().lower() not in MISSING]
        return [cell.strip()[:2000] for cell in filled[:200]]

    def text(self, column: str) -> pd.Series:
        """The column's cells without padding, indexed by row number."""
        if column not in self._texts:
            self._texts[column] = self._read_text(column)
        return self._texts[column]

    def numbers(self, column: str, of_pair: int | None = None) -> tuple[Floats, pd.Series]:
        """The column's values, NaN where there is none, and the cells that hold other text.

        With `of_pair`, 0 or 1, each cell holds a position, and this is the half to read.
        """
        written = self.text(column)
        cells = written.str.replace("−", "-")
        if cells.str.contains("(", regex=False).any():
            cells = cells.str.replace(WRAPPERS, "", regex=True).str.replace(
                r"(\w)\)", r"\1", regex=True
            )
        if of_pair is not None:
            lone = cells.str.fullmatch(NUMBER)
            cells = cells.str.replace(_MEMBER.replace("KEY", "xy"[of_pair]), r"\1", regex=True)
            cells = cells.str.replace(_PAIR, rf"\{of_pair + 1}", regex=True).mask(lone, "?")
        elif cells.str.startswith("[").any():  # PsychoPy's mouse path: the click is its last entry.
            cells = cells.str.replace(r"^\[(?:.*[,\s])?([^,\s]+)\s*\]\)?$", r"\1", regex=True)
        self._refuse_thousands(column, cells)
        if cells.str.contains(",", regex=False).any():
            with_comma = cells.str.fullmatch(r"[+-]?\d*,\d+([eE][+-]?\d+)?")
            cells = cells.where(~with_comma, cells.str.replace(",", "."))
        is_number = cells.str.fullmatch(NUMBER)
        values = cells.where(is_number).astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)
        is_number &= np.isfinite(values)
        is_words = ~is_number & ~cells.str.lower().isin(MISSING)
        return np.where(is_number, values, np.nan), written[is_words]

    def error(self, row: int, column: str, problem: str) -> InputError:
        cell = self.text(column)[row][:40]
        return InputError(f"{self.source}, row {row}, column {column!r}: {cell!r} {problem}")

    def left_out(self, rows: Sequence[int], why: str) -> list[str]:
        if not len(rows):
            return []
        count = f"{len(rows):,} rows" if len(rows) > 1 else "1 row"
        return [f"{self.source}: left out {count} {why} (row {some_of(rows, 6)})."]

    def _read_text(self, column: str) -> pd.Series:
        checkpoint()
        places = [place for place, name in enumerate(self.header) if plain(name) == plain(column)]
        if any(self.body[place] != self.body[places[0]] for place in places[1:]):
            raise InputError(f"{self.source} has more than one column named {column!r}")
        cells = pd.Series(self.body[places[0]], index=self.row_numbers, dtype="str")
        if (unsaved := cells == UNSAVED_FORMULA).any():
            raise InputError(
                f"{self.source}, row {unsaved.idxmax()}, column {column!r} is a formula with no "
                "saved value: open the workbook in Excel or LibreOffice, and save it"
            )
        return cells.str.strip()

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
