"""What a class's games say, one by one."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TypeVar

from contextmem.core.parallel import run_all
from contextmem.spatial.data.game import Game
from contextmem.spatial.fitting.fit import Fit, fit_person
from contextmem.spatial.playing.class_games import game_of
from contextmem.spatial.playing.classes import Player
from contextmem.spatial.runs.implied import Implied, implied_by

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
