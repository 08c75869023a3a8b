"""The project's SQLite file: its tables, its transactions and its errors."""

import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from polytheme.errors import ProjectFileError

FORMAT = 1
_APPLICATION = int.from_bytes(b"PTHP")
_WAIT_SECONDS = 120
_SCHEMA = (
    "CREATE TABLE questions (id INTEGER PRIMARY KEY AUTOINCREMENT, revision INTEGER NOT NULL)",
    # `undone` is the revision at which the step was undone.
    """CREATE TABLE steps (
        question INTEGER REFERENCES questions ON DELETE CASCADE, revision INTEGER,
        content TEXT NOT NULL, undone INTEGER, PRIMARY KEY (question, revision))""",
    """CREATE TABLE records (
        question INTEGER REFERENCES questions ON DELETE CASCADE, kind TEXT, key TEXT,
        value TEXT NOT NULL, digest TEXT, PRIMARY KEY (question, kind, key))""",
    # Large values are held once, under their hash, however many records have them.
    "CREATE TABLE blobs (digest TEXT PRIMARY KEY, data BLOB NOT NULL)",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {FORMAT}",
)


class ProjectFile:
    """One connection, which threads take in turns. With no path, the project is in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._turn = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    def rows(self, query: str, *values: object) -> list[Any]:
        """Run a statement. One that writes must be inside `writing`."""
        with self._connected(create=False) as connection:
            return connection.execute(query, values).fetchall() if connection else []

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Make all the changes in this block or none. They are on disk when it ends."""
        with self._connected(create=True) as connection:
            assert connection is not None
            if connection.in_transaction:
                yield
                return
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield

    def tidy(self) -> None:
        """Delete the large values that no record has any more."""
        used = "SELECT digest FROM records WHERE digest IS NOT NULL"
        self.rows(f"DELETE FROM blobs WHERE digest NOT IN ({used})")

    @contextmanager
    def _connected(self, create: bool) -> Iterator[sqlite3.Connection | None]:
        with self._turn:
            try:
                if not self._connection and (create or (self.path and self.path.exists())):
                    self._connection = self._connect()
                yield self._connection
            except sqlite3.Error as error:
                raise ProjectFileError(
                    f"Cannot use {self.path}: {error}. Check that its disk has room and that you "
                    "may write there. If it is damaged, move it away: the folder then carries on "
                    "from the model beside it."
                ) from error

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path or ":memory:",
            timeout=_WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        weakref.finalize(self, connection.close)
        # Text that is deleted is overwritten, and none goes to a temporary file elsewhere.
        for setting in ("foreign_keys = ON", "secure_delete = ON", "temp_store = MEMORY"):
            connection.execute(f"PRAGMA {setting}")

        def is_empty() -> bool:
            return not connection.execute("SELECT 1 FROM sqlite_master").fetchone()

        if is_empty():
            connection.execute("PRAGMA auto_vacuum = FULL")
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                # Another process may have made the tables while this one waited.
                for statement in _SCHEMA if is_empty() else ():
                    connection.execute(statement)
        application, version = (
            connection.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("application_id", "user_version")
        )
        if application != _APPLICATION:
            raise ProjectFileError(f"{self.path} is not a Polytheme project. Use another folder.")
        if version > FORMAT:
            raise ProjectFileError(
                f"{self.path} has format {version}, and this release reads up to {FORMAT}. "
                "Upgrade Polytheme."
            )
        return connection
