"""Tables as CSV text."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from contextmem.spatial.data.circle import odd_scale
from contextmem.spatial.data.layouts import AS_IS, CONFIRMED, space_columns
from contextmem.spatial.data.questions import responses_stray
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.model.spaces import DISC
from contextmem.tables.writing import as_csv

TEMPLATE = """subject,trial,x,y,x_resp,y_resp,block,horizon
example,1,0.42,0.31,0.45,0.27,1,
example,2,0.47,0.36,0.44,0.33,1,
example,3,0.39,0.28,,,1,
example,3,,,0.43,0.3,1,5
example,4,-0.55,-0.2,-0.5,-0.24,2,
"""


def trial_columns(subject: Subject) -> dict[str, Any]:
    """Who, which trial, the dot and the response, in the file's units."""
    space = subject.space
    positions = space.in_file_units(np.hstack([subject.studied, subject.recalled]))
    named = zip((*space.axes, *space.response_axes), positions.T, strict=True)
    return {"subject": subject.name, "trial": subject.trials, **dict(named)}


def design_columns(subject: Subject) -> dict[str, Any]:
    """Each trial's block and episode, and whatever else a reader would have to be told."""
    columns = {"block": pd.Series(subject.blocks, dtype="Int64").replace(0, pd.NA)}
    if subject.episodes is not None:
        columns["episode"] = pd.Series(subject.episodes, dtype="Int64")
    return columns | space_columns(subject.space)


def subject_table(subject: Subject) -> pd.DataFrame:
    """The project's format: each dot, followed by any predictions made after it."""
    space = subject.space
    after, horizon, position = subject.predictions
    dots = pd.DataFrame(trial_columns(subject) | design_columns(subject))
    dots.insert(dots.columns.get_loc("block") + 1, "horizon", pd.Series(dtype="Int64"))
    answers = dict(zip(space.response_axes, space.in_file_units(position).T, strict=True))
    asked = dots.iloc[after - 1].assign(
        **dict.fromkeys(space.axes, np.nan), **answers, horizon=pd.array(horizon, "Int64")
    )
    table = pd.concat([dots, asked])
    if space == DISC and odd_scale(subject.studied):
        table[CONFIRMED] = "yes"
    if responses_stray(subject):
        table[AS_IS] = "yes"
    return table.sort_values("trial", kind="stable", ignore_index=True)


def subjects_as_csv(subjects: Iterable[Subject]) -> str:
    return as_csv(pd.concat([subject_table(subject) for subject in subjects]))
