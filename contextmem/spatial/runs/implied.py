"""The alpha and rho under which a sequence of dots is most probable, by Bayes' rule."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from contextmem.core.arrays import Floats
from contextmem.core.estimate import Estimate, estimate_on
from contextmem.core.parallel import run_all
from contextmem.core.seeds import Seed, checked_seed
from contextmem.spatial.data.subject import Subject, by_name
from contextmem.spatial.model.filtering import Stimuli, filter_once
from contextmem.spatial.model.settings import Settings

# Both priors are flat on these.
LOG_ALPHA_EDGES = np.linspace(-1, 2, 49)
RHO_EDGES = np.linspace(0, 1, 65)
N_ANCHORS = 7  # The filter runs at these many of each, and a spline gives the evidence between.
FILTER = Settings(n_particles=24, method="fearnhead")
# One context that covers the whole space would explain any scatter of dots, at any rho.
WIDEST_SD = 0.27


class Implied(NamedTuple):
    belief: Floats  # (rho's cells, alpha's cells)

    @property
    def alpha(self) -> Estimate:
        logs = estimate_on(self.belief.sum(axis=0), LOG_ALPHA_EDGES)
        return Estimate(*(10**each for each in logs))

    @property
    def rho(self) -> Estimate:
        return estimate_on(self.belief.sum(axis=1), RHO_EDGES)

    @property
    def is_vague(self) -> bool:
        return self.rho.high - self.rho.low > 0.6


def implied_settings(
    subjects: Mapping[str, Subject] | Iterable[Subject] | Subject, seed: int = 0
) -> pd.DataFrame:
    """One row a subject: the `alpha` and `rho` that their dots alone imply, with 95% intervals.

    Alpha is looked for from 0.1 to 100. Responses and predictions play no part.
    """
    named = by_name(subjects)
    found = implied_by_each(list(named.values()), seed)
    rows = [(name, *each.alpha, *each.rho) for name, each in zip(named, found, strict=True)]
    columns = "subject", "alpha", "alpha_low", "alpha_high", "rho", "rho_low", "rho_high"
    return pd.DataFrame(rows, columns=columns)


def implied_by_each(group: Sequence[Subject], seed: Seed) -> list[Implied]:
    return run_all([partial(implied_by, subject.stimuli, checked_seed(seed)) for subject in group])


def implied_by(stimuli: Stimuli, seed: Seed = 0) -> Implied:
    (rhos, to_rhos), (alphas, to_alphas) = _anchors()
    prior = stimuli.prior(FILTER)._replace(widest=stimuli.space.dims * WIDEST_SD**2)
    grid = [[FILTER._replace(alpha=a, rho=rho, seed=seed) for a in alphas] for rho in rhos]
    evidence = [
        [filter_once(stimuli, each, prior).log_evidence[-1] for each in row] for row in grid
    ]
    return Implied(special.softmax(to_rhos @ evidence @ to_alphas.T))


@cache
def _anchors() -> tuple[tuple[Floats, Floats], tuple[Floats, Floats]]:
    """For rho and for alpha: where the filter runs, and the spline from there to every cell."""
    from scipy.interpolate import CubicSpline  # Slow to import.

    def spread(cells: Floats) -> tuple[Floats, Floats]:
        anchors = np.linspace(cells[0], cells[-1], N_ANCHORS)
        return anchors, CubicSpline(anchors, np.eye(N_ANCHORS))(cells)

    logits, to_rhos = spread(special.logit((RHO_EDGES[1:] + RHO_EDGES[:-1]) / 2))
    logs, to_alphas = spread((LOG_ALPHA_EDGES[1:] + LOG_ALPHA_EDGES[:-1]) / 2)
    return (special.expit(logits), to_rhos), (10**logs, to_alphas)
