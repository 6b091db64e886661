"""Scores, baselines, sweeps and statistics: from model runs to numbers about people."""
