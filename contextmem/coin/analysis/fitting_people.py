"""Fitting several people, and what their fits say in a table and in words."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from contextmem.coin.analysis.fitting import Fit, fit_quietly, held_out_agrees
from contextmem.coin.data.person import Person
from contextmem.coin.data.reach_units import on_wild
from contextmem.core.errors import InputError
from contextmem.core.parallel import in_stages
from contextmem.core.seeds import generator
from contextmem.core.shared_results import shared_results
from contextmem.core.statistics import t_mean
from contextmem.core.wording import some_of

Fits = Mapping[str, Fit | str]  # By name. A text says why that person cannot be fitted.
WINNERS = {
    "COIN": "COIN fits better.",
    "two-rate": "The two-rate model fits better.",
    "cannot tell": "These data cannot tell the two models apart.",
    "neither": "Neither model fits.",
}


def fit_people(people: Sequence[Person], seed: int, infer_bias: bool) -> Fits:
    """Each fit is shared by itself, so that one that is finished outlasts a cancelled group."""
    generator(seed)  # Validate the seed first, or every person would be refused for it.
    jobs = [partial(_fit_or_reason, person, seed, infer_bias) for person in people]
    fits = in_stages([partial(shared_results.get, job) for job in jobs])
    return dict(zip((person.name for person in people), fits, strict=True))


def _fit_or_reason(person: Person, seed: int, infer_bias: bool) -> Fit | str:
    try:
        return fit_quietly(person.perturbations, person.adaptation, person.cues, seed, infer_bias)
    except InputError as error:
        return f"{person.name} cannot be fitted: {error}"


def fits_table(fits: Fits) -> pd.DataFrame:
    """One row a person."""
    rows = []
    for name, each in fits.items():
        row: dict[str, object] = {"subject": name}
        if isinstance(each, Fit):
            row["winner"] = each.winner
            for model, score in (("coin", each.coin_score), ("two_rate", each.two_rate_score)):
                row |= {f"{model}_{measure}": value for measure, value in score._asdict().items()}
            for parameter, (low, high, is_pinned_down) in each.ranges.items():
                value = getattr(each.parameters, parameter) if is_pinned_down else np.nan
                row |= {parameter: value, f"{parameter}_low": low, f"{parameter}_high": high}
            row |= each.two_rate_parameters._asdict()
        rows.append(row)
    return pd.DataFrame(rows)


def on_one(found: Fit) -> str:
    coin, classic = found.coin_score, found.two_rate_score
    ahead = "COIN" if coin.bic < classic.bic else "the two-rate model"
    agrees = held_out_agrees(coin, classic)
    grounds = (
        f"BIC favours {ahead} by {abs(coin.bic - classic.bic):.0f}, where a verdict needs "
        f"{found.clear_bic:.0f}. The held-out reaches must agree, and "
        f"{'do' if agrees else 'do not'}: their RMS error is {coin.held_out_rms:.3f} for COIN and "
        f"{classic.held_out_rms:.3f} for the two-rate model."
    )
    if found.winner == "neither":
        grounds = (
            f"The better one misses by {min(coin.rms, classic.rms):.2f} of the perturbation, and a "
            f"flat line by {found.flat_rms:.2f}."
        )
    return f"**{WINNERS[found.winner]}** {grounds} {on_wild(found.left_out)}".strip()


def on_everyone(fits: Fits) -> str:
    fitted = {name: each for name, each in fits.items() if isinstance(each, Fit)}
    refusals = some_of(each for each in fits.values() if isinstance(each, str))
    if len(fitted) < 2:
        return " ".join([*map(on_one, fitted.values()), refusals]).strip()
    fair = [each for each in fitted.values() if each.winner != "neither"]
    n_poor = len(fitted) - len(fair)
    poor = f"Neither model fits {n_poor} of the {len(fitted)} people."
    if n_poor >= len(fair):
        return f"**{poor}** {refusals}".strip()
    n_wild = sum(len(each.left_out) for each in fitted.values())
    wild = f"Wild reaches are left out, {n_wild} in all." * bool(n_wild)
    return " ".join(filter(None, [_on_leads(fair), poor * bool(n_poor), wild, refusals]))


def _on_leads(fits: Sequence[Fit]) -> str:
    _, *leads = np.array([np.subtract(f.two_rate_score, f.coin_score) for f in fits]).T
    held_out, bic = map(t_mean, leads)
    sign = bic.sign if bic.sign == held_out.sign else 0
    winner = {1: "COIN", -1: "two-rate", 0: "cannot tell"}[sign]
    by_bic, by_error = (
        f"COIN by {lead:{digits}}"
        if lead.value > 0
        else f"the two-rate model by {lead.times(-1):{digits}}"
        for lead, digits in ((bic, ".1f"), (held_out, ".3f"))
    )
    rule = " A verdict needs both 95% intervals to be above zero, for the same model."
    few = f" {len(fits)} people may be too few." * (not sign and len(fits) < 10)
    return (
        f"**{WINNERS[winner]}** Over {len(fits)} people, BIC favours {by_bic}, and held-out RMS "
        f"error favours {by_error}.{rule}{few}"
    )
