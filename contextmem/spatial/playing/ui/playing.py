"""The game and its reveal, alone or in a class."""

import json
import secrets
from contextlib import suppress
from functools import partial

import streamlit as st

from contextmem.spatial.data import game
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.fitting.fit import fit_person
from contextmem.spatial.playing import classes, reveal
from contextmem.spatial.playing.class_database import Unavailable
from contextmem.spatial.playing.ui.moles import show_plane
from contextmem.spatial.runs.implied import implied_by
from contextmem.spatial.ui.dot_controls import RHO
from contextmem.spatial.ui.subjects import GAME_KEY
from contextmem.tables.writing import as_csv
from contextmem.ui import link
from contextmem.ui.browser_store import store
from contextmem.ui.charts import chart
from contextmem.ui.components import mount
from contextmem.ui.computing import compute

CLASS = "class"  # The link's key for the code of the class that is joined.
WATCH_SECONDS = 4
Plans = dict[str, list[game.Step]]


def play(code: str) -> str:
    """Alone, if there is no `code`. Returns the state of the class."""

    def hear(message: str) -> None:
        if message == "left":
            link.forget(CLASS)
        else:
            st.session_state["game_seed"] = secrets.randbits(32)

    state, plans, is_revealed = _class_state(code) if code else ("alone", _own_plans(), True)
    setup = {"format": game.FORMAT, "board": game.BOARD, "state": state, "plans": plans}
    if code:
        setup |= {"code": code, "isRevealed": is_revealed}
    saved = store().get(f"{GAME_KEY}-{code}" if code else GAME_KEY)
    try:
        if saved:
            text = as_csv(game.saved_game(saved).table())
            setup["csv"] = {"id": json.loads(saved)["id"], "text": text}
    finally:  # A damaged game needs the buttons that erase it.
        mount("game/game.js", "game", setup, hear, ["game/game.css"])
    if saved:
        _show_reveal(saved, code)
    if code and (saved or state != "open"):
        _watch(code, state, is_revealed)
    return state


def classes_played() -> list[str]:
    """The codes of the classes whose finished game is in this browser."""
    return [key.removeprefix(f"{GAME_KEY}-") for key in store().items(f"{GAME_KEY}-")]


def _own_plans() -> Plans:
    return game.plans(st.session_state.setdefault("game_seed", secrets.randbits(32)))


def _class_state(code: str) -> tuple[str, Plans, bool]:
    """And whether its patches may be shown."""
    try:
        if not (found := classes.with_code(code)):
            return "gone", {}, True
        state = "open" if found.is_open else "closed"
        return state, {"class": classes.steps_of(found)}, bool(found.is_revealed)
    except Unavailable:
        return "unavailable", {}, False


@st.fragment(run_every=WATCH_SECONDS)
def _watch(code: str, *known: object) -> None:
    state, _, is_revealed = _class_state(code)
    if (state, is_revealed) != known:
        st.rerun()


def _show_reveal(saved: str, code: str) -> None:
    shown, made_up, rows = game.saved_game(saved)
    if made_up:
        _show_their_mole(shown, made_up)
    if code:
        _show_number(code, str(json.loads(saved).get("player")))
    st.subheader("The hidden patches", anchor=False)
    if not shown.blocks.any():
        st.write(
            "What lay behind the real mole appears here when your teacher reveals the results."
        )
        return
    st.write("The real mole came from a few patches, and nothing told you when the patch changed.")
    chart(reveal.gardens(shown, made_up), "your-game")
    if rows:
        st.write(reveal.on_their_answers(compute(partial(fit_person, shown, 0), "Fitting you")))
        go = partial(link.leave_for, "explore", subject=shown.name)
        st.button("Explore yourself as a subject", on_click=go)


def _show_their_mole(shown: Subject, made_up: Subject) -> None:
    real, own = (compute(partial(implied_by, each.stimuli)) for each in (shown, made_up))
    words, picture = st.columns([2, 3], gap="large", vertical_alignment="center")
    with picture:
        show_plane(real, own)
    with words:
        st.subheader("Your mole", anchor=False)
        st.write(reveal.on_their_mole(made_up.studied, own, real))
        st.caption(
            f"Your dots imply stickiness ρ {own.rho:.2f} and concentration α {own.alpha:.1f}. The "
            f"real mole's imply ρ {real.rho:.2f} and α {real.alpha:.1f}. "
            "Brackets are 95% intervals."
        )
        settings = {
            "alpha": float(f"{own.alpha.value:.2g}"),
            "rho": min(round(own.rho.value, 2), RHO.positions[-1]),
        }
        go = partial(link.leave_for, "explore", subject=made_up.name, **settings)
        st.button("Play your dots in Explore", type="primary", on_click=go)


@st.fragment(run_every=WATCH_SECONDS)
def _show_number(code: str, token: str) -> None:
    with suppress(Unavailable):
        if number := classes.number_of(code, token):
            st.info(f"You are Player {number} on your teacher's screen.")
