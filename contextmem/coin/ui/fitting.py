"""Fitting on the Motor learning page. The request is in the link, so a reload finds it again."""

import hashlib
from functools import partial

import pandas as pd
import streamlit as st

from contextmem.coin.analysis.fitting import Fit
from contextmem.coin.analysis.fitting_people import (
    WINNERS,
    Fits,
    fit_people,
    fits_table,
    on_everyone,
    on_one,
)
from contextmem.coin.data.person import Person
from contextmem.coin.model.parameters import Parameters
from contextmem.coin.ui.motor_controls import ParameterControls, label_of
from contextmem.coin.ui.people import Measured
from contextmem.coin.ui.player import OVERLAY
from contextmem.tables.writing import as_csv
from contextmem.ui import link
from contextmem.ui.computing import compute
from contextmem.ui.controls import Choice
from contextmem.ui.downloads import download
from contextmem.ui.text import literal, note

ASKED = Choice("fit", "Fit", "", None, dict.fromkeys(("", "one", "everyone"), ""))
BIAS = Choice(
    "own_bias",
    "Infer a bias",
    "off",
    "For visuomotor rotations, where the senses themselves may be miscalibrated.",
    {"off": "Off", "on": "On"},
)
TAKEN = "fitted_to"  # The link's key for the fit whose values the sliders were given.


class Fitting:
    def __init__(self, measured: Measured, seed: int) -> None:
        self.measured = measured
        self.options = seed, BIAS.value == "on"
        self.known: dict[str, Fit | str] = st.session_state.setdefault("coin_fits", {})
        whose = measured.group, measured.shown.name * (ASKED.value == "one")
        asked_for = st.session_state.get("fit_asked_for")
        if asked_for not in (None, whose) and self._waiting():
            ASKED.set("")  # Nobody has asked for these people's fits.
        st.session_state["fit_asked_for"] = whose if ASKED.value else None

    @property
    def wanted(self) -> list[Person]:
        shown = self.measured.shown
        return {"": [], "one": [shown]}.get(ASKED.value, [shown, *self.measured.people.values()])

    @property
    def fit(self) -> Fit | None:
        """That of whoever is on screen, if it has been asked for and is ready."""
        found = self.known.get(self._key(self.measured.shown)) if self.wanted else None
        return found if isinstance(found, Fit) else None

    def move_sliders(self, controls: ParameterControls) -> None:
        """Once for each fit, so that the visitor can go on from there."""
        key = self._key(self.measured.shown)
        if link.setting(TAKEN, "", str) != key and self.fit:
            controls.set(self.fit.parameters)
            link.settings()[TAKEN] = key
            OVERLAY.set("two-rate")

    def show_buttons(self) -> None:
        if self._waiting():
            finished = "one" if self._key(self.measured.shown) in self.known else ""
            st.button("Cancel the fit", on_click=_ask, args=(finished,))
            return
        label = "Back to the fit" if self.fit else "Fit both models"
        st.button(label, type="primary", on_click=_ask, args=(ASKED.value or "one",))
        if len(self.measured.people) > 1:
            st.button("Fit everyone", on_click=_ask, args=("everyone",))

    def summary(self, showing: Parameters) -> str:
        found = self.known.get(self._key(self.measured.shown)) if self.wanted else None
        if found is None:
            return "Neither model is fitted yet, so their distance from the data means little."
        if isinstance(found, str):
            return literal(f"{found}.")
        if showing != found.parameters:
            return "The sliders have moved, so COIN's curve is no longer the fitted one."
        return f"**{WINNERS[found.winner]}** Both curves are fitted; the grounds are below."

    def work(self) -> None:
        """Fit whoever is waiting. The one on screen comes first, and is shown at once."""
        if waiting := self._waiting():
            people = waiting[:1] if waiting[0] is self.measured.shown else waiting
            fits = compute(partial(fit_people, people, *self.options), "Fitting")
            self.known |= {self._key(person): fits[person.name] for person in people}
            st.rerun()

    def show_results(self) -> None:
        if self.fit:
            st.write(on_one(self.fit))
            st.subheader("What the data pin down", anchor=False)
            st.table(_parameters_table(self.fit), border="horizontal", hide_index=True)
            rates = self.fit.two_rate_parameters
            note(
                "The two-rate model's fast process keeps {:.3g} and learns {:.3g} on each trial, "
                "and its slow one keeps {:.3g} and learns {:.3g}.".format(*rates)
            )
            note("The curve is recovered far better than the parameters, and ranges are rough.")
            name = self.measured.shown.name
            self._offer_table({name: self.fit}, "Fit (CSV)", f"{name} fit")
        if ASKED.value == "everyone" and not self._waiting():
            fits = {name: self.known[self._key(p)] for name, p in self.measured.people.items()}
            st.subheader(literal(f"Everyone in {self.measured.group}"), anchor=False)
            st.write(on_everyone({name: f for name, f in fits.items() if isinstance(f, Fit)}))
            note(" ".join(f"{each}." for each in fits.values() if isinstance(each, str)))
            st.dataframe(fits_table(fits), hide_index=True)
            self._offer_table(fits, "Everyone's fits (CSV)", "fits")

    def _offer_table(self, fits: Fits, label: str, what: str) -> None:
        group = self.measured.group
        seed, infer_bias = self.options
        about = {"group": group, "seed": seed, "infer_bias": infer_bias}
        download(label, f"{group} {what}.csv", lambda: as_csv(fits_table(fits).assign(**about)))

    def _waiting(self) -> list[Person]:
        return [each for each in dict.fromkeys(self.wanted) if self._key(each) not in self.known]

    def _key(self, person: Person) -> str:
        about = person.fingerprint, person.perturbations.tobytes(), person.cues, self.options
        return hashlib.sha256(repr(about).encode()).hexdigest()[:10]


def _ask(who: str) -> None:
    link.settings().update({ASKED.key: who, TAKEN: ""})
    st.session_state["fit_asked_for"] = None


def _parameters_table(fit: Fit) -> pd.DataFrame:
    rows = [
        (
            label_of(name),
            f"**{getattr(fit.parameters, name):.3g}**" if is_pinned_down else "Not pinned down",
            f"{low:.3g} to {high:.3g}",
        )
        for name, (low, high, is_pinned_down) in fit.ranges.items()
    ]
    return pd.DataFrame(rows, columns=["Parameter", "Fitted value", "Could also be"])
