"""The controls of COIN. Their names and link keys keep them apart from the dot model's."""

from dataclasses import replace
from typing import Any, NamedTuple

from contextmem.coin.figures.tickets import MOST_CONTEXTS, MOST_RUNS
from contextmem.coin.model.parameters import Parameters
from contextmem.ui.controls import Count
from contextmem.ui.slider import Slider, log_stops, stops_toward_one


class _Dial(NamedTuple):
    label: str
    help: str
    stops: tuple[float, ...]
    limits: tuple[float, float] | None = None


_NOISES = log_stops(0.001, 0.5)
_CONCENTRATIONS = log_stops(0.001, 1e7)
_NOVELTY = log_stops(0.001, 10)
_ANY_SD = 1e-5, 0.1
_MAIN = {
    "rho": _Dial(
        "Stickiness (COIN's ρ)",
        "The prior tendency of a context to repeat. Unlike the dot model, COIN also learns this "
        "from experience.",
        stops_toward_one(0, 0.999),
    ),
    "gamma": _Dial(
        "New contexts γ",
        "How readily a new context appears: the job that α does in the dot model.",
        _NOVELTY,
    ),
    "alpha": _Dial(
        "Habit (COIN's α)",
        "The transition concentration: how slowly experience of what follows what overrides the "
        "overall frequencies of contexts. It does not create contexts.",
        _CONCENTRATIONS,
    ),
    "mu_a": _Dial(
        "Retention",
        "The share of a memory that is expected to survive each trial.",
        stops_toward_one(0.5, 0.99),
    ),
    "sigma_q": _Dial(
        "Process noise", "How far a context's force is thought to wander each trial.", _NOISES
    ),
}
# A new context's state is drift / (1 - retention), so wider priors on those two give wild outputs.
_FOLDED = {
    "sigma_s": _Dial("Sensory noise", "Noise in sensing the error.", _NOISES),
    "sigma_m": _Dial("Motor noise", "Noise in the movement.", _NOISES),
    "sigma_a": _Dial(
        "Retention prior SD",
        "How much memories differ in retention.",
        log_stops(1e-5, 0.003),
        _ANY_SD,
    ),
    "sigma_d": _Dial(
        "Drift prior SD", "How far from 0 a memory may settle.", log_stops(1e-5, 0.005), _ANY_SD
    ),
    "sigma_b": _Dial("Bias prior SD", "Used only when bias is inferred.", log_stops(*_ANY_SD)),
    "alpha_e": _Dial("Cue concentration", "How slowly a context learns its cue.", _CONCENTRATIONS),
    "gamma_e": _Dial("New cues", "How readily an unseen cue is expected.", _NOVELTY),
    "max_contexts": _Dial(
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
                dial.stops,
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
