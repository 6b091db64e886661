"""Fitting several people, and what their fits say in a table and in words."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from contextmem.coin.analysis.fitting import Fit, fit
from contextmem.coin.data.person import Person
from contextmem.core.errors import InputError
from contextmem.core.parallel import in_stages
from contextmem.core.seeds import generator
from contextmem.core.shared_results import shared_results
from contextmem.core.statistics import clear_sign, t_mean
from contextmem.core.wording import some_of

Fits = Mapping[str, Fit | str]  # By name. A text says why that person cannot be fitted.
WINNERS = {
    "COIN": "COIN fits better.",
    "two-rate": "The two-rate model fits better.",
    "cannot tell": "These data cannot tell the two models apart.",
}


def fit_people(people: Sequence[Person], seed: int, infer_bias: bool) -> Fits:
    """Each fit is shared by itself, so that one that is finished outlasts a cancelled group."""
    generator(seed)  # A bad seed is nobody's own problem.
    jobs = [partial(_fit_or_reason, person, seed, infer_bias) for person in people]
    fits = in_stages([partial(shared_results.get, job) for job in jobs])
    return dict(zip((person.name for person in people), fits, strict=True))


def _fit_or_reason(person: Person, seed: int, infer_bias: bool) -> Fit | str:
    try:
        return fit(person.perturbations, person.adaptation, person.cues, seed, infer_bias)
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
            for parameter, (low, high, _) in each.ranges.items():
                value = getattr(each.parameters, parameter)
                row |= {parameter: value, f"{parameter}_low": low, f"{parameter}_high": high}
            row |= each.two_rate_parameters._asdict()
        rows.append(row)
    return pd.DataFrame(rows)


def on_one(found: Fit) -> str:
    coin, classic = found.coin_score, found.two_rate_score
    ahead = "COIN" if coin.bic < classic.bic else "the two-rate model"
    return (
        f"**{WINNERS[found.winner]}** BIC favours {ahead} by {abs(coin.bic - classic.bic):.0f}, "
        f"where a verdict needs {found.clear_bic:.0f} and the held-out error to agree. On held-out "
        f"reaches, the RMS error is {coin.held_out_rms:.3f} for COIN and "
        f"{classic.held_out_rms:.3f} for the two-rate model."
    )


def on_everyone(fits: Fits) -> str:
    fitted = [each for each in fits.values() if isinstance(each, Fit)]
    left_out = some_of(each for each in fits.values() if isinstance(each, str))
    if len(fitted) < 2:
        return " ".join([*map(on_one, fitted), left_out]).strip()
    _, held_out, bic = np.array([np.subtract(f.two_rate_score, f.coin_score) for f in fitted]).T
    sign = clear_sign(bic) if bic.mean() * held_out.mean() > 0 else 0
    winner = {1: "COIN", -1: "two-rate", 0: "cannot tell"}[sign]
    return (
        f"**{WINNERS[winner]}** Over {len(fitted)} people, COIN's lead is {t_mean(bic):+.1f} in "
        f"BIC and {t_mean(held_out):+.3f} in held-out RMS error, with 95% intervals. {left_out}"
    ).strip()
