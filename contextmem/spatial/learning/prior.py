"""What the model expects before it has seen any dots."""

import numpy as np
from scipy import special

from contextmem.spatial.model.transitions import Grill


def expected_contexts(grill: Grill, n_trials: int) -> float:
    """The draw that follows d others, if there is one, is new with chance alpha / (alpha + d)."""
    others = np.arange(1, n_trials)
    happens = special.bdtrc(others - 1, n_trials - 1, 1 - grill.rho)
    return float(1 + (happens * grill.alpha / (grill.alpha + others)).sum())


def expected_runs(grill: Grill, n_trials: int) -> float:
    """Any two draws differ with chance alpha / (1 + alpha), because draws are exchangeable."""
    return 1 + (n_trials - 1) * (1 - grill.rho) * grill.alpha / (1 + grill.alpha)
