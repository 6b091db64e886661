"""How much data the readers accept."""

MAX_BYTES = 20 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_ROWS = 600_000
MAX_COLUMNS = 2_000
MAX_CELLS = 5_000_000
MAX_CHARACTERS = 40_000_000  # A workbook or JSON can repeat one long text in many cells.

MAX_GROUPS = 20  # In one file.
MAX_SUBJECTS = 500
MAX_TRIALS = 5_000  # For one subject, like the next.
MAX_PREDICTIONS = 20_000
