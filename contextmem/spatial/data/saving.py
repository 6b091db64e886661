"""A subject as plain lists, for a visitor's browser to keep."""

from typing import Any

import numpy as np

from contextmem.spatial.data.subject import SIMULATED_PREFIX, Predictions, Subject
from contextmem.spatial.model.run import checked_dots


def as_data(subject: Subject) -> dict[str, Any]:
    arrays = {name: getattr(subject, name) for name in ("studied", "recalled", "blocks", "trials")}
    lists = {
        name: array.tolist() for name, array in (arrays | subject.predictions._asdict()).items()
    }
    return lists | {"simulated": subject.origin == "simulated"}


def from_data(data: dict[str, Any], name: str, group: str) -> Subject:
    """Raises a ValueError if it is damaged: compiled code trusts these shapes and numbers."""
    studied = checked_dots(data["studied"])
    blocks, trials = np.array([data["blocks"], data["trials"]], np.int64).reshape(2, len(studied))
    after, horizon = np.array([data["after"], data["horizon"]], np.int64)
    position = np.array(data["position"], float).reshape(len(after), 2)
    if not (
        np.isin(blocks, range(len(studied) + 1)).all()
        and np.isin(after - 1, range(len(studied))).all()
    ):
        raise ValueError("blocks or predictions are out of range")
    recalled = np.array(data["recalled"], float).reshape(studied.shape)
    is_simulated = data["simulated"] or name.startswith(SIMULATED_PREFIX)
    predictions = Predictions(after, horizon, position)
    return Subject(
        name,
        studied,
        recalled,
        blocks,
        trials,
        predictions,
        "simulated" if is_simulated else "own",
        group=group,
    )
