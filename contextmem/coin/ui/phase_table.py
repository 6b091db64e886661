"""A schedule as a table of phases that the visitor may edit."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from contextmem.coin.data.schedules import (
    CHANNEL,
    MAX_PHASE_TRIALS,
    Phase,
    Schedule,
    from_phases,
    phases_as_text,
    phases_from_text,
)
from contextmem.core.errors import InputError
from contextmem.ui import link
from contextmem.ui.controls import Control
from contextmem.ui.text import refuse

REST_TRIALS = 60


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
        self._replace_with("")

    def add_rest(self) -> None:
        *earlier, last = (self.edited or self.original).phases
        rest = Phase(REST_TRIALS, CHANNEL, is_rest=True)
        self._replace_with(phases_as_text(from_phases(*earlier, rest, last).phases))

    def _replace_with(self, text: str) -> None:
        self.set(text)
        link.settings()[f"{self.key}_resets"] = link.settings().get(f"{self.key}_resets", 0) + 1

    def show(self) -> None:
        # The editor reports changes against the table it started with, so that table must not move.
        key = f"editor_{self.key}_{link.settings().get(f'{self.key}_resets', 0)}"
        start = f"start_{self.key}"
        if key not in st.session_state:
            phases = (self.edited or self.original).phases
            st.session_state[start] = pd.DataFrame(phases).astype(
                {"perturbation": float, "cue": "str"}
            )
        column = st.column_config
        table = st.data_editor(
            st.session_state[start],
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
                "is_rest": column.CheckboxColumn(
                    "Rest", default=False, help="Trials pass with no movement and no feedback."
                ),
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
    blanks = {"length": 0, "cue": "", "after_memory_task": False, "is_rest": False}
    rows = table.fillna(blanks).astype({"perturbation": float}).itertuples(index=False)
    phases = [
        Phase(int(length), size, cue.strip() or None, bool(task), bool(is_rest))
        for length, size, cue, task, is_rest in rows
    ]
    return from_phases(*phases)
