"""Tables as CSV text."""

import pandas as pd

FORMULA_START = r"[=+\-@\t\r]"


def as_csv(table: pd.DataFrame) -> str:
    """CSV in which no text cell can run as a spreadsheet formula."""
    guarded = {
        column: table[column].str.replace(f"^({FORMULA_START})", r"'\1", regex=True)
        for column in table.select_dtypes("str")
    }
    return table.assign(**guarded).to_csv(index=False, lineterminator="\n")
