"""How well the fit recovers simulated people. Run it with `python -m benchmarks.recovery`."""

import sys

import numpy as np

import contextmem as cm
from contextmem.spatial.data.design import full_session, short_session
from contextmem.spatial.simulation.samples import Mind, simulate_subject


def recovery(design, count, seed):
    """People with any stickiness, a steady bias and no pull."""
    rng = np.random.default_rng(seed)
    minds = [
        Mind(
            alpha=10 ** rng.uniform(-2, 1.5),
            rho=rng.uniform(0, 0.99),
            pull=0,
            bias=rng.uniform(0.02, 0.06),
            guess_share=rng.uniform(0, 0.3),
            click_sd=rng.uniform(0.04, 0.1),
        )
        for _ in range(count)
    ]
    people = [
        simulate_subject(number, mind, int(rng.integers(2**32)), design)
        for number, mind in enumerate(minds)
    ]
    fits = cm.fit(people)
    truth = np.array([mind.rho for mind in minds])
    return {
        "questions": fits["predictions"].max(),
        "r": np.corrcoef(truth, fits["rho"])[0, 1],
        "coverage": ((fits["rho_low"] <= truth) & (truth <= fits["rho_high"])).mean(),
        "median width": (fits["rho_high"] - fits["rho_low"]).median(),
        "false pulls": ((fits["pull_low"] > 0) | (fits["pull_high"] < 0)).mean(),
    }


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 500
    for design in (full_session, short_session):
        found = recovery(design, count, seed=2027)
        print(design.__name__, *(f"{name} {value:.3g};" for name, value in found.items()))
