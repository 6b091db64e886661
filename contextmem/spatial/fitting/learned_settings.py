"""Learning alpha and rho from the dots alone, by Bayes' rule."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import scipy
from scipy import special

from contextmem.core.arrays import Floats
from contextmem.core.estimate import Estimate
from contextmem.core.parallel import run_all
from contextmem.core.seeds import Seed
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.model.filtering import Stimuli, filter_once
from contextmem.spatial.model.settings import Settings

MOST_DOTS = 400
# The filter runs at the anchors, and a spline gives the evidence between them.
LOG_ALPHA_ANCHORS = np.log(10) * np.arange(-3, 6)
LOGIT_RHO_ANCHORS = np.linspace(-4.5, 5.5, 7)
LOG_ALPHAS = np.linspace(LOG_ALPHA_ANCHORS[0], LOG_ALPHA_ANCHORS[-1], 161)
LOGIT_RHOS = np.linspace(LOGIT_RHO_ANCHORS[0], LOGIT_RHO_ANCHORS[-1], 161)
ALPHAS = np.exp(LOG_ALPHAS)
RHOS = special.expit(LOGIT_RHOS)
# The prior is flat in rho, and in alpha / (1 + alpha), the chance that the second draw is new.
# The evidence levels off as alpha grows, so a prior flat in log alpha would pile up at its end.
LOG_PRIOR = np.log(np.outer(ALPHAS / (1 + ALPHAS) ** 2, RHOS * (1 - RHOS)))


class Learned(NamedTuple):
    """Each subject learns from their own dots. These are their posteriors, on ALPHAS and RHOS."""

    alphas: Floats  # (subjects, ALPHAS)
    rhos: Floats

    @property
    def alpha(self) -> Estimate:
        return _middle(self.alphas.mean(axis=0), ALPHAS)

    @property
    def rho(self) -> Estimate:
        return _middle(self.rhos.mean(axis=0), RHOS)


def learn_settings(group: Sequence[Subject], seed: Seed) -> Learned:
    found = run_all([partial(_posteriors, subject.studied[:MOST_DOTS], seed) for subject in group])
    return Learned(*map(np.array, zip(*found, strict=True)))


def _posteriors(dots: Floats, seed: Seed) -> tuple[Floats, Floats]:
    filtering = Settings(n_particles=32, method="fearnhead")
    evidence = [
        [
            filter_once(
                Stimuli(dots), filtering._replace(alpha=alpha, rho=rho, seed=seed)
            ).log_evidence[-1]
            for rho in special.expit(LOGIT_RHO_ANCHORS)
        ]
        for alpha in np.exp(LOG_ALPHA_ANCHORS)
    ]
    between = scipy.interpolate.RectBivariateSpline(LOG_ALPHA_ANCHORS, LOGIT_RHO_ANCHORS, evidence)
    posterior = special.softmax(between(LOG_ALPHAS, LOGIT_RHOS) + LOG_PRIOR)
    return posterior.sum(axis=1), posterior.sum(axis=0)


def _middle(belief: Floats, values: Floats) -> Estimate:
    """The median, and the central 95%."""
    return Estimate(*np.interp([0.5, 0.025, 0.975], belief.cumsum() - belief / 2, values).tolist())
