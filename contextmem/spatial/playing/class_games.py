"""A class's finished games, read back from what the server stored."""

import json
from collections.abc import Sequence
from functools import lru_cache

import pandas as pd

from contextmem.core.wording import some_of
from contextmem.spatial.data.game import Game, played
from contextmem.spatial.playing.class_database import log_now_and_then
from contextmem.spatial.playing.classes import Class, Player
from contextmem.tables.writing import as_csv


def name_of(number: int) -> str:
    return f"Player {number}"


@lru_cache(maxsize=2000)  # A class grows by a game at a time, and only that one is new.
def game_of(steps: str, player: Player) -> Game | None:
    """None if they have not finished, or if what is stored is damaged."""
    try:
        return played(name_of(player.number), json.loads(steps), json.loads(player.answers or ""))
    except (KeyError, TypeError, ValueError, IndexError):
        return None


def games(found: Class, players: Sequence[Player]) -> dict[int, Game]:
    return {each.number: game for each in players if (game := game_of(found.steps, each))}


def damage(found: Class, players: Sequence[Player]) -> str:
    """A sentence on the games that cannot be read, which is logged too. Empty if there are none."""
    finished = (each for each in players if each.answers is not None)
    if not (names := [name_of(each.number) for each in finished if not game_of(found.steps, each)]):
        return ""
    sentence = f"In class {found.code}, a damaged game is left out: {some_of(names, 12)}."
    log_now_and_then(sentence)
    return sentence


def games_as_csv(finished: dict[int, Game]) -> str:
    return as_csv(pd.concat([game.table() for game in finished.values()]))
