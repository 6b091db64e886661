"""A subject as plain lists, for a visitor's browser to keep."""

from typing import Any

from contextmem.spatial.data.subject import SIMULATED_PREFIX, Predictions, Subject
from contextmem.spatial.model.run import checked_dots


def as_data(subject: Subject) -> dict[str, Any]:
    arrays = {name: getattr(subject, name) for name in ("studied", "recalled", "blocks", "trials")}
    lists = {
        name: array.tolist() for name, array in (arrays | subject.predictions._asdict()).items()
    }
    return lists | {"simulated": subject.origin == "simulated", "real": subject.origin == "real"}


def from_data(data: dict[str, Any], name: str, group: str) -> Subject:
    """Raises an InputError if it is damaged."""
    is_simulated = data["simulated"] or name.startswith(SIMULATED_PREFIX)
    return Subject(
        name,
        checked_dots(data["studied"]),
        data["recalled"],
        data["blocks"],
        data["trials"],
        Predictions(data["after"], data["horizon"], data["position"]),
        "simulated" if is_simulated else "real" if data.get("real") else "own",
        group=group,
    )
