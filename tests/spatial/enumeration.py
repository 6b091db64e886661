"""The spatial model by brute force, sharing no code with the filter: every path, by SciPy."""

from collections import defaultdict
from functools import cache

import numpy as np
from scipy import stats

MU = np.array([0.04334575, 0.02048786])
KAPPA = 0.0255663956
NU = 2.7844579
LAMBDA = 0.00523967


def posterior(points):
    """The Normal-inverse-Wishart update in its batch form."""
    n = len(points)
    mean = points.mean(axis=0) if len(points) else MU
    centred = points - mean
    scatter = LAMBDA * np.eye(2) + centred.T @ centred
    scatter += KAPPA * n / (KAPPA + n) * np.outer(mean - MU, mean - MU)
    return (KAPPA * MU + n * mean) / (KAPPA + n), KAPPA + n, NU + n, scatter


def predictive(points):
    mu, kappa, nu, scatter = posterior(points)
    return stats.multivariate_t(mu, scatter * (kappa + 1) / (kappa * (nu - 1)), df=nu - 1)


def recall_rule(points, sigma_x):
    mu, _, nu, scatter = posterior(points)
    context = np.linalg.inv(scatter / (nu - 3))
    trace = np.eye(2) / sigma_x**2
    return np.linalg.solve(context + trace, context @ mu + trace @ points[-1])


def moves(last, draws, alpha, rho):
    """(probability, label, draws afterwards) of every move."""
    if not draws:
        return [(1.0, 0, (1,))]
    share = (1 - rho) / (sum(draws) + alpha)
    old = [(share * n, j, (*draws[:j], n + 1, *draws[j + 1 :])) for j, n in enumerate(draws)]
    return [(rho, last, draws), *old, (share * alpha, len(draws), (*draws, 1))]


def members(labels, label):
    return tuple(i for i, other in enumerate(labels) if other == label)


class Exact:
    def __init__(self, dots, alpha, rho):
        self.dots = dots
        self.alpha = alpha
        self.rho = rho
        self.predictive = cache(lambda indices: predictive(dots[list(indices)]))
        density = cache(lambda indices, t: self.predictive(indices).pdf(dots[t]))
        paths = {((), ()): 1.0}
        self.after = [None]
        for t in range(len(dots)):
            grown = defaultdict(float)
            for (labels, draws), weight in paths.items():
                for p, label, new_draws in moves(labels[-1] if t else None, draws, alpha, rho):
                    odds = p * density(members(labels, label), t)
                    grown[(*labels, label), new_draws] += weight * odds
            paths = grown
            total = sum(grown.values())
            self.after.append({path: weight / total for path, weight in paths.items()})
        self.log_evidence = np.log(total)

    def expect(self, trial, quantity):
        return sum(w * quantity(labels) for (labels, _), w in self.after[trial].items())

    def similarity(self, trial):
        return self.expect(trial, lambda labels: np.equal.outer(labels, labels))

    def recall(self, trial, sigma_x):
        rule = cache(lambda indices: recall_rule(self.dots[list(indices)], sigma_x))
        return self.expect(trial, lambda labels: rule(members(labels, labels[-1])))

    def forecast(self, trial, horizon):
        """Members -> P(that context holds the dot), by stepping the process forward."""
        mixture = defaultdict(float)
        for (labels, draws), weight in self.after[trial].items():
            states = {(labels[-1], draws): weight}
            for _ in range(horizon):
                stepped = defaultdict(float)
                for state, w in states.items():
                    for p, label, new_draws in moves(*state, self.alpha, self.rho):
                        stepped[label, new_draws] += w * p
                states = stepped
            for (label, _), w in states.items():
                mixture[members(labels, label)] += w
        return mixture
