"""Each claim in the paper's Results, beside what the same analysis gives here."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from contextmem.core.estimate import Estimate
from contextmem.core.statistics import (
    bootstrap_correlation,
    bootstrap_mean,
    correlation,
    t_mean,
    t_test,
)
from contextmem.spatial.analysis.replication import Replication, centred_within_horizon
from contextmem.spatial.model.settings import PAPER

PAPER_SETTING = (PAPER.alpha, PAPER.rho)
TOLERANCE = 0.015  # Two published decimals, plus Monte Carlo error.
METHOD = (
    "Brackets are 95% intervals: bootstrapped for the fit and for r, as in the paper, and "
    "Student's "
    "t for the rest. The paper tested r with a mixed model; here it is a one-sample "
    "t-test of each subject's own Fisher-transformed r."
)
NO_REPLICATION = (
    "These are not the paper's eight subjects, so this is the same analysis but no replication."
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
    return pd.DataFrame(rows, columns=["Claim", "Published", "Ours", "Agrees"])


def _if_known(verdict: object, evidence: float) -> bool | None:
    return None if np.isnan(evidence) else bool(verdict)


def _matches(ours: Estimate, published: tuple[float, ...], within: float, same_data: bool) -> bool:
    """The same data must give the same interval. Other data need only cover the published value."""
    if same_data:
        return np.allclose(ours, published, atol=within)
    return ours.low <= published[0] <= ours.high


def _recall_claims(replication: Replication) -> Iterator[Claim]:
    fits = replication.fits.dropna(subset="cosine")
    if fits.empty:
        yield Claim("The model fits recall", "cosine 0.11", "no responses", None)
        return
    by_subject = fits.pivot_table("cosine", "subject", ["alpha", "rho"])
    by_run = fits.pivot_table("cosine", "repetition", ["alpha", "rho"])
    means = by_subject.mean()

    worst = t_mean(by_subject[means.idxmin()])
    lowest = f"lowest {worst} over subjects"
    yield Claim(
        "Every setting beats chance", "about 0.1", lowest, {1: True, -1: False}.get(worst.sign)
    )

    best = means.idxmax()
    lead = t_mean(by_run[best] - by_run[PAPER_SETTING])
    ours = f"α {best[0]:g}, ρ {best[1]:g}"
    if best != PAPER_SETTING:
        ours += f", ahead by {lead} over runs"
    yield Claim("The best setting, up to Monte Carlo error", "α 0.01, ρ 0.9", ours, lead.sign <= 0)

    fit = bootstrap_mean(by_subject[PAPER_SETTING])
    close = _matches(fit, (0.11, 0.05, 0.17), TOLERANCE, replication.is_real)
    yield Claim(
        "Its fit, over subjects", "0.11 (0.05 to 0.17)", f"{fit}", _if_known(close, fit.low)
    )

    for name, scores in replication.baselines.items():
        but = name == "known clusters"
        claimed = means[means.index.get_level_values("rho") > 0.1] if but else means
        level = scores.mean()
        above = int((claimed > level).sum())
        gain = t_mean(by_subject[PAPER_SETTING] - scores)
        # The paper ranks its own subjects' means. On other data a rank may be mere noise.
        telling = level if replication.is_real or gain.sign else np.nan
        yield Claim(
            f"Above the {name} baseline{', unless ρ is 0.1' * but}",
            f"{len(claimed)} of {len(claimed)} settings",
            "no score" if np.isnan(level) else f"{above} of {len(claimed)} above {level:z.3f}",
            _if_known(above == len(claimed), telling),
        )
        claim = f"α 0.01, ρ 0.9 minus {name}, paired by subject"
        yield Claim(claim, "not significant", f"{gain:+.3f}", _if_known(gain.sign == 0, gain.low))


def _prediction_claims(replication: Replication) -> Iterator[Claim]:
    distances = replication.distances
    if distances.empty:
        yield Claim("The model fits predictions", "r = 0.31", "no predictions", None)
        return
    for column, whose in (("person", "People's"), ("model", "The model's")):
        means = distances.groupby("horizon")[column].mean()
        by_subject = distances.pivot_table(column, "subject", "horizon")
        growth = t_mean(by_subject.iloc[:, -1] - by_subject.iloc[:, 0])
        steps = ", ".join(f"{mean:.2f}" for mean in means.iloc[:5])
        yield Claim(
            f"{whose} predictions spread with the horizon",
            "+1 < +5 < +10",
            f"{steps}; rise {growth:.2f}",
            _if_known(means.is_monotonic_increasing and growth.sign > 0, growth.low)
            if len(means) > 1
            else None,
        )

    centred = centred_within_horizon(distances)
    r = bootstrap_correlation(centred["model"].to_numpy(), centred["person"].to_numpy())
    close = _matches(r, (0.31, 0.25, 0.38), 2 * TOLERANCE, replication.is_real)
    claim = "Their distances correlate within a horizon"
    yield Claim(claim, "0.31 (0.25 to 0.38)", f"{r:.2f}", _if_known(close, r.value))

    each = [
        correlation(rows["model"].to_numpy(), rows["person"].to_numpy())
        for _, rows in centred.groupby("subject")
        if len(rows) > 3
    ]
    fisher = np.arctanh(np.clip(each, -0.999999, 0.999999))
    p = t_test(fisher)
    mean = t_mean(fisher)
    typical = Estimate(*np.tanh(mean))
    ours = "too few subjects" if np.isnan(p) else f"r {typical:.2f}, p = {p:.2g} (t-test)"
    agrees = _if_known(mean.sign > 0, p)
    yield Claim("That holds across subjects", "p = 0.014 (mixed model)", ours, agrees)
