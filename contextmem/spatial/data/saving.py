"""A subject as plain lists, for a visitor's browser to keep."""

from typing import Any

from contextmem.spatial.data.subject import SIMULATED_PREFIX, Predictions, Subject
from contextmem.spatial.model.filtering import checked_dots
from contextmem.spatial.model.spaces import DISC, SPACES


def as_data(subject: Subject) -> dict[str, Any]:
    arrays = {name: getattr(subject, name) for name in ("studied", "recalled", "blocks", "trials")}
    lists = {
        name: array.tolist() for name, array in (arrays | subject.predictions._asdict()).items()
    }
    space = subject.space
    if subject.episodes is not None:
        lists["episodes"] = subject.episodes.tolist()
    if space != DISC:
        lists["space"] = [space.name, space.low, space.high]
    return lists | {"simulated": subject.origin == "simulated", "real": subject.origin == "real"}


def from_data(data: dict[str, Any], name: str, group: str) -> Subject:
    """Raises an InputError if it is damaged."""
    is_simulated = data["simulated"] or name.startswith(SIMULATED_PREFIX)
    kind, *ends = data.get("space", [DISC.name])
    space = SPACES[kind](*ends)
    return Subject(
        name,
        checked_dots(data["studied"], space),
        data["recalled"],
        data["blocks"],
        data["trials"],
        Predictions(data["after"], data["horizon"], data["position"]),
        "simulated" if is_simulated else "real" if data.get("real") else "own",
        group=group,
        space=space,
        episodes=data.get("episodes"),
    )
