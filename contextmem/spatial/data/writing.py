"""Tables as CSV text."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from contextmem.spatial.data.circle import odd_scale
from contextmem.spatial.data.layouts import AS_IS, CONFIRMED
from contextmem.spatial.data.questions import responses_stray
from contextmem.spatial.data.subject import Subject
from contextmem.tables.writing import as_csv

TEMPLATE = """subject,trial,x,y,x_resp,y_resp,block,horizon
example,1,0.42,0.31,0.45,0.27,1,
example,2,0.47,0.36,0.44,0.33,1,
example,3,0.39,0.28,,,1,
example,3,,,0.43,0.3,1,5
example,4,-0.55,-0.2,-0.5,-0.24,2,
"""


def subject_table(subject: Subject) -> pd.DataFrame:
    """The project's format: each dot, followed by any predictions made after it."""
    after, horizon, position = subject.predictions
    dot = np.concatenate([np.arange(len(subject.studied)), after - 1])
    studied = np.concatenate([subject.studied, np.full_like(position, np.nan)])
    responses = np.concatenate([subject.recalled, position])
    horizons = np.concatenate([np.zeros_like(subject.trials), horizon])
    table = pd.DataFrame(
        {
            "subject": subject.name,
            "trial": subject.trials[dot],
            "x": studied[:, 0],
            "y": studied[:, 1],
            "x_resp": responses[:, 0],
            "y_resp": responses[:, 1],
            "block": pd.Series(subject.blocks[dot], dtype="Int64").replace(0, pd.NA),
            "horizon": pd.Series(horizons, dtype="Int64").replace(0, pd.NA),
        }
    )
    if odd_scale(subject.studied):
        table[CONFIRMED] = "yes"
    if responses_stray(subject):
        table[AS_IS] = "yes"
    return table.sort_values("trial", kind="stable", ignore_index=True)


def subjects_as_csv(subjects: Iterable[Subject]) -> str:
    return as_csv(pd.concat([subject_table(subject) for subject in subjects]))
