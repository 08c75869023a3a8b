"""The SQLite file of an index: its format and its transactions."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from polytheme.errors import IndexFileError

FORMAT = 2
_APPLICATION = int.from_bytes(b"Poly")
_WAIT_SECONDS = 120
# `id` has no column type, so that SQLite keeps a numeric id as a number. Every document has a
# profile, and either postings or, until the paper's similarity is asked for, a row in `unparsed`.
# `pairs` indexes phrases by their adjacent words, to find the longer phrases that contain one.
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE IF NOT EXISTS documents (number INTEGER PRIMARY KEY, id UNIQUE NOT NULL);
CREATE TABLE IF NOT EXISTS profiles (
    document INTEGER PRIMARY KEY, words TEXT, counts BLOB, vector BLOB);
CREATE TABLE IF NOT EXISTS unparsed (document INTEGER PRIMARY KEY, english INTEGER, text TEXT);
CREATE TABLE IF NOT EXISTS concepts (
    number INTEGER PRIMARY KEY, text TEXT UNIQUE NOT NULL, df INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS postings (
    concept INTEGER, document INTEGER, tf INTEGER, ctf REAL, span INTEGER, strength REAL,
    PRIMARY KEY (concept, document)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_document ON postings (document);
CREATE TABLE IF NOT EXISTS pairs (
    pair TEXT, concept INTEGER, PRIMARY KEY (pair, concept)) WITHOUT ROWID
"""


class IndexFile:
    """Every method but `amend` and `close` must be called inside `transaction`."""

    def __init__(self, path: Path | None) -> None:
        self._name = path or "the index"
        self._lock = threading.Lock()
        self._is_copy = False
        with self._reporting():
            self._db = _connect(path)
        with self.transaction():
            new = self.format() is None
        if new:
            with self.transaction(write=True):
                if self.format() is None:  # another process may have come first
                    self.make_tables()

    def format(self) -> int | None:
        """Return the number of the file's format, or None if the file is empty."""
        application, version = self._one("PRAGMA application_id"), self._one("PRAGMA user_version")
        if application == _APPLICATION and version > FORMAT:
            raise IndexFileError(
                f"{self._name} has format {version}, and this release reads up to {FORMAT}. "
                "Upgrade Polytheme."
            )
        if application != _APPLICATION and self._one("SELECT count(*) FROM sqlite_master"):
            raise IndexFileError(f"{self._name} is another program's database. Name a new file.")
        return int(version) if application == _APPLICATION else None

    def make_tables(self) -> None:
        """Add the tables that the file lacks, and mark it with the present format."""
        for statement in _SCHEMA.split(";"):
            self._db.execute(statement)

    def revision(self) -> int:
        """Return a number that changes whenever another connection has changed the file."""
        return int(self._one("PRAGMA data_version"))

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[None]:
        """Do all of a block or, after an error or a crash, none of it."""
        with self._lock, self._reporting(), self._db:
            self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield

    def amend(self, change: Callable[[], None]) -> None:
        """Make a change that a lookup needs: in the file or, if that is read-only, in a copy.

        The copy is in memory. It refuses all other changes, which would be lost without a word.
        """
        with self._lock, self._reporting():
            try:
                self._attempt(change)
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
                    raise
                if not self._is_copy:
                    with closing(self._db) as original:
                        original.backup(copy := _connect(None))
                    self._db, self._is_copy = copy, True
                self._db.execute("PRAGMA query_only = OFF")
                try:
                    self._attempt(change)
                finally:
                    self._db.execute("PRAGMA query_only = ON")

    def close(self) -> None:
        self._db.close()

    def _attempt(self, change: Callable[[], None]) -> None:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            # A write that changes nothing shows a read-only folder before any work is done.
            self._db.execute(f"PRAGMA application_id = {_APPLICATION}")
            change()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise IndexFileError(
                f"Cannot use {self._name} as a concept index: {error}. Name an index or a new "
                "file, in a folder that exists, has room and lets you write."
            ) from error

    def _one(self, query: str, *values: object) -> Any:
        return (self._db.execute(query, values).fetchone() or [None])[0]


def _connect(path: Path | None) -> sqlite3.Connection:
    database = sqlite3.connect(
        path.absolute() if path else ":memory:",
        timeout=_WAIT_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    # Overwrite deleted rows, so that a removed document's words do not stay in the file.
    database.execute("PRAGMA secure_delete = ON")
    database.execute("PRAGMA cache_size = -64000")
    return database
