"""The fits in words. Each verdict follows from the interval that is printed beside it.

An answer is a pair: one line, and then its grounds. Many people who have no contexts score a little
below zero by luck, so no interval is ever read as a lean away from contexts.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from contextmem.core.arrays import Floats
from contextmem.core.estimate import Estimate
from contextmem.core.statistics import t_mean
from contextmem.core.wording import count_of
from contextmem.spatial.fitting.fit import Fit
from contextmem.spatial.fitting.groups import MEASURES, Comparison, group_pull, group_rho
from contextmem.spatial.fitting.pull import ACCOUNTS, FEWEST_RESPONSES
from contextmem.spatial.fitting.stickiness import Stickiness

Answer = tuple[str, str]
NOT_SHOWN = "These data do not show that it does."
CANNOT_TELL = "These data cannot tell."
TIED = "The best two do about equally well."
A_TIE = 1.0  # In points of the squared error.
FEW = 15  # People. With fewer, that is the likely reason for a wide interval.
HABITS = {
    "draw": "spreads their predictions over the likely places",
    "half and half": "sometimes bets on the likeliest place, and sometimes spreads their bets",
    "best guess": "bets on the likeliest place",
    "mean": "hedges between the likely places",
    "running average": "follows the last few dots",
    "last dot": "follows the last dot",
    "one spot": "predicts about the same place every time",
    "random": "predicts as if at random",
}


def on_stickiness(found: Stickiness | None) -> str:
    if not found:
        return "They made no predictions, and recall says almost nothing about ρ."
    habit = f"This person {HABITS[found.strategy]}." if found.strategy in HABITS else ""
    if found.belief is not None:
        return f"{habit} Their stickiness ρ is **{found.rho:.2f}**.{_on_alpha(*found.alpha_range)}"
    if found.strategy in ("random", "one spot"):
        return f"{habit} They have no ρ, because contexts explain that no better."
    if found.strategy != "unclear":
        return f"{habit} They have no ρ, because a running average does better than contexts."
    return "They have no ρ, because these data cannot tell contexts from a running average."


def _on_alpha(above: float, below: float) -> str:
    bounds = [f"above {above:g}"] * bool(above > 0) + [f"below {below:g}"] * bool(below > 0)
    return f" Their α is {' and '.join(bounds)}." if bounds else " Their α has no clear bound."


def on_everyones_stickiness(fits: Sequence[Fit]) -> str:
    strategies = [fit.stickiness.strategy for fit in fits if fit.stickiness and fit.belief is None]
    n_rhos = sum(fit.belief is not None for fit in fits)
    if n_rhos + len(strategies) < 2:
        return ""
    kinds = Counter({"last dot": "running average"}.get(each, each) for each in strategies)
    words = {
        "running average": "a running average does better for {}",
        "one spot": "one fixed spot does better for {}",
        "random": "chance does as well for {}",
        "unclear": "it cannot be told for {}",
    }
    others = "".join(f"; {words[kind].format(kinds[kind])}" for kind in words if kinds[kind])
    mean = f" The mean ρ of those {n_rhos} is {group_rho(fits):.2f}." * (n_rhos > 1)
    return (
        f"Contexts clearly explain the predictions of {n_rhos} of {n_rhos + len(strategies)} "
        f"people{others}.{mean}"
    )


def on_pull(fit: Fit) -> str:
    if not fit.lean:
        return f"A pull needs at least {FEWEST_RESPONSES} responses, most of them near their dots."
    if np.isnan(fit.pull.value):
        return "On these dots, a pull toward contexts cannot be told from other leanings."
    reading = "leans on contexts" if fit.pull.low > 0 else "shows no clear lean on contexts"
    return f"Their pull is **{fit.pull:.2f}**, so their recall {reading}."


def on_everyones_pull(fits: Sequence[Fit]) -> Answer:
    count = sum(np.isfinite(fit.pull.value) for fit in fits)
    if count < 2:
        return CANNOT_TELL, "That takes the recall of at least two people."
    pull = group_pull(fits)
    grounds = f"The mean pull of {count} people is {pull:.2f}."
    return ("Yes, it does.", grounds) if pull.low > 0 else (NOT_SHOWN, grounds + _few(pull, count))


def accounts_scores(fits: Sequence[Fit]) -> Floats:
    """(ACCOUNTS, people with a score), in per cent."""
    scores = [fit.lean.explained for fit in fits if fit.lean]
    whole = [each for each in scores if np.isfinite(each).all()]
    return 100 * np.reshape(whole, (-1, len(ACCOUNTS))).T


def on_accounts(scores: Floats) -> Answer:
    count = scores.shape[1]
    if count < 2:
        return CANNOT_TELL, "That takes the recall of at least two people."
    first, second = np.argsort(-scores.mean(axis=1), kind="stable")[:2]
    best, next_best = (list(ACCOUNTS)[place] for place in (first, second))
    if not (own := t_mean(scores[first])).low > 0:
        grounds = f"The highest, “{best}”, explains {own:.1f} per cent."
        return "No account clearly explains any of it.", grounds + _few(own, count)
    lead = t_mean(scores[first] - scores[second])
    grounds = f"“{best}” leads “{next_best}” by {lead:.1f} points."
    if lead.low > 0:
        return f"{best}.", grounds
    if lead.high < A_TIE:
        return TIED, grounds
    return CANNOT_TELL, grounds + _few(lead, count)


def on_comparison(found: Mapping[str, Comparison], names: tuple[str, str]) -> list[str]:
    sentences = []
    for measure, (_, _, difference, *counts) in found.items():
        label = MEASURES[measure]
        counted = " and ".join(
            f"{count_of(count, 'person', 'people')} in {name}"
            for count, name in zip(counts, names, strict=True)
        )
        if np.isnan(difference.low):
            sentences.append(f"**{label}: too few people have one.** It was found for {counted}.")
            continue
        higher = names[int(difference.value < 0)]
        lead = difference.times(np.sign(difference.value) or 1)
        verdict = f"higher in {higher}" if lead.low > 0 else "no clear difference"
        sentences.append(
            f"**{label}: {verdict}.** It is {lead:.2f} higher in {higher}. That counts "
            f"{counted}.{_few(lead, min(counts))}"
        )
    return sentences


def _few(estimate: Estimate, count: int) -> str:
    is_the_trouble = bool(estimate.sign == 0 and count < FEW)
    return f" With only {count} people, the interval is too wide to settle it." * is_the_trouble
