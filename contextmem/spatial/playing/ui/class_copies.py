"""The copies of a class's games that "Analyse as a group" makes in the teacher's browser."""

from collections.abc import Mapping

import streamlit as st

from contextmem.spatial.data.game import Game
from contextmem.spatial.playing.class_games import name_of
from contextmem.spatial.playing.classes import Player
from contextmem.spatial.ui import subjects
from contextmem.ui import link
from contextmem.ui.groups import Saved, erase


def group_for(code: str) -> str:
    return f"Class {code}"


def analyse(code: str, games: Mapping[int, Game]) -> None:
    group = group_for(code)
    members = {game.subject.name: game.subject for game in games.values()}
    subjects.GROUPS.save({group: members})
    link.leave_for("questions", subject=subjects.key_in(group, next(iter(members))))


def copies(code: str) -> list[Saved]:
    """Wherever they are now, since a group or a player can be renamed."""
    start = f"{group_for(code)}/Player "
    return [saved for saved in subjects.GROUPS.everyone() if saved.source.startswith(start)]


def erase_copies_of(code: str, players: list[Player]) -> None:
    sources = {f"{group_for(code)}/{name_of(each.number)}" for each in players}
    tried = st.session_state.setdefault("copies_erased", set())  # A browser may refuse each time.
    keys = {saved.key for saved in copies(code) if saved.source in sources} - tried
    erase(keys)
    tried |= keys
