"""The copies of a class's games that "Analyse as a group" makes in the teacher's browser."""

from collections.abc import Mapping

import streamlit as st

from contextmem.spatial.data.game import Game
from contextmem.spatial.data.subject import MADE_UP, Subject
from contextmem.spatial.playing.class_games import name_of
from contextmem.spatial.playing.classes import Player
from contextmem.spatial.ui import subjects
from contextmem.ui import link
from contextmem.ui.groups import Saved, erase


def group_for(code: str) -> str:
    return f"Class {code}"


def analyse(code: str, games: Mapping[int, Game]) -> None:
    """Made-up dots get a group of their own, since they are another experiment."""
    groups: dict[str, dict[str, Subject]] = {}
    for subject in (subject for game in games.values() for subject in game.subjects):
        group = group_for(code) + MADE_UP * subject.name.endswith(MADE_UP)
        groups.setdefault(group, {})[subject.name] = subject
    subjects.GROUPS.save(groups)
    group, members = next(iter(groups.items()))
    link.leave_for("questions", subject=subjects.key_in(group, next(iter(members))))


def copies(code: str) -> list[Saved]:
    """Wherever they are now, since a group or a player can be renamed."""
    start = tuple(f"{group_for(code)}{kind}/Player " for kind in ("", MADE_UP))
    return [saved for saved in subjects.GROUPS.everyone() if saved.source.startswith(start)]


def erase_copies_of(code: str, players: list[Player]) -> None:
    sources = {
        f"{group_for(code)}{kind}/{name_of(each.number)}{kind}"
        for each in players
        for kind in ("", MADE_UP)
    }
    tried = st.session_state.setdefault("copies_erased", set())  # A browser may refuse each time.
    keys = {saved.key for saved in copies(code) if saved.source in sources} - tried
    erase(keys)
    tried |= keys
