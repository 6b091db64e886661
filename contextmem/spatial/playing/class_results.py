"""What a class's games say, one by one and together."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from scipy import special

from contextmem.core.arrays import Floats
from contextmem.core.estimate import Estimate
from contextmem.core.parallel import run_all
from contextmem.spatial.data.game import Game
from contextmem.spatial.fitting.stickiness import (
    ALPHAS,
    RHO_EDGES,
    Stickiness,
    likelihood_at,
    weigh,
)
from contextmem.spatial.playing.class_games import game_of
from contextmem.spatial.playing.classes import Player

NEAR = 0.3  # A click this close to the last mole expects it to stay.


class Entry(NamedTuple):
    number: int
    game: Game
    stickiness: Stickiness


def entries(steps: str, players: Sequence[Player]) -> list[Entry]:
    """Those whose finished game can be read."""
    return run_all([partial(_entry, steps, each) for each in players if game_of(steps, each)])


@lru_cache(maxsize=2000)  # A class grows by a game at a time, and only that one is new.
def _entry(steps: str, player: Player) -> Entry:
    game = game_of(steps, player)
    assert game
    likelihoods = np.array([likelihood_at(game.subject, alpha, 0) for alpha in ALPHAS])
    return Entry(player.number, game, weigh(likelihoods))


def class_rho(beliefs: Sequence[Floats]) -> Estimate:
    """The mean of a Beta distribution of people, whose spread is summed out.

    The plain mean of their estimates would lean toward 0.5, as each short game's does.
    """
    edges = np.linspace(0, 1, 101)
    means = (edges[1:] + edges[:-1])[:, None, None] / 2
    tightness = np.geomspace(2, 200, 8)[:, None]
    people = np.diff(special.betainc(means * tightness, (1 - means) * tightness, RHO_EDGES))
    likelihoods = people @ (np.array(beliefs) / np.diff(RHO_EDGES)).T
    posterior = special.softmax(np.log(likelihoods + 1e-300).sum(axis=2)).sum(axis=1)
    low, high = np.interp([0.025, 0.975], np.r_[0, posterior.cumsum()], edges)
    return Estimate(float(posterior @ means.ravel()), float(low), float(high))


def n_less_sticky(entry: Entry, everyone: Sequence[Entry]) -> int:
    return sum(other.stickiness.rho.value < entry.stickiness.rho.value for other in everyone)
