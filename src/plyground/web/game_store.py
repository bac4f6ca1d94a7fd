"""Games on the disk, in one SQLite file that several servers may share.

A game is its beginning, and a row for each change of its tree. So a move costs the same to write
in a game of any length, and another server catches up by reading only the rows that are new to it.
"""

import json
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from plyground.api.game_tree import TreeEdits
from plyground.core.errors import FileError
from plyground.core.files import reporting

FORMAT_VERSION = 1
# Counted apart, so that looking through many replays pushes out no game of one's own.
MAX_PLAYED, MAX_UNTOUCHED = 200, 100
_WAIT_SECONDS = 30.0  # For another server's write.
_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS games (
    id TEXT PRIMARY KEY, revision INTEGER, heading TEXT, settings TEXT, played INTEGER, updated REAL
);
CREATE TABLE IF NOT EXISTS beginnings (
    id TEXT PRIMARY KEY REFERENCES games ON DELETE CASCADE, saved TEXT
);
CREATE TABLE IF NOT EXISTS edits (
    id TEXT REFERENCES games ON DELETE CASCADE, revision INTEGER, edits TEXT,
    PRIMARY KEY (id, revision)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class StoredGame(NamedTuple):
    """`heading` and `settings` are JSON. `edits` are those that the reader had not seen, and
    `beginning`, a saved game with no steps, is None if it had seen any."""

    revision: int
    heading: str
    settings: str
    beginning: str | None
    edits: list[TreeEdits]


class GameStore:
    """Every method raises `FileError` if the disk refuses, and then has changed nothing."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, threading.Lock()
        with reporting("write", path):
            path.touch(0o600)  # SQLite gives its other files the same permissions.
        with self._reporting():
            self._database = sqlite3.connect(
                path, _WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise FileError(f"{path} is of a newer format. Upgrade Plyground.")
            # A killed server then loses nothing, and a power cut only the last moves.
            self._database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
                + _TABLES
            )

    def add(
        self, game: str, beginning: str, edits: TreeEdits, heading: str, settings: str, played: bool
    ) -> None:
        """It starts at revision 1. Past the limit, the game that was used longest ago goes."""
        with self._transaction("IMMEDIATE") as database:
            row = game, heading, settings, played, time.time()
            database.execute("INSERT INTO games VALUES (?, 1, ?, ?, ?, ?)", row)
            database.execute("INSERT INTO beginnings VALUES (?, ?)", (game, beginning))
            database.execute("INSERT INTO edits VALUES (?, 1, ?)", (game, json.dumps(edits)))
            for kind, most in ((True, MAX_PLAYED), (False, MAX_UNTOUCHED)):
                database.execute(
                    "DELETE FROM games WHERE id IN (SELECT id FROM games WHERE played = ? "
                    "AND id != ? ORDER BY updated DESC LIMIT -1 OFFSET ?)",
                    (kind, game, most - (kind == played)),
                )

    def read(self, game: str, seen: int) -> StoredGame | None:
        """`seen` is the revision that the reader has, or 0."""
        with self._transaction("DEFERRED") as database:
            row = database.execute(
                "SELECT revision, heading, settings, "
                "(SELECT saved FROM beginnings WHERE id = ?1 AND ?2 = 0) FROM games WHERE id = ?1",
                (game, seen),
            ).fetchone()
            texts = database.execute(
                "SELECT edits FROM edits WHERE id = ? AND revision > ? ORDER BY revision",
                (game, seen),
            ).fetchall()
        edits = [TreeEdits(*json.loads(text)) for (text,) in texts]
        return StoredGame._make((*row, edits)) if row else None

    def write(self, game: str, revision: int, edits: TreeEdits, heading: str) -> bool:
        """Make the next revision. False if another server has made it, or the game is gone."""
        with self._transaction("IMMEDIATE") as database:
            written = database.execute(
                "UPDATE games SET revision = revision + 1, heading = ?, played = played OR ?, "
                "updated = ? WHERE id = ? AND revision = ?",
                (heading, any(edits), time.time(), game, revision),
            ).rowcount
            if written and any(edits):
                row = game, revision + 1, json.dumps(edits)
                database.execute("INSERT INTO edits VALUES (?, ?, ?)", row)
        return bool(written)

    def write_settings(self, game: str, settings: str) -> bool:
        with self._transaction("IMMEDIATE") as database:
            query = "UPDATE games SET settings = ? WHERE id = ?"
            return bool(database.execute(query, (settings, game)).rowcount)

    def remove(self, game: str) -> None:
        with self._transaction("IMMEDIATE") as database:
            database.execute("DELETE FROM games WHERE id = ?", (game,))

    def headings(self) -> list[tuple[str, str, float]]:
        """Each game's id, heading and time of its last change, newest first."""
        with self._transaction("DEFERRED") as database:
            query = "SELECT id, heading, updated FROM games ORDER BY updated DESC"
            return database.execute(query).fetchall()

    def close(self) -> None:
        with self._lock:
            self._database.close()

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[sqlite3.Connection]:
        with self._lock, self._reporting(), self._database:
            self._database.execute(f"BEGIN {kind}")
            yield self._database

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise FileError(f"Cannot keep games in {self.path}: {error}.") from error
        except sqlite3.ProgrammingError as error:
            raise FileError("The server is stopping.") from error
        except sqlite3.DatabaseError as error:
            raise FileError(f"{self.path} is damaged: {error}. Move it away.") from error
