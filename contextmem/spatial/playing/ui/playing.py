"""The game and its reveal, alone or in a class."""

import json
import secrets
from contextlib import suppress
from functools import partial

import streamlit as st

from contextmem.spatial.data import game
from contextmem.spatial.playing import classes
from contextmem.spatial.playing.class_database import Unavailable
from contextmem.spatial.playing.class_results import entries, n_less_sticky
from contextmem.spatial.playing.reveal import reveal
from contextmem.spatial.ui.subjects import GAME_KEY
from contextmem.tables.writing import as_csv
from contextmem.ui import link
from contextmem.ui.browser_store import store
from contextmem.ui.charts import chart
from contextmem.ui.components import mount_with_courier
from contextmem.ui.computing import compute

CLASS = "class"  # The link's key for the code of the class that is joined.
PLACE_SECONDS = 4
Plans = dict[str, list[game.Step]]


def play(code: str) -> str:
    """Alone, if there is no `code`. Returns the state of the class."""

    def hear(message: str) -> None:
        if message == "left":
            link.forget(CLASS)
        else:
            st.session_state["game_seed"] = secrets.randbits(32)

    state, plans = _class_state(code) if code else ("alone", _own_plans())
    setup = {"format": game.FORMAT, "board": game.BOARD, "state": state, "plans": plans}
    if code:
        setup["code"] = code
    saved = store().get(f"{GAME_KEY}-{code}" if code else GAME_KEY)
    try:
        if saved:
            text = as_csv(game.saved_game(saved).table())
            setup["csv"] = {"id": json.loads(saved)["id"], "text": text}
    finally:  # A damaged game needs the buttons that erase it.
        mount_with_courier("game/game.js", "game", setup, hear, ["game/game.css"])
    if saved:
        _show_reveal(saved, code)
    if code and (saved or state != "open"):
        _watch(code, state)
    return state


def classes_played() -> list[str]:
    """The codes of the classes whose finished game is in this browser."""
    return [key.removeprefix(f"{GAME_KEY}-") for key in store().items(f"{GAME_KEY}-")]


def _own_plans() -> Plans:
    return game.plans(st.session_state.setdefault("game_seed", secrets.randbits(32)))


def _class_state(code: str) -> tuple[str, Plans]:
    try:
        if not (found := classes.with_code(code)):
            return "gone", {}
        return "open" if found.is_open else "closed", {"short": classes.steps_of(found)}
    except Unavailable:
        return "unavailable", {}


@st.fragment(run_every=PLACE_SECONDS)
def _watch(code: str, state: str) -> None:
    if _class_state(code)[0] != state:
        st.rerun()


def _show_reveal(saved: str, code: str) -> None:
    player = game.saved_game(saved).subject
    found = compute(partial(reveal, player), "Fitting you")
    st.header(f"Your stickiness ρ is {found.rho:.2f}", anchor=False)
    st.write(
        "The moles came from a few patches, and nothing told you when the patch changed. ρ is how "
        "strongly your predictions expected the next mole to stay. The brackets are a 95% interval."
    )
    if code:
        _show_place(code, str(json.loads(saved).get("player")))
    chart(found.figure, "your-game")
    verdict = {
        1: "Your recall leans toward the patches.",
        -1: "Your recall leans away from the patches.",
        0: "This game cannot tell whether your recall leans toward the patches.",
    }
    st.write(
        f"{verdict[found.over_chance.sign]} The model's fit to its direction, less its fit when "
        f"the moles are shuffled, is {found.over_chance:+.2f}. One person's {len(player.studied)} "
        "moles can show very little about this."
    )
    go = partial(link.leave_for, "explore", subject=player.name)
    st.button("Explore yourself as a subject", type="primary", on_click=go)


@st.fragment(run_every=PLACE_SECONDS)
def _show_place(code: str, token: str) -> None:
    with suppress(Unavailable):
        _show_place_now(code, token)


def _show_place_now(code: str, token: str) -> None:
    found = classes.with_code(code)
    if not found or not (number := classes.number_of(code, token)):
        return
    if not found.is_revealed:
        st.info(
            f"You are Player {number}. Your place appears when your teacher reveals the results."
        )
        return
    everyone = entries(found.steps, classes.players(code))
    for own in (each for each in everyone if each.number == number and len(everyone) > 1):
        st.info(
            f"You are Player {number}, and stickier than **{n_less_sticky(own, everyone)} of the "
            f"{len(everyone) - 1}** others so far. The intervals are wide, so that order is rough."
        )
