"""Each claim in the paper's Results, beside what the same analysis gives here."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from contextmem.core.estimate import Estimate
from contextmem.core.statistics import (
    bootstrap_correlation,
    bootstrap_mean,
    correlation,
    t_mean,
    t_test,
)
from contextmem.spatial.model.settings import PAPER
from contextmem.spatial.paper.replication import Replication, centred_within_horizon

PAPER_SETTING = (PAPER.alpha, PAPER.rho)
TOLERANCE = 0.015  # Two published decimals, plus Monte Carlo error.
LUCK = 0.008  # How far another seed can move the lowest setting's mean cosine.
METHOD = (
    "The fit is the mean cosine between the model's and the person's errors: 1 if they point the "
    "same way, and 0 if they are unrelated. Chance is that fit when the model sees the dots in a "
    "shuffled order. Brackets are 95% intervals: bootstrapped for the fit and for r, as in the "
    "paper, and Student's t for the rest. The paper tested r with a mixed model; here it is a "
    "t-test of each subject's own Fisher-transformed r."
)
REPLICATION = (
    "Yes means that the paper's number, ranking or test comes out again on its own subjects. That "
    "is not evidence for contexts, which the Fit page weighs."
)
NO_REPLICATION = (
    "These are not the paper's eight subjects, so this is the same analysis but no replication. It "
    "gives no verdicts, because people with no contexts can score as well on these measures."
)


class Claim(NamedTuple):
    claim: str
    published: str
    ours: str
    agrees: bool | None  # None: the data cannot say.


def claims_table(replication: Replication) -> pd.DataFrame:
    claims = [*_recall_claims(replication), *_prediction_claims(replication)]
    verdicts = {True: "yes", False: "no", None: "cannot tell"}
    rows = [(*claim[:3], verdicts[claim.agrees]) for claim in claims]
    table = pd.DataFrame(rows, columns=["Claim", "Published", "Ours", "Agrees"])
    return table if replication.is_real else table.drop(columns="Agrees")


def _is_positive(values: ArrayLike) -> bool | None:
    return {1: True, -1: False, 0: None}[t_mean(values).sign]


def _matches(ours: Estimate, published: tuple[float, ...], within: float) -> bool:
    return np.allclose(ours, published, atol=within)


def _recall_claims(replication: Replication) -> Iterator[Claim]:
    fits = replication.fits.dropna(subset="cosine")
    if fits.empty:
        yield Claim("The model fits recall", "cosine 0.11", "no responses", None)
        return
    scores = fits.pivot_table("cosine", "subject", ["alpha", "rho"])
    means = scores.mean()
    papers = scores[PAPER_SETTING]

    above_chance = scores[means.idxmin()] - replication.chance
    ours = f"lowest {means.min():z.3f}; minus chance {t_mean(above_chance):+.3f}"
    yield Claim("Every setting beats chance", "about 0.1", ours, _is_positive(above_chance))

    others = scores.drop(columns=[PAPER_SETTING])
    alpha, rho = rival = others.mean().idxmax()
    lead = t_mean(papers - others[rival])
    ours = f"it leads α {alpha:g}, ρ {rho:g} by {lead}"
    if lead.value < 0:
        ours = f"α {alpha:g}, ρ {rho:g} leads it by {lead.times(-1)}"
    claim = f"The best setting, to within {LUCK:g} of luck"
    yield Claim(claim, "α 0.01, ρ 0.9", ours, bool(lead.value > -LUCK))

    fit = bootstrap_mean(papers)
    agrees = _matches(fit, (0.11, 0.05, 0.17), TOLERANCE)
    yield Claim("Its fit, over subjects", "0.11 (0.05 to 0.17)", f"{fit}", agrees)

    for name, baseline in replication.baselines.items():
        yield from _baseline_claims(str(name), baseline, scores)


def _baseline_claims(name: str, baseline: pd.Series, scores: pd.DataFrame) -> Iterator[Claim]:
    but = name == "known clusters"
    means = scores.mean()
    claimed = means[means.index.get_level_values("rho") > 0.1] if but else means
    level = baseline.mean()
    # The paper ranks its own subjects' means, so only the filter's luck matters.
    is_above = bool(claimed.min() > level) if abs(claimed.min() - level) > LUCK else None
    yield Claim(
        f"Above the {name} baseline{', unless ρ is 0.1' * but}",
        f"at all {len(claimed)} settings",
        "no score" if np.isnan(level) else f"lowest {claimed.min():z.3f}, against {level:z.3f}",
        is_above,
    )
    gains = scores[PAPER_SETTING] - baseline
    is_unclear = _is_positive(gains) is None
    claim = f"α 0.01, ρ 0.9 minus {name}, paired by subject"
    yield Claim(claim, "not significant", f"{t_mean(gains):+.3f}", is_unclear)


def _prediction_claims(replication: Replication) -> Iterator[Claim]:
    distances = replication.distances
    if distances.empty:
        yield Claim("The model fits predictions", "r = 0.31", "no predictions", None)
        return
    for column, whose in (("person", "People's"), ("model", "The model's")):
        means = distances.groupby("horizon")[column].mean()
        by_subject = distances.pivot_table(column, "subject", "horizon")
        growth = by_subject.iloc[:, -1] - by_subject.iloc[:, 0]
        grows = _is_positive(growth)
        yield Claim(
            f"{whose} predictions spread with the horizon",
            "+1 < +5 < +10",
            f"{', '.join(f'{mean:.2f}' for mean in means.iloc[:5])}; rise {t_mean(growth):.2f}",
            None if grows and not means.is_monotonic_increasing else grows,
        )

    centred = centred_within_horizon(distances)
    each = [
        correlation(rows["model"].to_numpy(), rows["person"].to_numpy())
        for _, rows in centred.groupby("subject")
        if len(rows) > 3
    ]
    fisher = np.arctanh(np.clip(each, -0.999999, 0.999999))
    r = bootstrap_correlation(centred["model"].to_numpy(), centred["person"].to_numpy())
    agrees = _matches(r, (0.31, 0.25, 0.38), 2 * TOLERANCE)
    claim = "Their distances correlate within a horizon"
    yield Claim(claim, "0.31 (0.25 to 0.38)", f"{r:.2f}", agrees)

    p = t_test(fisher)
    typical = Estimate(*np.tanh(t_mean(fisher)))
    ours = "too few subjects" if np.isnan(p) else f"r {typical:.2f}, p = {p:.1g} (t-test)"
    yield Claim("That holds across subjects", "p = 0.014 (mixed model)", ours, _is_positive(fisher))
