"""The Learn page's sandbox: the player, on dots that the visitor clicks in."""

import json
import secrets
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from contextmem.core import checks
from contextmem.core.arrays import Floats
from contextmem.core.seeds import generator
from contextmem.spatial.data.game import N_MADE_UP
from contextmem.spatial.data.subject import dots_only
from contextmem.spatial.player import plane
from contextmem.spatial.player.plane import CORNERS, MOST_DOTS
from contextmem.spatial.runs.implied import Implied, implied_by
from contextmem.spatial.simulation.worlds import world
from contextmem.spatial.ui import player
from contextmem.spatial.ui.dot_controls import LEARN
from contextmem.ui import link
from contextmem.ui.browser_store import store
from contextmem.ui.components import mount
from contextmem.ui.computing import compute
from contextmem.ui.controls import Choice
from contextmem.ui.viewport import controls_area

MAX_DRAWINGS = 20
KEPT = "sandbox-1"  # In the browser's store: a list of drawings, of which the last is showing.
CHALLENGE = Choice(
    "challenge",
    "Draw a world that lands in this corner",
    "haunts",
    None,
    {
        name: ("Sticky, " if each.is_sticky else "Restless, ")
        + ("new places" if each.is_new else "old haunts")
        for name, each in CORNERS.items()
    },
)


class Drawing(NamedTuple):
    dots: list[list[float]]
    n_given: int = 0  # How many of them the model drew.


def _drawings() -> list[Drawing]:
    return [Drawing(*each) for each in json.loads(store().get(KEPT) or "[[[]]]")]


def _keep(drawings: list[Drawing]) -> None:
    text = json.dumps(drawings[-MAX_DRAWINGS:] or [Drawing([])])
    link.or_notify(store().change, {KEPT: text})()


def _start(dots: Floats) -> None:
    _keep([*_drawings(), Drawing(dots.tolist(), len(dots))])


def _undo() -> None:
    """Take back the last click or, with none left, the world or the Clear before it."""
    *earlier, (dots, n_given) = _drawings()
    _keep([*earlier, Drawing(dots[:-1], n_given)] if len(dots) > n_given else earlier)


def _take_clicks(message: list[list[float]]) -> None:
    """Each is a time, x and y. A message repeats any that have no receipt yet."""
    clicks = checks.shaped("clicks", message, (None, 3))
    fresh = clicks[clicks[:, 0] > st.session_state.get("clicked_at", 0), 1:]
    st.session_state["clicked_at"] = clicks[:, 0].max(initial=0)
    if store().is_open:  # A new session hears the old one's last clicks, which are saved already.
        *earlier, (dots, n_given) = _drawings()
        _keep([*earlier, Drawing((dots + fresh.tolist())[:MOST_DOTS], n_given)])


def _let_the_model_draw() -> None:
    _start(world(LEARN.value.grill, N_MADE_UP, generator(secrets.randbits(32))))


def _on_the_challenge(found: Implied | None, is_own: bool) -> str:
    share = plane.share_in(CORNERS[CHALLENGE.value], found) if found else 0
    if not is_own:
        return (
            "The model drew these simulated dots at the sliders' α and ρ. Every draw differs, and "
            "some never leave one spot. Press Clear to take the challenge."
        )
    if share >= plane.CONVINCING:
        return f":green[**✓ Met.**] {int(100 * share)}% of the patch is in that corner."
    progress = f"{int(100 * share)}% so far. " * bool(found)
    return f"{progress}It is met once {plane.CONVINCING:.0%} of the orange patch lies there."


def sandbox() -> None:
    *earlier, (dots, n_given) = _drawings()
    subject = dots_only("Sandbox", np.reshape(dots, (-1, 2)))
    if n_given:
        subject = replace(subject, origin="simulated")
    found = None
    if len(dots) >= plane.FEWEST_DOTS:
        found = compute(partial(implied_by, subject.stimuli), cheap=True)
    with controls_area():
        challenge = CHALLENGE.show()
        st.caption(_on_the_challenge(found, not n_given))
        with st.container(horizontal=True, gap="xsmall"):
            st.button(
                "Undo", on_click=_undo, disabled=not (dots or earlier), icon=":material/undo:"
            )
            st.button("Clear", on_click=_start, args=(np.zeros((0, 2)),), disabled=not dots)
            st.button("Let the model draw", on_click=_let_the_model_draw)
        LEARN.show()
        if len(dots) == MOST_DOTS:
            st.caption(f"The sandbox is full, at {MOST_DOTS} dots.")
    extras = {
        "plane": plane.frame(),
        "patch": found and plane.patch_of(found),
        "challenge": challenge,
    }
    mount("dots/sandbox.js", "clicks_sandbox", {}, _take_clicks)
    player.play("sandbox", LEARN.scene(subject), **extras)
