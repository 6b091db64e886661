"""Tables as CSV text."""

import csv

import pandas as pd

# Text that a spreadsheet would run as a formula, or that already looks like such text guarded.
GUARDED = r"'*[=+\-@\t\r]"


def as_csv(table: pd.DataFrame) -> str:
    """CSV in which no text cell can run as a spreadsheet formula."""
    guarded = {
        column: table[column].str.replace(f"^({GUARDED})", r"'\1", regex=True)
        for column in table.select_dtypes("str")
    }
    # The csv module would not quote these, and spreadsheets start a new row or cell at each.
    breaks = any(texts.str.contains(r"[\r\t;]").any() for texts in guarded.values())
    quoting = csv.QUOTE_NONNUMERIC if breaks else csv.QUOTE_MINIMAL
    return table.assign(**guarded).to_csv(index=False, lineterminator="\n", quoting=quoting)


def unguarded(texts: pd.Series) -> pd.Series:
    return texts.str.replace(f"^'({GUARDED})", r"\1", regex=True)
