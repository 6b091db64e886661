"""A group's mean reach on each trial, and what was not alike among its people."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from contextmem.coin.data.person import Person
from contextmem.coin.data.reach_units import are_wild, on_wild
from contextmem.core.wording import some_of

ALIKE = 0.9  # The share of the trials that both have, on which two schedules must agree.


class GroupMean(NamedTuple):
    person: Person | None  # None if their schedules differ.
    differences: str


def group_mean(people: Sequence[Person]) -> GroupMean:
    """Over the trials that all share, on the commonest schedule. Opposite ones are mirrored."""
    schedules = [(each.numbers.tobytes(), np.abs(each.perturbations).tobytes()) for each in people]
    counts = Counter(schedules)
    ranks = [(counts[each], len(each[0])) for each in schedules]
    usual = people[ranks.index(max(ranks))]
    reference = _by_trial(usual, usual)
    is_shared = pd.Series(True, reference.index)
    mirrored = []
    apart = []
    notes = []
    wild: list[str] = []
    for person in people:
        own = _by_trial(person, usual)
        sign = -1 if (own["perturbation"] * reference["perturbation"]).sum() < 0 else 1
        gaps = (sign * own["perturbation"]).fillna(np.pi) - reference["perturbation"].fillna(np.pi)
        is_there = own["cue"].notna()
        agrees = (gaps.abs() < 1e-9) & (own["cue"] == reference["cue"])
        if agrees.sum() < max(ALIKE * is_there.sum(), 1):
            apart.append(person.name)
        for trials, how in (
            (own.index[~is_there], "lacks"),
            (own.index[is_there & ~agrees], "has another schedule on"),
            (np.setdiff1d(person.numbers, usual.numbers), "also has"),
        ):
            listed = some_of(f"{number:g}" for number in trials)
            notes += [f"{person.name} {how} trial{'s' * (len(trials) > 1)} {listed}"] * bool(listed)
        is_shared &= agrees
        is_wild = are_wild(own["adaptation"].to_numpy())
        wild += [f"{person.name}: {on_wild(own.index[is_wild])}"] * bool(is_wild.any())
        mirrored.append(sign * own["adaptation"].mask(is_wild))
    if apart:
        differs = f"The schedule of {some_of(apart)} is not that of {usual.name}"
        return GroupMean(None, f"{differs}, so there is no mean.")
    mean = pd.DataFrame(mirrored).mean().where(is_shared)
    person = Person(
        f"The mean of {len(people)}", usual.perturbations, mean, usual.cues, usual.trials
    )
    rest = f"; and {len(notes) - 4} more" * (len(notes) > 4)
    shared = f"The mean has only the trials that everyone shares: {'; '.join(notes[:4])}{rest}."
    sentences = shared * bool(notes), _on_sizes(people), *wild[:4]
    return GroupMean(person, " ".join(filter(None, sentences)))


def _by_trial(person: Person, usual: Person) -> pd.DataFrame:
    cues = [cue or "" for cue in person.cues or [None] * len(person.numbers)]
    columns = {"perturbation": person.perturbations, "adaptation": person.adaptation, "cue": cues}
    return pd.DataFrame(columns, person.numbers).reindex(usual.numbers)


def _on_sizes(people: Sequence[Person]) -> str:
    """A size of 1 is a file that was scaled already, and so says nothing."""
    names: dict[float, list[str]] = {}
    for person in people:
        if person.size != 1:
            names.setdefault(person.size, []).append(person.name)
    sizes = "; ".join(
        f"{size:g} for {some_of(whose, 3)}" for size, whose in sorted(names.items())[:5]
    )
    sentence = f"The perturbations differ in size ({sizes}), and each is scaled to 1."
    return sentence if len(names) > 1 else ""
