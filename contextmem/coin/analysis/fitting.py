"""Fitting COIN and the two-rate model to the same reaches, and comparing them."""

import warnings
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from contextmem.coin.analysis.search import AXES, Search
from contextmem.coin.data.person import Person
from contextmem.coin.data.reach_units import PLAIN_FOR_A_PERSON, are_wild, following, on_wild
from contextmem.coin.model.parameters import Parameters
from contextmem.coin.model.simulation import check_units, checked_trials
from contextmem.coin.model.two_rate import CLASSIC, Rates, two_rate
from contextmem.core import checks
from contextmem.core.arrays import Floats
from contextmem.core.errors import InputError
from contextmem.core.seeds import Seed, generator
from contextmem.core.turns import Task, checkpoint, current_task, working_on
from contextmem.tables.limits import MAX_TRIALS

FEWEST_REACHES = 20
HELD_OUT = 4  # One reach in this many.
N_RUNS = 20  # Behind the fitted curve.
CLEAR_BIC = 10
# A verdict must outlast more searches, on other seeds. A narrow one must outlast more of them.
SEARCHES_FOR_A_VERDICT = 3
MOST_SEARCHES = 7
POOR_RMS = 0.5  # Half the perturbation.
FAIR_RMS = 0.25
REACH = 3.5  # SDs either side. The slopes are local, so 2 would cover too seldom.
FINEST = 0.005  # A smaller RMS error is below what the mean of COIN's runs can resolve.
PINNED = 1 / 3  # Of the range searched.


class Score(NamedTuple):
    rms: float
    held_out_rms: float
    bic: float


class Range(NamedTuple):
    low: float
    high: float
    is_pinned_down: bool


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    parameters: Parameters
    motor_output: Floats  # (trials,): COIN's mean curve, from runs that the search never saw
    two_rate: Floats  # (trials,): the fitted two-rate model's curve
    two_rate_parameters: Rates
    ranges: dict[str, Range]  # Roughly what else each fitted parameter could be.
    coin_score: Score
    two_rate_score: Score
    clear_bic: float  # The smallest difference in BIC that counts.
    perturbations: Floats
    adaptation: Floats
    left_out: list[int]  # The trials, from 1, whose reach was wild.

    @property
    def flat_rms(self) -> float:
        """The error of a flat line through the reaches."""
        return float(np.nanstd(self.adaptation))

    @property
    def winner(self) -> str:
        """ "COIN", "two-rate", "cannot tell", or "neither" if both fit poorly."""
        error = min(self.coin_score.rms, self.two_rate_score.rms)
        if error > POOR_RMS or error > max(FAIR_RMS, 0.97 * self.flat_rms):
            return "neither"
        return _favoured(self.coin_score, self.two_rate_score, self.clear_bic)

    def to_frame(self) -> pd.DataFrame:
        """One row a trial."""
        curves = {"motor_output": self.motor_output, "two_rate": self.two_rate}
        data = {"perturbation": self.perturbations, "adaptation": self.adaptation}
        return pd.DataFrame({"trial": np.arange(len(self.two_rate)) + 1, **data, **curves})

    def __repr__(self) -> str:
        errors = f"COIN {self.coin_score.rms:.3f}, two-rate {self.two_rate_score.rms:.3f}"
        return f"Fit({len(self.two_rate)} trials; RMS error: {errors}; winner: {self.winner})"


def _favoured(coin: Score, classic: Score, clear_bic: float) -> str:
    """The model that BIC clearly favours, if held-out error agrees."""
    by_bic = classic.bic - coin.bic
    if abs(by_bic) < clear_bic or not held_out_agrees(coin, classic):
        return "cannot tell"
    return "COIN" if by_bic > 0 else "two-rate"


def held_out_agrees(coin: Score, classic: Score) -> bool:
    """With BIC. Errors that are equal as they are shown favour neither model."""
    by_error = round(classic.held_out_rms, 3) - round(coin.held_out_rms, 3)
    return (classic.bic - coin.bic) * by_error > 0


def _is_unproven(coin: Score, classic: Score, clear_bic: float, n_searches: int) -> bool:
    """Whether there is a verdict that the search's luck might have made."""
    if _favoured(coin, classic, clear_bic) == "cannot tell":
        return False
    is_narrow = abs(classic.bic - coin.bic) < clear_bic + CLEAR_BIC
    return n_searches < (MOST_SEARCHES if is_narrow else SEARCHES_FOR_A_VERDICT)


def fit(
    perturbations: ArrayLike,
    adaptation: ArrayLike,
    cues: Iterable[Hashable] | None = None,
    seed: Seed = 0,
    infer_bias: bool = False,
) -> Fit:
    """Fit both models to `adaptation`, one value a trial, where NaN is a missing reach.

    Both arrays are in units where the largest perturbation is 1, as `coin.load` gives them.
    """
    found = fit_quietly(perturbations, adaptation, cues, seed, infer_bias)
    if found.left_out:
        warnings.warn(on_wild(found.left_out), stacklevel=2)
    return found


def fit_quietly(
    perturbations: ArrayLike,
    adaptation: ArrayLike,
    cues: Iterable[Hashable] | None,
    seed: Seed,
    infer_bias: bool,
) -> Fit:
    cues = list(cues) if isinstance(cues, Iterable) else cues
    trials = checked_trials(perturbations, cues, ())
    sizes = trials["feedback"].copy()
    start = Parameters(infer_bias=infer_bias)
    measured, left_out = _checked_reaches(adaptation, sizes, start)
    counted = np.isfinite(measured)
    is_held_out = _held_out(counted)
    training = np.where(is_held_out, np.nan, measured)

    task = current_task.get() or Task()

    def report(searches: float) -> None:
        """Most fits need no repeats, so the first search fills most of the bar."""
        task.report(float(np.interp(searches, (0, 1, MOST_SEARCHES), (0, 0.7, 1))))

    searching = Search(trials, start, generator(seed), report)
    with working_on(replace(task, report=lambda share: None)):
        trained = searching.explore(training)
        best = searching.finish(trained, measured)
        coin = searching.mean_curve(best, N_RUNS), searching.mean_curve(trained, N_RUNS // 2)
        residuals = (measured - coin[0])[counted]
        variance = max(float(np.mean(residuals**2)), 1e-6) * _redundancy(residuals)
        leeway = searching.leeway(counted, variance)

        rates = fit_two_rate(sizes, measured)
        classic = two_rate(sizes, rates), two_rate(sizes, fit_two_rate(sizes, training))
        scores = (
            _score(measured, *coin, is_held_out, len(best)),
            _score(measured, *classic, is_held_out, len(rates)),
        )
        # Without this, the two-rate model would win an equal fit by having fewer parameters.
        head_start = (len(best) - len(rates)) * float(np.log(len(residuals)))
        clear_bic = CLEAR_BIC * _redundancy(residuals) + head_start
        points, bics = [best], [scores[0].bic]
        while _is_unproven(*scores, clear_bic + float(np.ptp(bics)), len(points)):
            points.append(searching.finish(searching.explore(measured), measured))
            curve = searching.mean_curve(points[-1], N_RUNS)
            bics.append(_score(measured, curve, curve, is_held_out, len(best)).bic)
    # Another search that fitted about as well shows what else each parameter could be.
    rivals = np.array(points)[np.less(bics, bics[0] + clear_bic)].T
    return Fit(
        searching.parameters(best),
        coin[0],
        classic[0],
        rates,
        dict(zip(searching.free, map(_range, searching.free, rivals, leeway), strict=True)),
        *scores,
        clear_bic + float(np.ptp(bics)),
        sizes,
        measured,
        left_out,
    )


def fit_two_rate(perturbations: Floats, target: Floats) -> Rates:
    from scipy.optimize import least_squares

    counted = np.isfinite(target)

    def misses(rates: Floats) -> Floats:
        checkpoint()
        return (two_rate(perturbations, Rates(*rates)) - target)[counted].clip(-1e3, 1e3)

    starts = CLASSIC, (0.9, 0.3, 0.999, 0.05), (0.2, 0.6, 0.95, 0.2), (0.9, 0.03, 0.999, 0.003)
    found = min(
        (least_squares(misses, each, bounds=(0, 1)) for each in starts), key=lambda r: r.cost
    )
    fast, slow = sorted(found.x.reshape(2, 2).tolist())
    return Rates(*fast, *slow)


def _held_out(counted: np.ndarray) -> np.ndarray:
    """One of every few reaches, at no fixed place among them, which could dodge every switch."""
    reaches = np.flatnonzero(counted)
    groups = np.arange(len(reaches) // HELD_OUT)
    chosen = reaches[HELD_OUT * groups + generator(0).integers(HELD_OUT, size=len(groups))]
    return np.isin(np.arange(len(counted)), chosen)


def _checked_reaches(
    adaptation: ArrayLike, perturbations: Floats, start: Parameters
) -> tuple[Floats, list[int]]:
    """Without the wild ones, and which trials those were."""
    measured = checks.floats("adaptation", adaptation)
    if measured.shape != perturbations.shape:
        raise InputError(
            f"adaptation must have one value for each of the {len(perturbations):,} trials, not "
            f"shape {measured.shape}"
        )
    if len(measured) > MAX_TRIALS:
        raise InputError(f"a fit takes at most {MAX_TRIALS:,} trials, not {len(measured):,}")
    if np.isinf(measured).any() or np.isfinite(measured).sum() < FEWEST_REACHES:
        raise InputError(
            f"adaptation needs at least {FEWEST_REACHES} measured reaches, and no infinite ones"
        )
    size = np.nan_to_num(np.abs(perturbations)).max()
    if size == 0:
        raise InputError("perturbations are all 0 or NaN, so there is no learning to fit")
    if size > 5 or np.nanquantile(np.abs(measured), 0.9) > 5:
        raise InputError(
            "perturbations and adaptation must be in units where the largest perturbation is 1: "
            "divide both by its size, or read them with coin.load"
        )
    is_wild = are_wild(measured)
    measured[is_wild] = np.nan
    if following([Person("", perturbations, measured)]) < -PLAIN_FOR_A_PERSON:
        raise InputError(
            "adaptation must be positive when it counters a positive perturbation, but it seems "
            "to have the opposite sign: negate it, or read it with coin.load"
        )
    check_units(perturbations, start)
    return measured, (np.flatnonzero(is_wild) + 1).tolist()


def _redundancy(residuals: Floats) -> float:
    """Errors that persist from trial to trial hold this many times less information."""
    squares = max(float(residuals @ residuals), 1e-12)
    persistence = np.clip(residuals[1:] @ residuals[:-1] / squares, 0, 0.9)
    return float((1 + persistence) / (1 - persistence))


def _range(name: str, places: Floats, sd: float) -> Range:
    low = min(places[0] - REACH * sd, places.min())
    high = max(places[0] + REACH * sd, places.max())
    return Range(AXES[name].value(low), AXES[name].value(high), bool(high - low < PINNED))


def _score(
    measured: Floats, fitted: Floats, trained: Floats, is_held_out: np.ndarray, n_free: int
) -> Score:
    count = np.isfinite(measured).sum()
    variance = max(float(np.nanmean((measured - fitted) ** 2)), FINEST**2)
    bic = count * (np.log(2 * np.pi * variance) + 1) + (n_free + 1) * np.log(count)
    held_out = np.sqrt(np.mean((measured - trained)[is_held_out] ** 2))
    return Score(float(np.sqrt(variance)), float(held_out), float(bic))
