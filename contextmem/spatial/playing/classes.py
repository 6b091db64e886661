"""Classes and their games.

A class has a short code, which lets anyone join and submit, and a long secret for its teacher. A
player has a token that their browser made up. Only hashes of the secrets and tokens are kept.
"""

import hashlib
import json
import re
import secrets
import sqlite3
from typing import Any, NamedTuple

from contextmem.core import checks
from contextmem.core.errors import InputError
from contextmem.spatial.data import game
from contextmem.spatial.playing.class_database import Unavailable, transaction

MAX_CLASSES = 500  # With games. As many again may have none.
MAX_PLAYERS = 500
LETTERS = "ACDEFGHJKMNPQRTUVWXY34679"  # None looks like another.
CODE_LENGTH = 5


class Dropped(InputError):
    """The teacher has dropped this player, for good."""


class Class(NamedTuple):
    code: str
    steps: str  # As JSON.
    is_open: bool
    is_revealed: bool
    revision: int  # It grows with every change.


class Player(NamedTuple):
    number: int
    answers: str | None  # As JSON, once they have finished.


class Census(NamedTuple):
    code: str
    is_open: bool
    playing: int
    done: int


def as_code(text: str) -> str:
    return "".join(text.split()).upper()[:20]


def start(plan: str = "short") -> tuple[str, str]:
    """A new class's code, and its teacher's secret."""
    secret = secrets.token_urlsafe(24)
    steps = json.dumps(game.plans(secrets.randbits(64))[plan])
    with transaction(writing=True) as database:
        held = _census(database)
        _make_room_for_a_class(database, held)
        taken = {each.code for each in held}
        while (code := "".join(secrets.choice(LETTERS) for _ in range(CODE_LENGTH))) in taken:
            pass
        database.execute(
            "INSERT INTO classes (code, secret_hash, steps) VALUES (?, ?, ?)",
            (code, _hash(secret), steps),
        )
    return code, secret


def with_code(code: str) -> Class | None:
    with transaction() as database:
        return _class(database, "code", code)


def taught_with(secret: str) -> Class | None:
    with transaction() as database:
        return _class(database, "secret_hash", _hash(secret))


def census() -> list[Census]:
    """Every class, the oldest first."""
    with transaction() as database:
        return _census(database)


def steps_of(found: Class) -> list[game.Step]:
    try:
        return json.loads(found.steps)
    except ValueError:
        raise Unavailable(f"The moles of class {found.code} are damaged.") from None


def players(code: str, dropped: bool = False) -> list[Player]:
    query = "SELECT number, answers FROM players WHERE code = ? AND is_dropped = ? ORDER BY number"
    with transaction() as database:
        return [Player(*row) for row in database.execute(query, (code, dropped))]


def number_of(code: str, token: str) -> int | None:
    """None unless a game of theirs is stored."""
    query = "SELECT number FROM players WHERE code = ? AND token_hash = ? AND answers NOT NULL"
    with transaction() as database:
        return (database.execute(query, (code, _hash(token))).fetchone() or [None])[0]


def receive(code: str, message: Any) -> int:
    """Join a player, take their game, or let them leave. A repeat changes nothing.

    Returns the receipt: which of their attempts is stored, or 0 for none.
    """
    token = message.get("player") if isinstance(message, dict) else None
    if not isinstance(token, str) or not re.fullmatch("[0-9a-f]{32}", token):
        raise InputError("A message needs a player's token.")
    player = code, _hash(token)
    if message.get("leaving"):
        _leave(player)
        return 0
    with transaction() as database:  # Most messages only ask, and should not queue to write.
        found, stored = _standing(database, player)
    attempt, answers = _checked_game(found, message) if "answers" in message else (0, None)
    if stored is not None and attempt <= stored:
        return stored
    with transaction(writing=True) as database:
        found, stored = _standing(database, player)
        if stored is not None and attempt <= stored:
            return stored
        if not found.is_open:
            raise InputError(
                "This class is closed, so your teacher does not have this game. Ask them to open "
                "it, and keep this page open."
            )
        if stored is None:
            _add_player(database, player)
        database.execute(
            "UPDATE players SET attempt = ?, answers = ? WHERE code = ? AND token_hash = ?",
            (attempt, answers, *player),
        )
        _touch(database, code)
    return attempt


def set_open(code: str, is_open: bool) -> None:
    _change(code, "UPDATE classes SET is_open = ? WHERE code = ?", is_open)


def set_revealed(code: str, is_revealed: bool) -> None:
    _change(code, "UPDATE classes SET is_revealed = ? WHERE code = ?", is_revealed)


def drop_player(code: str, number: int) -> None:
    """Their answers are erased, and their token is kept so that a retry cannot bring them back."""
    change = "UPDATE players SET is_dropped = 1, answers = NULL WHERE number = ? AND code = ?"
    _change(code, change, number)


def replace_secret(code: str) -> str:
    secret = secrets.token_urlsafe(24)
    _change(code, "UPDATE classes SET secret_hash = ? WHERE code = ?", _hash(secret))
    return secret


def delete(code: str) -> None:
    _change(code, "DELETE FROM classes WHERE code = ?")


def _change(code: str, statement: str, *values: int | str) -> None:
    """The caller has made sure that this is the class's teacher, or the server's owner."""
    with transaction(writing=True) as database:
        database.execute(statement, (*values, code))
        _touch(database, code)


def _census(database: sqlite3.Connection) -> list[Census]:
    query = """SELECT classes.code, is_open, count(number) - total(attempt > 0), total(attempt > 0)
        FROM classes LEFT JOIN players ON players.code = classes.code AND NOT is_dropped
        GROUP BY classes.code ORDER BY classes.rowid"""
    rows = database.execute(query)
    return [Census(code, is_open, int(playing), int(done)) for code, is_open, playing, done in rows]


def _make_room_for_a_class(database: sqlite3.Connection, held: list[Census]) -> None:
    """Only a class with no game can expire: the oldest, and first those that nobody is in."""
    idle = sorted((each for each in held if not each.done), key=lambda each: each.playing > 0)
    if len(held) - len(idle) >= MAX_CLASSES:
        raise InputError(
            f"This server holds the games of {MAX_CLASSES} classes, its limit. A teacher can "
            "delete one of theirs, and the server's owner any, with: contextmem classes"
        )
    if len(idle) >= MAX_CLASSES:
        database.execute("DELETE FROM classes WHERE code = ?", (idle[0].code,))


def _standing(database: sqlite3.Connection, player: tuple[str, str]) -> tuple[Class, int | None]:
    """The player's class, and their stored attempt. That is None if they have not joined."""
    if not (found := _class(database, "code", player[0])):
        raise InputError("This class has been deleted, so the server does not have this game.")
    query = "SELECT attempt, is_dropped FROM players WHERE code = ? AND token_hash = ?"
    attempt, is_dropped = database.execute(query, player).fetchone() or (None, False)
    if is_dropped:
        raise Dropped("Your teacher has taken you out of this class.")
    return found, attempt


def _add_player(database: sqlite3.Connection, player: tuple[str, str]) -> None:
    """In a full class they take the place of whoever has been playing the longest."""
    code = player[0]
    query = "SELECT number, attempt, is_dropped FROM players WHERE code = ? ORDER BY number"
    everyone = database.execute(query, (code,)).fetchall()
    attempts = {number: attempt for number, attempt, is_dropped in everyone if not is_dropped}
    if len(attempts) >= MAX_PLAYERS:
        if not (unfinished := [number for number, attempt in attempts.items() if not attempt]):
            raise InputError(f"This class is full, at {MAX_PLAYERS} games.")
        database.execute("DELETE FROM players WHERE code = ? AND number = ?", (code, unfinished[0]))
    database.execute(
        "INSERT INTO players (code, token_hash, number) VALUES (?, ?, ?)",
        (*player, everyone[-1][0] + 1 if everyone else 1),
    )


def _leave(player: tuple[str, str]) -> None:
    """A delivered game stays."""
    unfinished = "DELETE FROM players WHERE token_hash = ? AND NOT (attempt OR is_dropped)"
    _change(player[0], f"{unfinished} AND code = ?", player[1])


def _checked_game(found: Class, message: dict[str, Any]) -> tuple[int, str]:
    steps = steps_of(found)
    if message.get("steps") != steps:
        raise InputError("This game's moles are not the ones that the class was dealt.")
    attempt = checks.whole("attempt", message.get("attempt"), 1, 10**6)
    return attempt, json.dumps(game.checked_answers(steps, message["answers"]))


def _class(database: sqlite3.Connection, column: str, value: str) -> Class | None:
    query = f"SELECT {', '.join(Class._fields)} FROM classes WHERE {column} = ?"
    row = database.execute(query, (value,)).fetchone()
    return row and Class(*row)


def _touch(database: sqlite3.Connection, code: str) -> None:
    database.execute("UPDATE classes SET revision = revision + 1 WHERE code = ?", (code,))


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
