"""Every number and verdict about people, on people of every kind.

`python -m benchmarks.decoys [people] [groups] [differences] [power] [DESIGN ...]`
The whole of it takes about an hour.
"""

import sys
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.designs import DESIGNS, any_mind, people
from contextmem.core.parallel import run_all
from contextmem.spatial.fitting import groups, sentences
from contextmem.spatial.fitting.fit import Fit, fit_group
from contextmem.spatial.fitting.pull import fit_lean
from contextmem.spatial.simulation.people import BELIEVERS, DECOYS

SEED = 2028  # The method was chosen on other seeds.
PREDICTING_DECOYS = [each for each in DECOYS if each != "quadrants"]
PEOPLE = {"game": 300, "full": 100, "line": 30, "ring": 100}


def rhos(design, strategy, count, rng):
    minds = [any_mind(rng, strategy) for _ in range(count)]
    found = [fit.stickiness for fit in fit_group(people(design, minds, rng), 0)]
    given = [
        (mind, each) for mind, each in zip(minds, found, strict=True) if each.belief is not None
    ]
    follows = strategy in ("running average", "last dot", "centre", "previous dot")
    names = "running average, last dot" if follows else strategy
    return {
        "given a rho": len(given) / count,
        "interval misses": sum(not f.rho.low <= m.rho <= f.rho.high for m, f in given) / count,
        "median width": np.median([f.rho.high - f.rho.low for _, f in given] or [np.nan]),
        "alpha bounded": sum(np.isfinite(f.alpha_range).any() for _, f in given) / count,
        "bound wrong": sum(
            m.alpha < f.alpha_range[0] or m.alpha > f.alpha_range[1] for m, f in given
        )
        / count,
        "named rightly": np.mean([each.strategy in names for each in found]),
        "named wrongly": np.mean([each.strategy not in f"{names} unclear" for each in found]),
    }


def leans(design, strategy, pull, count, rng, same_dots=False):
    minds = [any_mind(rng, strategy, pull=pull, bias=rng.uniform(0, 0.04)) for _ in range(count)]
    jobs = [partial(fit_lean, each, 0) for each in people(design, minds, rng, same_dots)]
    return [Fit(None, lean) for lean in run_all(jobs)]


def pulls(design, strategy, pull, n_groups, rng):
    """Each group of eight shares its dots, as a class does."""
    fitted = [leans(design, strategy, pull, 8, rng, same_dots=True) for _ in range(n_groups)]
    everyone = [fit for fits in fitted for fit in fits]
    winners = [sentences.on_accounts(sentences.accounts_scores(fits))[0] for fits in fitted]
    mean = groups.group_pull(everyone)
    return {
        "mean pull": mean.value,
        "give or take": mean.high - mean.value,
        "people told yes": np.mean([fit.pull.low > 0 for fit in everyone]),
        "groups told yes": np.mean(
            [
                sentences.on_everyones_pull(fits)[0].startswith("Yes")
                or "contexts" in winner.lower()
                for fits, winner in zip(fitted, winners, strict=True)
            ]
        ),
    }


def population(design, count, rng, rho, pull=0.2, **fixed):
    fixed = {"strategy": "draw", "click_sd": 0.05, "guess_share": 0.02} | fixed
    minds = [
        any_mind(rng, rho=np.clip(rng.normal(rho, 0.08), 0, 0.99), pull=pull, **fixed)
        for _ in range(count)
    ]
    return fit_group(people(design, minds, rng), 0)


def alarms(a, b, size, rng, paired=False, repeats=200):
    """How often groups drawn from these two pools of fits are said to differ."""
    found = [
        groups.compare_fits(
            *(
                {str(n): pool[at] for n, at in enumerate(rng.choice(len(pool), size))}
                for pool in (a, b)
            ),
            paired,
        )
        for _ in range(repeats)
    ]
    return {m: np.mean([each[m].difference.sign != 0 for each in found]) for m in groups.MEASURES}


def differences(design, rng):
    others = {
        "noise": {"click_sd": 0.12},
        "guessing": {"guess_share": 0.3},
        "best guess": {"strategy": "best guess"},
        "blurry best guess": {"strategy": "blurry best guess"},
        "mean": {"strategy": "mean"},
    }
    for rho in (0.3, 0.8):
        usual = population(design, PEOPLE[design], rng, rho)
        for name, change in others.items():
            other = population(design, PEOPLE[design], rng, rho, **change)
            row = {"their rho": f"{groups.group_rho(other):.2f}"} | alarms(usual, other, 16, rng)
            paired = alarms(usual, other, 16, rng, paired=True)
            yield (design, rho, name), row | {f"{m}, paired": share for m, share in paired.items()}


def power(design, rng):
    pools = [population(design, PEOPLE[design], rng, *each) for each in ((0.6, 0.2), (0.8, 0.4))]
    for size in (8, 16, 32):
        found = alarms(*pools, size, rng)
        said = {m: groups.power(pools[0], m, 0.2, np.array([size]))[0] for m in groups.MEASURES}
        yield (design, size), found | {f"{m}, predicted": share for m, share in said.items()}


def rows_of(part, design, rng):
    if part == "people":
        for strategy in (*BELIEVERS, "blurry best guess", *PREDICTING_DECOYS):
            yield (design, strategy), rhos(design, strategy, PEOPLE[design], rng)
    elif part == "groups":
        for strategy, pull in (
            *((each, 0) for each in DECOYS[1:] if each != "one spot"),
            ("previous dot", 0.25),
        ):
            n_groups = {"game": 300, "line": 20}.get(design, 60)
            yield (design, strategy, pull), pulls(design, strategy, pull, n_groups, rng)
    else:
        yield from {"differences": differences, "power": power}[part](design, rng)


if __name__ == "__main__":
    parts = [each for each in sys.argv[1:] if each not in DESIGNS]
    for part in parts or ("people", "groups", "differences", "power"):
        for design in [each for each in sys.argv[1:] if each in DESIGNS] or DESIGNS:
            rows = dict(rows_of(part, design, np.random.default_rng(SEED)))
            print(
                pd.DataFrame(rows.values(), list(map(str, rows))).round(3).to_string(), flush=True
            )
