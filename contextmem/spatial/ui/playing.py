"""The game and its reveal, alone or in a class."""

import json
import secrets
from functools import partial
from typing import Any

import streamlit as st

from contextmem.spatial.analysis.class_results import entries, n_less_sticky
from contextmem.spatial.data import classes, game
from contextmem.spatial.data.classes import Class
from contextmem.spatial.figures.reveal import reveal
from contextmem.spatial.ui.subjects import GAME_KEY
from contextmem.tables.writing import as_csv
from contextmem.ui import link
from contextmem.ui.browser_store import store
from contextmem.ui.charts import chart
from contextmem.ui.components import mount_with_courier
from contextmem.ui.computing import compute

PLACE_SECONDS = 4


def play(joined: Class | None) -> bool:
    """Returns whether there is a finished game."""

    def deal_again(_message: object) -> None:
        st.session_state["game_seed"] = secrets.randbits(32)

    setup: dict[str, Any] = {"format": game.FORMAT, "board": game.BOARD}
    if joined:
        steps = json.loads(joined.steps)
        setup |= {"code": joined.code, "closed": not joined.is_open, "plans": {"short": steps}}
    else:
        setup["plans"] = game.plans(st.session_state.setdefault("game_seed", secrets.randbits(32)))
    saved = store().get(f"{GAME_KEY}-{joined.code}" if joined else GAME_KEY)
    try:
        if saved:
            text = as_csv(game.saved_game(saved).table())
            setup["csv"] = {"id": json.loads(saved)["id"], "text": text}
            if joined and classes.number_of(joined.code, _token_in(saved)) == 0:
                setup["dropped"] = classes.DROPPED
    finally:  # A damaged game needs the buttons that erase it.
        mount_with_courier("game/game.js", "game", setup, deal_again, ["game/game.css"])
    if joined and (saved or not joined.is_open):
        _watch(joined.code, saved and _token_in(saved), joined.is_open, "dropped" in setup)
    if saved:
        _show_reveal(saved, joined)
    return bool(saved)


def _token_in(saved: str) -> str:
    return str(json.loads(saved).get("player"))


@st.fragment(run_every=PLACE_SECONDS)
def _watch(code: str, token: str | None, was_open: bool, was_dropped: bool) -> None:
    is_open = getattr(classes.with_code(code), "is_open", None)
    if is_open != was_open or (classes.number_of(code, token or "") == 0) != was_dropped:
        st.rerun()


def _show_reveal(saved: str, joined: Class | None) -> None:
    player = game.saved_game(saved).subject
    found = compute(partial(reveal, player), "Fitting you")
    st.header(f"Your stickiness ρ is {found.rho:.2f}", anchor=False)
    st.write(
        "The moles came from a few patches, and nothing told you when the patch changed. ρ is how "
        "strongly your predictions expected the next mole to stay. The brackets are a 95% interval."
    )
    if joined:
        _show_place(joined.code, _token_in(saved))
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
