"""Play: do the experiment yourself."""

import secrets
from functools import partial

import streamlit as st

from contextmem.spatial.data import game
from contextmem.spatial.figures.reveal import reveal
from contextmem.spatial.ui import subjects
from contextmem.ui.charts import chart
from contextmem.ui.components import mount
from contextmem.ui.computing import compute
from contextmem.ui.downloads import download


def take_record() -> None:
    sent = st.session_state["game"]["record"]
    st.session_state["game_record"] = sent if "id" in sent else None  # None: "Play again".
    st.session_state["game_seed"] = secrets.randbits(32)  # The next game gets new dots.


record = st.session_state.get("game_record")
seed = st.session_state.setdefault("game_seed", secrets.randbits(32))
setup = {"format": game.FORMAT, "board": game.BOARD, "plans": game.plans(seed)}
mount(
    "game/game.js",
    ["game/game.css"],
    "game",
    setup | {"received": record and record.get("id")},
    on_record_change=take_record,
)

if record:
    player, csv = game.finished_game(record)
    if player.name not in subjects.GAMES.all().get(subjects.OWN_GAME, {}):
        subjects.GAMES.save(subjects.OWN_GAME, {player.name: player})
    figure, fit = compute(partial(reveal, player))
    st.write(
        "The moles came from a few patches, and nothing told you when the patch changed. "
        "If your memory leaned on those contexts, your arrows point the same way as the model's."
    )
    chart(figure, "reveal")
    st.caption("The grey baselines pull toward the true patch, the garden's centre, or a ring.")
    verdict = {1: "above chance", 0: "too uncertain to tell from chance", -1: "below chance"}
    st.write(
        f"The model's fit to you is **{fit:.2f}**, which is {verdict[fit.sign]}. The paper found "
        "about 0.11. "
        f"One person's {len(player.studied)} dots can show very little: even the paper's eight "
        "people, with 200 dots each, could not separate the model from these baselines."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        download("Your trials (CSV)", f"{player.name}.csv", csv)
        if st.button("Explore yourself as a subject", type="primary"):
            subjects.select(player)
            st.switch_page("pages/explore.py")
