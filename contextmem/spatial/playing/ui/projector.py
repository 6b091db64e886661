"""A class's results, for the room to see."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from contextmem.core.seeds import generator
from contextmem.spatial.data.game import Game
from contextmem.spatial.data.subject import Predictions
from contextmem.spatial.fitting import sentences
from contextmem.spatial.fitting.fit import Fit
from contextmem.spatial.model.settings import HORIZONS
from contextmem.spatial.model.transitions import Grill
from contextmem.spatial.player.plane import place_of
from contextmem.spatial.player.scenes import Scene
from contextmem.spatial.playing import class_games, class_plots
from contextmem.spatial.playing.class_games import fits_of, moles_of
from contextmem.spatial.playing.classes import Class, Player
from contextmem.spatial.playing.ui.moles import show_plane
from contextmem.spatial.runs.implied import Implied, implied_by
from contextmem.spatial.simulation.worlds import world
from contextmem.spatial.ui import player
from contextmem.spatial.ui.dot_controls import RHO, START
from contextmem.ui.charts import chart
from contextmem.ui.computing import compute
from contextmem.ui.controls import Choice

OF_ANSWERS = {"clouds": "Predictions", "players": "Stickiness", "recall": "Recall"}
MATCH = replace(RHO, key="rho_class", default=0.5, mark=None)
ALPHA = 1.0  # The paper's would all but refuse the game's fifth patch.


def prepare(found: Class, players: list[Player]) -> None:
    """While the results are hidden, so that the reveal is at once."""
    for game in list(class_games.games(found, players).values())[:1]:
        if game.made_up:
            _moles(found, players)
        if game.rows:
            _fits(found, players)


def show_results(found: Class, players: list[Player], title: str, sliders: DeltaGenerator) -> None:
    games = class_games.games(found, players)
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.title(title, anchor=False)
    if not games:
        st.info("Nobody has finished yet. Their results will appear here as they do.")
        return
    everyone = list(games.values())
    views = ({"moles": "Moles"} if everyone[0].made_up else {}) | (
        OF_ANSWERS if everyone[0].rows else {}
    )
    view = next(iter(views))
    if len(views) > 1:
        with heading:
            choice = Choice("results", "Results", view, None, views)
            view = choice.show_as_buttons(label_visibility="collapsed")
    if view == "moles":
        _show_moles(games, _moles(found, players))
    elif view == "clouds":
        _show_predictions(everyone, sliders)
    elif view == "players":
        fits = _fits(found, players)
        chart(class_plots.players(everyone, fits), "class-stickiness")
        st.write(
            f"One short game leaves a wide interval. {sentences.on_everyones_stickiness(fits)}"
        )
    else:
        chart(class_plots.recall(everyone), "class-recall")
        verdict, grounds = sentences.on_everyones_pull(_fits(found, players))
        st.write(
            f"Arrows run from each mole toward where it was recalled, {class_plots.ARROW_SCALE} "
            f"times life size. Does recall lean on the patches? **{verdict}** {grounds}"
        )


def _moles(found: Class, players: list[Player]) -> dict[int, Implied]:
    return compute(partial(moles_of, found.steps, players), "Placing the players", cheap=True)


def _fits(found: Class, players: list[Player]) -> list[Fit]:
    fits = compute(partial(fits_of, found.steps, players), "Fitting the players", cheap=True)
    return list(fits.values())


def _show_moles(games: dict[int, Game], moles: dict[int, Implied]) -> None:
    def choose(number: object) -> None:
        st.session_state["duellist"] = number if isinstance(number, int) else 0

    duel = None
    chosen = st.session_state.get("duellist", 0)
    if chosen in games and (made_up := games[chosen].made_up):
        grill = Grill(moles[chosen].alpha.value, moles[chosen].rho.value)
        models = world(grill, len(made_up.studied), generator(chosen))
        duel = {"number": chosen, "theirs": made_up.studied.tolist(), "models": models.tolist()}
    real = compute(partial(implied_by, next(iter(games.values())).shown.stimuli), cheap=True)
    places = [
        {"number": number, "at": place_of(each), "isVague": each.is_vague}
        for number, each in moles.items()
    ]
    show_plane(real, on_choice=choose, players=places, duel=duel)


def _show_predictions(games: list[Game], sliders: DeltaGenerator) -> None:
    """The game ends by asking for all three horizons after its last mole."""
    finales = [[part[-len(HORIZONS) :] for part in game.shown.predictions] for game in games]
    predictions = Predictions(*map(np.concatenate, zip(*finales, strict=True)))
    subject = replace(games[0].shown, name="The class", predictions=predictions)
    with sliders:
        settings = START._replace(alpha=ALPHA, rho=MATCH.show())
    player.play("class", Scene(subject, settings, (("rho", MATCH.key),)))
    st.write(
        "Everyone's last three predictions. **Drag ρ, and compare the model's clouds.** Players "
        "who bet on the likeliest place look stickier here than they are; **Stickiness** allows "
        "for that."
    )
