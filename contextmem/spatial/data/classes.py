"""Classes and their games, kept in SQLite.

A class has a short code, which lets anyone join and submit, and a long secret for its teacher. A
player has a token that their browser made up. Only hashes of the secrets and tokens are kept.
"""

import hashlib
import json
import os
import re
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from contextmem.core import checks
from contextmem.core.errors import InputError
from contextmem.spatial.data import game

VERSION = 1
MAX_CLASSES = 500
MAX_PLAYERS = 500
LETTERS = "ACDEFGHJKMNPQRTUVWXY34679"  # None looks like another.
CODE_LENGTH = 5
DROPPED = "Your teacher has taken you out of this class."
SCHEMA = (
    """CREATE TABLE classes (
        code TEXT PRIMARY KEY,
        secret_hash TEXT NOT NULL UNIQUE,
        steps TEXT NOT NULL,
        is_open INTEGER NOT NULL DEFAULT 1,
        is_revealed INTEGER NOT NULL DEFAULT 0,
        revision INTEGER NOT NULL DEFAULT 0
    )""",
    """CREATE TABLE players (
        code TEXT NOT NULL REFERENCES classes ON DELETE CASCADE,
        token_hash TEXT NOT NULL,
        number INTEGER NOT NULL,
        attempt INTEGER NOT NULL DEFAULT 0,
        answers TEXT,
        is_dropped INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (code, token_hash)
    )""",
)


_writers = threading.Lock()  # SQLite would have them poll for their turn, which is far slower.


class Unavailable(InputError):
    """The database cannot be used just now, so a game should be offered again."""


class Class(NamedTuple):
    code: str
    steps: str  # As JSON.
    is_open: bool
    is_revealed: bool
    revision: int  # It grows with every change.


class Player(NamedTuple):
    number: int
    answers: str | None  # As JSON, once they have finished.


def database_path() -> Path:
    folder = os.environ.get("CONTEXTMEM_CLASSES") or platformdirs.user_data_dir("contextmem")
    return Path(folder) / "classes.sqlite3"


def start() -> tuple[str, str]:
    """A new class's code, and its teacher's secret."""
    secret = secrets.token_urlsafe(24)
    steps = json.dumps(game.plans(secrets.randbits(64))["short"])
    with _database(writing=True) as database:
        taken = {code for (code,) in database.execute("SELECT code FROM classes")}
        if len(taken) >= MAX_CLASSES:
            raise InputError(f"This server holds {MAX_CLASSES} classes, its limit. Delete one.")
        while (code := "".join(secrets.choice(LETTERS) for _ in range(CODE_LENGTH))) in taken:
            pass
        database.execute(
            "INSERT INTO classes (code, secret_hash, steps) VALUES (?, ?, ?)",
            (code, _hash(secret), steps),
        )
    return code, secret


def with_code(code: str) -> Class | None:
    with _database() as database:
        return _class(database, "code", code)


def taught_with(secret: str) -> Class | None:
    with _database() as database:
        return _class(database, "secret_hash", _hash(secret))


def players(code: str) -> list[Player]:
    query = "SELECT number, answers FROM players WHERE code = ? AND NOT is_dropped ORDER BY number"
    with _database() as database:
        return [Player(*row) for row in database.execute(query, (code,))]


def number_of(code: str, token: str) -> int | None:
    """None if they have not joined, and 0 if they have been dropped."""
    query = "SELECT number * (NOT is_dropped) FROM players WHERE code = ? AND token_hash = ?"
    with _database() as database:
        return (database.execute(query, (code, _hash(token))).fetchone() or [None])[0]


def receive(code: str, message: Any) -> None:
    """Join a player, and take their game if the message has one. A repeat changes nothing."""
    token = message.get("player") if isinstance(message, dict) else None
    if not isinstance(token, str) or not re.fullmatch("[0-9a-f]{32}", token):
        raise InputError("A message needs a player's token.")
    player = code, _hash(token)
    with _database(writing=True) as database:
        if not (found := _class(database, "code", code)):
            raise InputError("There is no class with this code. It may have been deleted.")
        query = "SELECT attempt, is_dropped FROM players WHERE code = ? AND token_hash = ?"
        known = database.execute(query, player).fetchone()
        attempt, answers = _checked_game(found, message) if "answers" in message else (0, None)
        if known and known[1]:
            raise InputError(DROPPED)
        if known and attempt <= known[0]:
            return
        if not found.is_open:
            raise InputError("This class is closed, so it takes no more games.")
        (count,) = database.execute(
            "SELECT count(*) FROM players WHERE code = ?", (code,)
        ).fetchone()
        if not known and count >= MAX_PLAYERS:
            raise InputError(f"This class is full, at {MAX_PLAYERS} players.")
        database.execute(
            "INSERT INTO players (code, token_hash, number, attempt, answers) "
            "VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET attempt = excluded.attempt, answers = excluded.answers",
            (*player, count + 1, attempt, answers),
        )
        _touch(database, code)


def set_open(secret: str, is_open: bool) -> None:
    _as_teacher(secret, "UPDATE classes SET is_open = ? WHERE code = ?", is_open)


def set_revealed(secret: str, is_revealed: bool) -> None:
    _as_teacher(secret, "UPDATE classes SET is_revealed = ? WHERE code = ?", is_revealed)


def drop_player(secret: str, number: int) -> None:
    """Their answers are erased, and their token is kept so that a retry cannot bring them back."""
    change = "UPDATE players SET is_dropped = 1, answers = NULL WHERE number = ? AND code = ?"
    _as_teacher(secret, change, number)


def delete(secret: str) -> None:
    _as_teacher(secret, "DELETE FROM classes WHERE code = ?")


def _as_teacher(secret: str, statement: str, *values: int) -> None:
    with _database(writing=True) as database:
        if found := _class(database, "secret_hash", _hash(secret)):
            database.execute(statement, (*values, found.code))
            _touch(database, found.code)


def _checked_game(found: Class, message: dict[str, Any]) -> tuple[int, str]:
    steps = json.loads(found.steps)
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


@contextmanager
def _database(writing: bool = False) -> Iterator[sqlite3.Connection]:
    """One transaction, which is on the disk by the time that this returns."""
    path = database_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)
        with closing(sqlite3.connect(path, timeout=10, isolation_level=None)) as database:
            for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = EXTRA"):
                database.execute(f"PRAGMA {pragma}")
            is_new = _version(database) == 0
            with _writers if writing or is_new else nullcontext(), database:
                database.execute("BEGIN IMMEDIATE" if writing or is_new else "BEGIN")
                if _version(database) == 0:
                    for statement in (*SCHEMA, f"PRAGMA user_version = {VERSION}"):
                        database.execute(statement)
                if _version(database) != VERSION:
                    raise Unavailable(f"{path} is from a later version of contextmem.")
                yield database
    except (OSError, sqlite3.DatabaseError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Unavailable(f"Classes cannot be kept in {path}: {cause}.") from error


def _version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]
