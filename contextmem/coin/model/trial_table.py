"""COIN's results as a table, with a row for each trial."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from contextmem.core.arrays import Floats


class Beliefs(NamedTuple):
    """Means over runs. Each is (trials, contexts + 1), the last being a novel context."""

    predicted: Floats
    responsibility: Floats
    state: Floats
    state_sd: Floats
    held: Floats


def sd_over(runs: Floats) -> Floats:
    return runs.std(axis=0, ddof=1) if len(runs) > 1 else np.full(runs.shape[1], np.nan)


def trial_table(
    schedule: Mapping[str, Any], motor_output: Floats, means: Mapping[str, Any], beliefs: Beliefs
) -> pd.DataFrame:
    """`schedule` and `means` hold further columns, for before and after the motor output."""
    columns = {
        "trial": np.arange(motor_output.shape[1]) + 1,
        **schedule,
        "motor_output": motor_output.mean(axis=0),
        "motor_output_sd": sd_over(motor_output),
        **means,
    }
    for index, context in enumerate([*range(1, beliefs.held.shape[1]), "novel"]):
        for name in ("predicted", "responsibility", "state", "state_sd"):
            columns[f"{name}_{context}"] = getattr(beliefs, name)[:, index]
    return pd.DataFrame(columns)
