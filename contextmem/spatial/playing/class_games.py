"""A class's finished games, read back from what the server stored, and what each one says."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TypeVar

import pandas as pd

from contextmem.core.parallel import run_all
from contextmem.core.wording import some_of
from contextmem.spatial.data.game import Game, played
from contextmem.spatial.fitting.fit import Fit, fit_person
from contextmem.spatial.playing.class_database import log_now_and_then
from contextmem.spatial.playing.classes import Class, Player
from contextmem.spatial.runs.implied import Implied, implied_by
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


Result = TypeVar("Result")


def fits_of(steps: str, players: Sequence[Player]) -> dict[int, Fit]:
    """By number, of those whose finished game can be read, like the next."""
    return _of_each(_fit, steps, players)


def moles_of(steps: str, players: Sequence[Player]) -> dict[int, Implied]:
    return _of_each(_mole, steps, players)


def _of_each(
    measure: Callable[[str, Player], Result], steps: str, players: Sequence[Player]
) -> dict[int, Result]:
    finished = [each for each in players if game_of(steps, each)]
    found = run_all([partial(measure, steps, each) for each in finished])
    return {each.number: result for each, result in zip(finished, found, strict=True)}


@lru_cache(maxsize=2000)  # A class grows by a game at a time, and only that one is new.
def _fit(steps: str, player: Player) -> Fit:
    return fit_person(_game(steps, player).shown, 0)


@lru_cache(maxsize=1000)
def _mole(steps: str, player: Player) -> Implied:
    made_up = _game(steps, player).made_up
    assert made_up
    return implied_by(made_up.stimuli)


def _game(steps: str, player: Player) -> Game:
    game = game_of(steps, player)
    assert game
    return game
