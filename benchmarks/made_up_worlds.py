"""How well 60 made-up dots give alpha and rho: `python -m benchmarks.made_up_worlds`."""

import time

import numpy as np

import contextmem as cm
from contextmem.spatial.data.subject import dots_only


def made_up(alpha, rho, rng, has_even_visits, count=60):
    """Someone who is not the model: their patches have one size, and their visits may be even."""
    spread = rng.uniform(0.03, 0.07)
    centres, draws, dots = [], [], []
    while len(dots) < count:
        patch = rng.choice(len(draws) + 1, p=np.array([*draws, alpha]) / (sum(draws) + alpha))
        if patch == len(draws):
            centres.append(0.85 * np.sqrt(rng.random()) * np.exp(2j * np.pi * rng.random()))
            draws.append(0)
        draws[patch] += 1
        stay = int(1 / (1 - rho) + rng.random()) if has_even_visits else rng.geometric(1 - rho)
        dots += list(rng.normal((centres[patch].real, centres[patch].imag), spread, (stay, 2)))
    return np.array(dots[:count])


def recovery(count, seed, has_even_visits):
    rng = np.random.default_rng(seed)
    alphas = 10 ** rng.uniform(np.log10(0.3), np.log10(30), count)
    rhos = rng.uniform(0.1, 0.92, count)
    people = [
        dots_only(str(number), made_up(alpha, rho, rng, has_even_visits))
        for number, (alpha, rho) in enumerate(zip(alphas, rhos, strict=True))
    ]
    cm.implied_settings(people[0])
    started = time.perf_counter()
    found = cm.implied_settings(people)
    return {
        "ms a person": 1000 * (time.perf_counter() - started) / count,
        "r, log alpha": np.corrcoef(np.log(alphas), np.log(found["alpha"]))[0, 1],
        "r, rho": np.corrcoef(rhos, found["rho"])[0, 1],
        "alpha covered": ((found["alpha_low"] <= alphas) & (alphas <= found["alpha_high"])).mean(),
        "rho covered": ((found["rho_low"] <= rhos) & (rhos <= found["rho_high"])).mean(),
    }


if __name__ == "__main__":
    for has_even_visits in (False, True):
        found = recovery(1000, 2028, has_even_visits)
        print(f"Even visits: {has_even_visits};", *(f"{k} {v:.3g};" for k, v in found.items()))
