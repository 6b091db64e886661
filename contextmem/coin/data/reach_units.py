"""Putting reaches in the model's units: a perturbation of 1, countered by an adaptation of 1."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from contextmem.coin.data.person import Person
from contextmem.coin.data.reach_columns import ReachLayout
from contextmem.core.wording import some_of
from contextmem.tables.questions import Question
from contextmem.tables.table import Table, plain

PLAIN_FOR_A_FILE = 0.3  # How closely the measure must follow the perturbation to show its sign.
PLAIN_FOR_A_PERSON = 0.6
LIKELY_SIZES = (0.08, 4)  # Of the measure, against the perturbation, if they share their units.


def in_model_units(
    table: Table,
    people: Sequence[Person],
    layout: ReachLayout,
    measures: Sequence[str],
    notes: list[str],
) -> list[Person]:
    is_ours = [plain(name) for name in measures] == ["adaptation"] and max(map(_size, people)) in (
        0,
        1,
    )
    if is_ours and layout.opposite is None and abs(following(people)) < PLAIN_FOR_A_FILE:
        layout = replace(layout, opposite=False)
    signs = _signs(table, people, layout.opposite, notes)
    scaled = []
    for person, sign in zip(people, signs, strict=True):
        size = _size(person) or max(map(_size, people)) or 1.0
        adaptation = sign * person.adaptation / (layout.scale or size)
        scaled.append(
            replace(person, perturbations=person.perturbations / size, adaptation=adaptation)
        )
    sizes = [person.scale for person in scaled if person.scale and _size(person)]
    if (
        sizes
        and layout.scale is None
        and not LIKELY_SIZES[0] * (not is_ours) < np.median(sizes) < LIKELY_SIZES[1]
    ):
        raise Question(
            f"{table.source}: the reaches are {np.median(sizes):.2g} times the size of the "
            "perturbation, so they seem to be in other units",
            "Give their value at full adaptation, with --scale (scale= in Python)",
        )
    return scaled


def _signs(
    table: Table, people: Sequence[Person], opposite: bool | None, notes: list[str]
) -> list[int]:
    if opposite is not None:
        return [-1 if opposite else 1] * len(people)
    overall = following(people)
    each = [following([person]) for person in people]
    if all(abs(value) > PLAIN_FOR_A_PERSON for value in each):
        signs = [-1 if value < 0 else 1 for value in each]
        if flipped := [
            person.name for person, sign in zip(people, signs, strict=True) if sign != signs[0]
        ]:
            notes.append(
                f"{table.source}: {some_of(flipped)} seem to have the other sign, and are read so."
            )
        return signs
    if abs(overall) < PLAIN_FOR_A_FILE and any(map(_size, people)):
        raise Question(
            f"{table.source}: the reaches do not show if their sign opposes the perturbation's",
            "Say so with --opposite or --no-opposite (opposite= in Python)",
        )
    return [-1 if overall < 0 else 1] * len(people)


def _size(person: Person) -> float:
    return float(np.nan_to_num(np.abs(person.perturbations)).max())


def following(people: Sequence[Person]) -> float:
    """The cosine between measure and perturbation, over the perturbed trials."""
    sizes = np.concatenate([person.perturbations for person in people])
    measured = np.concatenate([person.adaptation for person in people])
    known = np.isfinite(sizes * measured) & (sizes != 0)
    lengths = np.linalg.norm(sizes[known]) * np.linalg.norm(measured[known])
    return float(sizes[known] @ measured[known] / lengths) if lengths else 0.0
