"""The controls of COIN. Their names and link keys keep them apart from the dot model's."""

from dataclasses import dataclass, replace

import pandas as pd
import streamlit as st

from contextmem.coin.data.paradigms import CUED_PARAMETERS
from contextmem.coin.data.schedules import (
    CHANNEL,
    MAX_PHASE_TRIALS,
    Phase,
    Schedule,
    from_phases,
    phases_as_text,
    phases_from_text,
)
from contextmem.coin.model.parameters import Parameters
from contextmem.core.errors import InputError
from contextmem.ui import link
from contextmem.ui.controls import Control
from contextmem.ui.slider import Slider
from contextmem.ui.text import refuse

_NOISES = (0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2)
_CONCENTRATIONS = (0.001, 0.01, 0.1, 1.0, 3.0, 30.0, 100.0, 1e3, 1e4, 1e5, 1e7)
_PRIOR_SDS = (0.00001, 0.0001, 0.003, 0.01, 0.1)
_NOVELTY = (0.001, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0)
# Parameter -> label, help and steps.
_MAIN = {
    "rho": (
        "Stickiness (COIN's ρ)",
        "The prior tendency of a context to repeat. Unlike the dot model, "
        "COIN also learns this from experience.",
        (0.0, 0.1, 0.4, 0.5, 0.7, 0.9, 0.99),
    ),
    "gamma": (
        "New-context concentration γ",
        "How readily a new context appears: the job that α does in the dot model.",
        _NOVELTY,
    ),
    "alpha": (
        "Transition concentration (COIN's α)",
        "How slowly experience overrides the overall frequencies of contexts. "
        "It does not create contexts.",
        _CONCENTRATIONS,
    ),
    "mu_a": (
        "Retention",
        "The share of a memory that is expected to survive each trial.",
        (0.5, 0.6, 0.7, 0.8, 0.9, 0.97, 0.99),
    ),
    "sigma_q": (
        "Process noise",
        "How far a context's force is thought to wander each trial.",
        _NOISES,
    ),
    "sigma_s": ("Sensory noise", "Noise in sensing the error.", _NOISES),
    "sigma_m": ("Motor noise", "Noise in the movement.", _NOISES),
}
_FOLDED = {
    "sigma_a": ("Retention prior SD", None, _PRIOR_SDS),
    "sigma_d": ("Drift prior SD", None, _PRIOR_SDS),
    "sigma_b": ("Bias prior SD", "Used in explicit and implicit learning.", _PRIOR_SDS),
    "alpha_e": ("Cue concentration", None, _CONCENTRATIONS),
    "gamma_e": ("New-cue concentration", None, _NOVELTY),
    "max_contexts": ("Most contexts", None, (1, 2, 3, 5, 10, 20)),
}
RUNS = Slider("runs", "Runs", 20, "Simulated people to average.", (2, 5, 10, 20, 50))


def _with(steps: tuple[float, ...], start: float) -> tuple[float, ...]:
    return tuple(sorted({*steps, start}))


class ParameterControls:
    """Sliders that start from a paradigm's parameters."""

    def __init__(self, start: Parameters) -> None:
        # Memory updating starts far from the other paradigms, so it keeps settings of its own.
        prefix = "cued_" if start == CUED_PARAMETERS else "coin_"
        self.start = start
        self.sliders = {
            name: Slider(
                prefix + name,
                label,
                getattr(start, name),
                about,
                _with(steps, getattr(start, name)),
            )
            for name, (label, about, steps) in (_MAIN | _FOLDED).items()
        }

    def show_main(self) -> None:
        for name in _MAIN:
            self.sliders[name].show()

    def show_folded(self) -> None:
        for name in _FOLDED:
            self.sliders[name].show()

    def reset(self) -> None:
        for slider in self.sliders.values():
            slider.set(slider.default)

    @property
    def value(self) -> Parameters:
        return replace(self.start, **{name: s.value for name, s in self.sliders.items()})  # type: ignore[arg-type]


@dataclass(frozen=True)
class PhaseTable(Control[str]):
    """A schedule that the visitor may edit. Its value is empty while it is the `original`."""

    original: Schedule

    def parse(self, text: str) -> str:
        return phases_as_text(phases_from_text(text).phases)

    @property
    def edited(self) -> Schedule | None:
        return phases_from_text(self.value) if self.value else None

    def reset(self) -> None:
        self.set("")
        link.settings()["phase_edits"] = link.settings().get("phase_edits", 0) + 1

    def show(self) -> None:
        # The editor reports changes against the table it started with, so that table must not move.
        key = f"editor_{self.key}_{link.settings().get('phase_edits', 0)}"
        if key not in st.session_state:
            phases = (self.edited or self.original).phases
            st.session_state["editor_start"] = pd.DataFrame(phases).astype(
                {"perturbation": float, "cue": "str"}
            )
        column = st.column_config
        table = st.data_editor(
            st.session_state["editor_start"],
            column_config={
                "length": column.NumberColumn(
                    "Trials",
                    min_value=1,
                    max_value=MAX_PHASE_TRIALS,
                    step=1,
                    default=20,
                    required=True,
                ),
                "perturbation": column.NumberColumn(
                    "Perturbation (empty: channel)", min_value=-100, max_value=100
                ),
                "cue": column.TextColumn("Cue", max_chars=20),
                "after_memory_task": column.CheckboxColumn("After a memory task", default=False),
            },
            num_rows="dynamic",
            hide_index=True,
            placeholder="–",
            key=key,
        )
        try:
            text = phases_as_text(_schedule(table).phases)
        except InputError as error:
            refuse(error)
        else:
            self.set("" if text == phases_as_text(self.original.phases) else text)


def _schedule(table: pd.DataFrame) -> Schedule:
    rows = table.fillna({"length": 0, "cue": "", "after_memory_task": False}).itertuples(
        index=False
    )
    return from_phases(
        *(
            Phase(
                int(length),
                CHANNEL if pd.isna(size) else float(size),
                cue.strip() or None,
                bool(task),
            )
            for length, size, cue, task in rows
        )
    )
