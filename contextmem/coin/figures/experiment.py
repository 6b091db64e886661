"""Which experiment is on screen, as text that the browser hands back with each live request."""

import json
from dataclasses import asdict
from typing import Any, NamedTuple

from contextmem.coin.data.paradigms import PARADIGMS
from contextmem.coin.data.schedules import (
    MAX_PHASE_TRIALS,
    Schedule,
    in_unit_sizes,
    phases_from_text,
)
from contextmem.coin.model.parameters import Parameters
from contextmem.coin.model.two_rate import CLASSIC, Rates
from contextmem.core import checks
from contextmem.core.errors import InputError

MEASURED = "measured"
MOST_RUNS = 50
MOST_CONTEXTS = 20


class Experiment(NamedTuple):
    phenomenon: str
    shown: int = 0  # Which of its conditions the player looks inside.
    edits: tuple[str, ...] = ()  # Each condition's phases as text, or "" for the original.
    # Only for MEASURED:
    perturbations: tuple[float, ...] = ()
    cues: tuple[str | None, ...] | None = None
    rates: Rates = CLASSIC

    def conditions(self) -> dict[str, Schedule]:
        if self.phenomenon == MEASURED:
            checks.whole("the number of trials", len(self.perturbations), 1, MAX_PHASE_TRIALS)
            sizes = checks.floats("perturbations", self.perturbations)
            return {"Measured": Schedule(sizes, self.cues)}
        conditions = {}
        for place, (name, original) in enumerate(PARADIGMS[self.phenomenon].conditions.items()):
            edit = "".join(self.edits[place : place + 1]) if original.phases else ""
            schedule = in_unit_sizes(phases_from_text(edit)) if edit else original
            conditions[f"{name} (edited)" if edit else name] = schedule
        return conditions

    @property
    def data(self) -> str:
        return json.dumps(self)


class Settings(NamedTuple):
    parameters: Parameters
    n_runs: int
    seed: int
    n_particles: int = 100

    def as_dict(self) -> dict[str, Any]:
        return asdict(self.parameters) | {"n_runs": self.n_runs, "seed": self.seed}


def read_question(question: dict[str, Any]) -> tuple[Experiment, Settings]:
    try:
        phenomenon, shown, edits, sizes, cues, rates = json.loads(question["data"])
        rates = Rates(*(checks.number("a rate", rate, 0, 1) for rate in rates))
        cues = cues and tuple(cues)
        experiment = Experiment(phenomenon, shown, tuple(edits), tuple(sizes), cues, rates)
        checks.whole("the condition", shown, 0, len(experiment.conditions()) - 1)
        values = dict(question["settings"])
        n_runs = checks.whole("n_runs", values.pop("n_runs"), 1, MOST_RUNS)
        seed = checks.whole("seed", values.pop("seed"), 0, 2**64 - 1)
        checks.whole("max_contexts", values["max_contexts"], 1, MOST_CONTEXTS)
        # JSON does not keep 1.0 apart from 1, but shared results go by the exact value.
        exact = ("infer_bias", "max_contexts")
        values = {name: each if name in exact else float(each) for name, each in values.items()}
        return experiment, Settings(Parameters(**values), n_runs, seed)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError):
        raise InputError("a question needs data and settings") from None
