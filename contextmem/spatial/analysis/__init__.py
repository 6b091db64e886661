"""Scores, sweeps and the paper's analysis."""
