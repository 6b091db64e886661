"""What does the model make of a subject? Runs, their scores, and sweeps over settings."""
