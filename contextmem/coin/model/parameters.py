"""COIN's parameters. Its alpha and rho are not the spatial model's."""

import math
from dataclasses import dataclass, fields
from typing import NamedTuple

from contextmem.core import checks
from contextmem.core.errors import InputError

_RANGES = {
    **dict.fromkeys(("sigma_q", "sigma_a", "sigma_d", "sigma_b"), (1e-9, 1e3)),
    **dict.fromkeys(("sigma_s", "sigma_m"), (0, 1e3)),
    **dict.fromkeys(("gamma", "alpha", "gamma_e", "alpha_e"), (1e-6, 1e12)),
    "mu_a": (0, 1),
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Parameters:
    """The defaults are the authors' fit to the average recovery data. Every sigma is an SD."""

    sigma_q: float = 0.0089  # Process noise: how far a context's state wanders each trial.
    sigma_s: float = 0.03  # Sensory noise.
    sigma_m: float = 0.0182  # Motor noise.
    mu_a: float = 0.9425  # The prior on retention, truncated to [0, 1].
    sigma_a: float = 1 / 837.1
    sigma_d: float = 1 / 1222.7  # The prior on drift, whose mean is 0.
    gamma: float = 0.1  # How readily a new context appears.
    alpha: float = 8.955  # How closely every context's transitions follow the overall frequencies.
    rho: float = 0.2501  # The prior tendency of a context to repeat.
    gamma_e: float = 0.1  # The same two concentrations, for cues.
    alpha_e: float = 25.0
    infer_bias: bool = False  # Whether to infer a measurement bias, as in visuomotor rotations.
    sigma_b: float = 1 / 70  # The prior on that bias, whose mean is 0.
    max_contexts: int = 10

    def __repr__(self) -> str:
        """Only what differs from the defaults."""
        changed = [each.name for each in fields(self) if getattr(self, each.name) != each.default]
        return f"Parameters({', '.join(f'{name}={getattr(self, name)!r}' for name in changed)})"

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            checks.number(name, getattr(self, name), low, high)
        checks.number("rho", self.rho, 0, 1, below=True)
        checks.whole("max_contexts", self.max_contexts, 1, 50)
        if math.hypot(self.sigma_s, self.sigma_m) < 1e-9:
            raise InputError("sigma_s and sigma_m cannot both be 0")
        if self.infer_bias not in (True, False):
            raise InputError(f"infer_bias must be True or False, not {self.infer_bias!r}")


class Model(NamedTuple):
    """The parameters in the form that the equations use."""

    process_variance: float
    process_precision: float
    feedback_variance: float
    mu_a: float
    retention_precision: float
    drift_precision: float
    bias_precision: float
    gamma: float
    alpha: float
    kappa: float
    gamma_e: float
    alpha_e: float
    infer_bias: bool


def as_model(given: Parameters) -> Model:
    return Model(
        process_variance=float(given.sigma_q) ** 2,
        process_precision=float(given.sigma_q) ** -2,
        feedback_variance=math.hypot(given.sigma_s, given.sigma_m) ** 2,
        mu_a=float(given.mu_a),
        retention_precision=float(given.sigma_a) ** -2,
        drift_precision=float(given.sigma_d) ** -2,
        bias_precision=float(given.sigma_b) ** -2,
        gamma=float(given.gamma),
        alpha=float(given.alpha),
        kappa=float(given.alpha * given.rho / (1 - given.rho)),
        gamma_e=float(given.gamma_e),
        alpha_e=float(given.alpha_e),
        infer_bias=bool(given.infer_bias),
    )
