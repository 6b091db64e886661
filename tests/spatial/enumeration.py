"""The spatial model by brute force, sharing no code with the filter: every path, by SciPy."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import stats

MU = np.array([0.04334575, 0.02048786])
KAPPA = 0.0255663956
NU = 2.7844579
LAMBDA = 0.00523967
PAPERS_SIZE = 0.04338


def posterior(points, size=PAPERS_SIZE):
    """The Normal-inverse-Wishart update in its batch form."""
    growth = (size / PAPERS_SIZE) ** 2
    kappa = KAPPA * growth
    n = len(points)
    mean = points.mean(axis=0) if len(points) else MU
    centred = points - mean
    scatter = LAMBDA * growth * np.eye(2) + centred.T @ centred
    scatter += kappa * n / (kappa + n) * np.outer(mean - MU, mean - MU)
    return (kappa * MU + n * mean) / (kappa + n), kappa + n, NU + n, scatter


class InTheDisc(NamedTuple):
    size: float = PAPERS_SIZE

    def predictive(self, points):
        mu, kappa, nu, scatter = posterior(points, self.size)
        return stats.multivariate_t(mu, scatter * (kappa + 1) / (kappa * (nu - 1)), df=nu - 1)

    def density(self, points, dot):
        return self.predictive(points).pdf(dot)

    def shift(self, points, sigma_x):
        mu, _, nu, scatter = posterior(points, self.size)
        context = np.linalg.inv(scatter / (nu - 3))
        trace = np.eye(2) / sigma_x**2
        return np.linalg.solve(context + trace, context @ mu + trace @ points[-1]) - points[-1]


class Along(NamedTuple):
    """A line or a ring. On a ring each value counts as its copy nearest the mean so far."""

    is_ring: bool
    size: float = 0.06

    def unrolled(self, points):
        values = []
        for (value,) in points:
            if self.is_ring and values:
                value = min(value + np.arange(-4, 5, 2), key=lambda x: abs(x - np.mean(values)))
            values.append(value)
        return np.array(values)

    def scatter(self, values):
        return 4 * self.size**2 + len(values) * values.var()

    def predictive(self, points):
        if not (n := len(points)):
            return stats.uniform(-1, 2)
        values = self.unrolled(points)
        return stats.t(n + 3, values.mean(), np.sqrt(self.scatter(values) * (1 + 1 / n) / (n + 3)))

    def density(self, points, dot):
        if not len(points):
            return 0.5
        nearest = self.unrolled([*points, dot])[-1]
        return (
            self.predictive(points)
            .pdf(nearest + np.array([-2, 0, 2] if self.is_ring else [0]))
            .sum()
        )

    def shift(self, points, sigma_x):
        values = self.unrolled(points)
        variance = self.scatter(values) / (len(values) + 1)
        return np.array([(values.mean() - values[-1]) * sigma_x**2 / (sigma_x**2 + variance)])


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
    def __init__(self, dots, alpha, rho, contexts=None):
        self.contexts = contexts = contexts or InTheDisc()
        self.dots = dots
        self.alpha = alpha
        self.rho = rho
        self.predictive = cache(lambda indices: contexts.predictive(dots[list(indices)]))
        density = cache(lambda indices, t: contexts.density(dots[list(indices)], dots[t]))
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
        rule = cache(lambda indices: self.contexts.shift(self.dots[list(indices)], sigma_x))
        return self.dots[trial - 1] + self.expect(
            trial, lambda labels: rule(members(labels, labels[-1]))
        )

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
