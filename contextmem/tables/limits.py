"""How much data the readers accept."""

MAX_SUBJECTS = 500
MAX_TRIALS = 5_000  # For one subject.
