"""The SQLite file that holds the classes. Its statements must run on SQLite 3.34, as in RHEL 9."""

import logging
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

import platformdirs
from cachetools.func import ttl_cache

from contextmem.core.errors import InputError

VERSION = 1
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
_log = logging.getLogger("contextmem.classes")


class Unavailable(InputError):
    """The database cannot be used just now. Visitors see the message, and its owner the `cause`."""

    def __init__(self, cause: str, writing: bool = False) -> None:
        verb = "save to" if writing else "read"
        super().__init__(f"The server cannot {verb} its classes just now. Its log says why.")
        self.cause = cause
        (_log.error if writing else log_now_and_then)(cause)


@ttl_cache(ttl=60)
def log_now_and_then(trouble: str) -> None:
    """For a failure to read, which every open page meets again each few seconds."""
    _log.error(trouble)


def database_path() -> Path:
    folder = os.environ.get("CONTEXTMEM_CLASSES") or platformdirs.user_data_dir("contextmem")
    return Path(folder) / "classes.sqlite3"


@contextmanager
def transaction(writing: bool = False) -> Iterator[sqlite3.Connection]:
    """What it writes is on the disk by the time that this returns."""
    path = database_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)
        with closing(sqlite3.connect(path, timeout=10, isolation_level=None)) as database:
            # One damaged game must not fail the query for them all.
            database.text_factory = lambda text: text.decode(errors="replace")
            for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = EXTRA"):
                database.execute(f"PRAGMA {pragma}")
            locks = writing or _version(database) == 0
            with _writers if locks else nullcontext(), database:
                database.execute("BEGIN IMMEDIATE" if locks else "BEGIN")
                if _version(database) == 0:
                    for statement in (*SCHEMA, f"PRAGMA user_version = {VERSION}"):
                        database.execute(statement)
                if _version(database) != VERSION:
                    raise Unavailable(f"{path} is from a later version of contextmem.", writing)
                yield database
    except (OSError, sqlite3.DatabaseError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Unavailable(f"Classes cannot be kept in {path}: {cause}.", writing) from error


def _version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]
