"""How well COIN's fit recovers simulated people: `python -m benchmarks.coin_recovery`."""

import sys
import time
from collections import Counter

import numpy as np
import pandas as pd

from contextmem import coin
from contextmem.coin.analysis.fitting_people import on_everyone
from contextmem.coin.model.two_rate import Rates, two_rate

SCHEDULE = np.repeat([0, 1, -1, np.nan], [50, 125, 15, 150])


def simulated_person(seed):
    """Parameters like those of the authors' participants, their curve, and noisy reaches."""
    rng = np.random.default_rng(seed)
    parameters = coin.Parameters(
        sigma_q=10 ** rng.uniform(-2, -0.8),
        mu_a=rng.uniform(0.7, 0.97),
        sigma_d=10 ** rng.uniform(-4, -2.7),
        alpha=10 ** rng.uniform(0, 5),
        rho=rng.uniform(0.01, 0.95),
        sigma_m=10 ** rng.uniform(-1.7, -0.8),
    )
    curve = coin.simulate(SCHEDULE, None, parameters, 40, seed=seed).motor_output.mean(axis=0)
    return parameters, curve, rng.normal(curve, 0.08)


def recovery(seed):
    truth, curve, reaches = simulated_person(seed)
    started = time.perf_counter()
    fit = coin.fit(SCHEDULE, reaches)
    row = {
        "seconds": time.perf_counter() - started,
        "RMS from the true curve": np.sqrt(np.mean((fit.motor_output - curve) ** 2)),
        "COIN wins": fit.winner == "COIN",
        "two-rate wins": fit.winner == "two-rate",
    }
    for name, (low, high, is_pinned_down) in fit.ranges.items():
        row[f"{name} covered"] = low <= getattr(truth, name) <= high
        row[f"{name} pinned down"] = is_pinned_down
    return row


def noisy_people(model, count, seed):
    """The reaches of people made by this model, at real people's noise."""
    rng = np.random.default_rng(seed)
    people = []
    for number in range(count):
        rates = Rates(*rng.uniform((0.4, 0.1, 0.98, 0.01), (0.85, 0.4, 0.999, 0.08)))
        curve = simulated_person(seed + number)[1] if model == "COIN" else two_rate(SCHEDULE, rates)
        people.append(rng.normal(curve, rng.uniform(0.17, 0.27)))
    return people


def verdicts(model, count, seed):
    fits = dict(enumerate(coin.fit(SCHEDULE, each) for each in noisy_people(model, count, seed)))
    groups = [dict(list(fits.items())[start : start + 10]) for start in range(0, count, 10)]
    return (
        Counter(each.winner for each in fits.values()),
        Counter(on_everyone(group).split("**")[1] for group in groups),
    )


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 40
    rows = pd.DataFrame([recovery(seed) for seed in range(2027, 2027 + count)]).astype(float)
    print(rows.describe().T[["mean", "50%", "max"]].round(3))
    for model in ("COIN", "two-rate"):
        print(f"People made by {model}, and groups of ten:", *verdicts(model, count, 3027))
