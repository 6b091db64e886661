"""Setting the stickiness slider to a person's own, and marking their interval on it."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from contextmem.core.estimate import Estimate
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.ui import subjects
from contextmem.spatial.ui.dot_controls import DOTS, RHO
from contextmem.ui import link
from contextmem.ui.computing import compute
from contextmem.ui.controls import SEED
from contextmem.ui.reruns import slow_button

if TYPE_CHECKING:
    from contextmem.spatial.fitting.stickiness import Stickiness

LABEL = "Use this person's ρ"
ABOUT = "Fitted to their predictions. The orange band on the slider is its 95% interval."
MARKED = "fitted"  # The link's key for the subject whose interval is on the slider.


def settings_for(subject: Subject, rho: Estimate) -> dict[str, object]:
    if np.isnan(rho.value):
        return {MARKED: subjects.key_of(subject)}
    return {MARKED: subjects.key_of(subject), RHO.key: min(round(rho.value, 2), RHO.positions[-1])}


def show_controls_for(subject: Subject) -> None:
    def use_their_rho() -> None:
        if fitted := _fitted(subject):
            link.settings().update(settings_for(subject, fitted.rho))

    def offer() -> None:
        if found and not rho:
            from contextmem.spatial.fitting.sentences import on_stickiness

            st.caption(on_stickiness(found))
        elif "predictions" not in subject.missing:
            label = f":primary[{LABEL}]" + (f": {rho:.2f}" if rho else "")
            key = f"use_rho_{subjects.key_of(subject)}"
            slow_button(label, key, use_their_rho, type="tertiary", help=ABOUT)

    found = _fitted(subject) if link.setting(MARKED, "", str) == subjects.key_of(subject) else None
    rho = found.rho if found and found.belief is not None else None
    band = (rho.low, rho.high) if rho else None
    DOTS._replace(rho=replace(RHO, band=band)).show(subject.space, under_rho=offer)


def _fitted(subject: Subject) -> "Stickiness | None":
    from contextmem.spatial.fitting.stickiness import fit_stickiness  # It would delay Explore.

    return compute(partial(fit_stickiness, subject, SEED.value), "Fitting")
