"""Putting reaches in the model's units: a perturbation of 1, countered by an adaptation of 1."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from contextmem.coin.data.person import Person
from contextmem.coin.data.reach_columns import ReachLayout
from contextmem.core.arrays import Floats
from contextmem.core.wording import some_of
from contextmem.tables.questions import Question, could_fill
from contextmem.tables.roles import Roles
from contextmem.tables.table import Table, plain

PLAIN_FOR_A_FILE = 0.3  # How closely the measure must follow the perturbation to show its sign.
PLAIN_FOR_A_PERSON = 0.6
LIKELY_SIZES = (0.08, 4)  # Of the measure, against the perturbation, if they share their units.
WILD = 4  # Times the perturbation. No hand goes that far on purpose.


def are_wild(adaptation: Floats) -> NDArray[np.bool_]:
    return np.abs(adaptation) > max(WILD, 2 * np.nanquantile(np.abs(np.r_[adaptation, 0]), 0.9))


def on_wild(numbers: Sequence[float]) -> str:
    """A sentence on the reaches of these trials, if there are any."""
    trials = f"trial{'s' * (len(numbers) > 1)} {some_of(f'{number:g}' for number in numbers)}"
    sentence = f"A wild reach, over {WILD} times the perturbation, is left out on {trials}."
    return sentence * bool(len(numbers))


def wrapped(degrees: pd.DataFrame) -> pd.DataFrame:
    return degrees - 360 * (degrees / 360).round()


def within_half_a_turn(
    perturbations: pd.Series, measures: pd.DataFrame, table: Table, notes: list[str]
) -> tuple[pd.Series, pd.DataFrame]:
    """Angles that are written from 0 to 360, such as 330 for -30."""
    said = "are written from 0 to 360, so 330 is read as -30."
    known = measures.stack().dropna()
    if known.between(0, 360).all() and (known > 270).any() and not known.between(100, 260).any():
        measures = wrapped(measures)
        notes.append(f"{table.source}: the reaches {said}")
    is_most_of_a_turn = perturbations.abs().between(270, 360)
    if is_most_of_a_turn.any() and measures.abs().quantile(0.9).max() < 100:
        perturbations = perturbations.mask(is_most_of_a_turn, wrapped(perturbations))
        notes.append(f"{table.source}: the perturbations {said}")
    return perturbations, measures


def check_start(
    roles: Roles,
    perturbations: pd.Series,
    measures: pd.DataFrame,
    names: pd.Series,
    scale: float | None,
) -> None:
    """Nobody adapts before they are perturbed, so large first reaches are angles on the screen."""
    place = perturbations.groupby(names).cumcount()
    n_perturbed = (perturbations.abs() > 0).groupby(names).cumsum()
    is_early = (place < 3) | ((place < 10) & (n_perturbed == 0))
    size = scale or perturbations.abs().max()

    def starts_far(angles: pd.DataFrame) -> bool:
        theirs = angles.abs().groupby(names)
        start = angles[is_early].abs().groupby(names).median()
        is_far = (
            (start > 0.6 * size) & (start > 0.4 * theirs.quantile(0.9)) & (theirs.count() >= 10)
        )
        return bool(is_far.any(axis=None))

    table = roles.table
    if not (size > 0 and roles.given.get("target", True)):
        return
    is_far = starts_far(measures)
    targets = []
    for name in roles.spare() if is_far else roles.spare("target|tgt|ti") * roles.is_open("target"):
        cells = pd.to_numeric(table.text(name)[measures.index], errors="coerce")
        relative = wrapped(measures.sub(cells, axis=0))
        # A target may also move only after the start. The reaches then follow it.
        helps = (
            is_far
            or relative.abs().mean().max() < 0.7 * measures.abs().mean().max()
            or (
                relative.diff().abs().quantile(0.999).max()
                < 0.5 * measures.diff().abs().quantile(0.999).max()
            )
        )
        if cells.notna().all() and cells.nunique() <= 36 and helps and not starts_far(relative):
            targets.append(name)
    if not (is_far or targets):
        return
    how = "do not start near zero" if is_far else "move with the target"
    problem = f"{table.source}: the reaches in {some_of(measures)} {how}, so they may"
    about = " be angles on the screen, from which a target must be taken"
    about += f", such as {some_of(targets)}" * bool(targets)
    raise could_fill(
        problem + about,
        {"target": targets[:1] if len(targets) == 1 else ["COLUMN"]},
        "The reaches are measured from the target already",
    )


def in_model_units(
    table: Table,
    people: Sequence[Person],
    layout: ReachLayout,
    measures: Sequence[str],
    notes: list[str],
) -> list[Person]:
    largest = max(map(_size, people))
    is_ours = [plain(name) for name in measures] == ["adaptation"] and largest in (0, 1)
    if is_ours and layout.opposite is None and abs(following(people)) < PLAIN_FOR_A_FILE:
        layout = replace(layout, opposite=False)
    signs = _signs(table, people, layout.opposite, notes)
    scaled = []
    for person, sign in zip(people, signs, strict=True):
        size = _size(person) or largest or 1.0
        adaptation = sign * person.adaptation / (layout.scale or size)
        perturbations = person.perturbations / size
        scaled.append(
            replace(person, perturbations=perturbations, adaptation=adaptation, size=size)
        )
    sizes = [person.scale for person in scaled if person.scale and _size(person)]
    smallest = 0 if is_ours else LIKELY_SIZES[0]
    if sizes and layout.scale is None and not smallest < np.median(sizes) < LIKELY_SIZES[1]:
        raise Question(
            f"{table.source}: the reaches are {np.median(sizes):.2g} times the size of the "
            "perturbation, so they seem to be in other units",
            "Give their value at full adaptation, with {}",
            {"scale": ...},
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
        flipped = [each.name for each, sign in zip(people, signs, strict=True) if sign != signs[0]]
        note = f"{table.source}: {some_of(flipped)} seem to have the other sign, and are read so."
        notes += [note] * bool(flipped)
        return signs
    if abs(overall) < PLAIN_FOR_A_FILE and any(map(_size, people)):
        raise Question(
            f"{table.source}: the reaches do not show if their sign opposes the perturbation's",
            "Say so with {} or {}",
            {"opposite": True},
            {"opposite": False},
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
