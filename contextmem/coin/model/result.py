"""What a simulation of COIN returns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from contextmem.coin.model.trial_table import Beliefs, trial_table
from contextmem.core.arrays import Floats


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Means over particles. Contexts are aligned across runs, in the order they appear."""

    perturbations: Floats  # (trials,), as given
    motor_output: Floats  # (runs, trials)
    explicit: Floats  # The state of the context most responsible on the trial before.
    implicit: Floats  # The expected bias: zero unless bias is inferred.
    proper: Floats  # The part of motor_output that came from states changing.
    # (runs, trials, contexts + 1), the last being a novel context:
    predicted_probabilities: Floats  # p(context | earlier trials, this cue)
    responsibilities: Floats  # p(context | earlier trials, this cue and feedback)
    states: Floats  # Predicted for this trial; NaN where no particle holds the context.
    state_sds: Floats  # How unsure those predictions are.
    held: Floats  # The share of particles that hold the context.
    runs_at_cap: int  # In how many runs a particle used up `max_contexts`.

    @property
    def apparent(self) -> Floats:
        """(runs, trials): the rest of motor_output, which came from re-weighting the states."""
        return self.motor_output - self.proper

    @property
    def decisive(self) -> Floats:
        """(runs, trials): the output of a learner who acts on the most probable context alone."""
        best = self.predicted_probabilities.argmax(axis=2)[:, :, None]
        return np.take_along_axis(self.states, best, axis=2)[:, :, 0] + self.implicit

    @property
    def warning(self) -> str:
        if not self.runs_at_cap:
            return ""
        return (
            f"{self.runs_at_cap} of {len(self.motor_output)} runs reached the cap on contexts "
            "(max_contexts), after which they could open no new one."
        )

    def beliefs(self) -> Beliefs:
        """Means over runs, where a run counts for a context's state as far as it holds it."""
        held = self.held.sum(axis=0)
        holders = np.where(held > 0, held, np.nan)
        return Beliefs(
            self.predicted_probabilities.mean(axis=0),
            self.responsibilities.mean(axis=0),
            np.nansum(self.states * self.held, axis=0) / holders,
            np.nansum(self.state_sds * self.held, axis=0) / holders,
            held / len(self.held),
        )

    def components(self) -> dict[str, Floats]:
        """Means over runs."""
        names = "explicit", "implicit", "proper", "apparent", "decisive"
        return {name: getattr(self, name).mean(axis=0) for name in names}

    def to_frame(self) -> pd.DataFrame:
        """One row a trial, of means over runs."""
        schedule = {"perturbation": self.perturbations}
        return trial_table(schedule, self.motor_output, self.components(), self.beliefs())

    def __repr__(self) -> str:
        return "Result({} runs, {} trials)".format(*self.motor_output.shape)
