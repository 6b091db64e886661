"""The controls of COIN. Their names and link keys keep them apart from the dot model's."""

from dataclasses import replace
from typing import Any

from contextmem.coin.figures.experiment import MOST_CONTEXTS, MOST_RUNS
from contextmem.coin.model.parameters import Parameters
from contextmem.plotting.dials import Dial, log_positions, positions_toward_one
from contextmem.ui.controls import Count
from contextmem.ui.slider import Slider

_NOISES = log_positions(0.001, 0.5)
_CONCENTRATIONS = log_positions(0.001, 1e7)
_NOVELTY = log_positions(0.001, 10)
_ANY_SD = 1e-5, 0.1
_MAIN = {
    "rho": Dial(
        "Stickiness (COIN's ρ)",
        "The prior tendency of a context to repeat. Unlike the dot model, COIN also learns this "
        "from experience.",
        positions_toward_one(0, 0.999),
    ),
    "gamma": Dial(
        "New contexts γ",
        "How readily a new context appears: the job that α does in the dot model.",
        _NOVELTY,
    ),
    "alpha": Dial(
        "Habit (COIN's α)",
        "The transition concentration: how slowly experience of what follows what overrides the "
        "overall frequencies of contexts. It does not create contexts.",
        _CONCENTRATIONS,
    ),
    "mu_a": Dial(
        "Retention",
        "The share of a memory that is expected to survive each trial.",
        positions_toward_one(0.5, 0.99),
    ),
    "sigma_q": Dial(
        "Process noise", "How far a context's force is thought to wander each trial.", _NOISES
    ),
}
# A new context's state is drift / (1 - retention), so wider priors on those two give wild outputs.
_FOLDED = {
    "sigma_s": Dial("Sensory noise", "Noise in sensing the error.", _NOISES),
    "sigma_m": Dial("Motor noise", "Noise in the movement.", _NOISES),
    "sigma_a": Dial(
        "Retention prior SD",
        "How much memories differ in retention.",
        log_positions(1e-5, 0.003),
        _ANY_SD,
    ),
    "sigma_d": Dial(
        "Drift prior SD", "How far from 0 a memory may settle.", log_positions(1e-5, 0.005), _ANY_SD
    ),
    "sigma_b": Dial("Bias prior SD", "Used only when bias is inferred.", log_positions(*_ANY_SD)),
    "alpha_e": Dial("Cue concentration", "How slowly a context learns its cue.", _CONCENTRATIONS),
    "gamma_e": Dial("New cues", "How readily an unseen cue is expected.", _NOVELTY),
    "max_contexts": Dial(
        "Most contexts", "The cap on one particle's contexts.", tuple(range(1, MOST_CONTEXTS + 1))
    ),
}
RUNS = Count("runs", "Runs", 20, "Independent runs of one learner, to average.", 1, MOST_RUNS)


class ParameterControls:
    """Sliders that start from some parameters. Those with the same `prefix` share their values."""

    def __init__(self, start: Parameters, prefix: str) -> None:
        self.start = start
        self.sliders = {
            name: Slider(
                prefix + name,
                dial.label,
                getattr(start, name),
                dial.help,
                dial.positions,
                mark=(getattr(start, name), "start"),
                limits=dial.limits,
            )
            for name, dial in (_MAIN | _FOLDED).items()
        }

    def show_main(self) -> None:
        for name in _MAIN:
            self.sliders[name].show()

    def show_folded(self) -> None:
        for name in _FOLDED:
            self.sliders[name].show()

    def set(self, parameters: Parameters) -> None:
        for name, slider in self.sliders.items():
            slider.set(getattr(parameters, name))

    @property
    def keys(self) -> tuple[tuple[str, str], ...]:
        return tuple((name, slider.key) for name, slider in self.sliders.items())

    @property
    def value(self) -> Parameters:
        values: dict[str, Any] = {name: slider.value for name, slider in self.sliders.items()}
        return replace(self.start, **values)


def label_of(parameter: str) -> str:
    return (_MAIN | _FOLDED)[parameter].label
