"""The inverted index of concepts, in SQLite."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from polytheme.arrays import Floats
from polytheme.concepts.counting import Concepts, Counts, inner_phrases
from polytheme.concepts.formulas import length, uses
from polytheme.errors import IndexFileError

FORMAT = 1
_APPLICATION = int.from_bytes(b"Poly")
_WAIT_SECONDS = 120
# `id` has no column type, so that SQLite keeps a numeric id as a number. The `pairs` table indexes
# phrases by their adjacent words, to find the longer phrases that contain a given one.
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE documents (number INTEGER PRIMARY KEY, id UNIQUE NOT NULL);
CREATE TABLE concepts (number INTEGER PRIMARY KEY, text TEXT UNIQUE NOT NULL, df INTEGER NOT NULL);
CREATE TABLE postings (
    concept INTEGER, document INTEGER, tf INTEGER, ctf REAL, span INTEGER, strength REAL,
    PRIMARY KEY (concept, document)) WITHOUT ROWID;
CREATE INDEX by_document ON postings (document);
CREATE TABLE pairs (pair TEXT, concept INTEGER, PRIMARY KEY (pair, concept)) WITHOUT ROWID
"""
_LISTED = "(SELECT value FROM json_each(?))"

type Id = str | int


class Stored(NamedTuple):
    """A concept that some stored document has."""

    text: str
    number: int
    df: int


class Store:
    """Every method but `close` must be called inside `transaction`."""

    def __init__(self, path: Path | None) -> None:
        self._name = path or "the index"
        self._lock = threading.Lock()
        with self._reporting():
            self._db = sqlite3.connect(
                path.absolute() if path else ":memory:",
                timeout=_WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            # Overwrite deleted rows, so that a removed document's words do not stay in the file.
            self._db.execute("PRAGMA secure_delete = ON")
            self._db.execute("PRAGMA cache_size = -64000")
        with self.transaction():
            new = self._is_new()
        if new:
            with self.transaction(write=True):
                for statement in _SCHEMA.split(";") * self._is_new():
                    self._db.execute(statement)

    def _is_new(self) -> bool:
        application, version = self._one("PRAGMA application_id"), self._one("PRAGMA user_version")
        if application == _APPLICATION and version > FORMAT:
            raise IndexFileError(
                f"{self._name} has format {version}, and this release reads up to {FORMAT}. "
                "Upgrade Polytheme."
            )
        if application != _APPLICATION and self._one("SELECT count(*) FROM sqlite_master"):
            raise IndexFileError(f"{self._name} is another program's database. Name a new file.")
        return bool(application != _APPLICATION)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise IndexFileError(
                f"Cannot use {self._name} as a concept index: {error}. Name an index or a new "
                "file, in a folder that exists, has room and lets you write."
            ) from error

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[None]:
        """Do all of a block or, after an error or a crash, none of it."""
        with self._lock, self._reporting(), self._db:
            self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield

    def close(self) -> None:
        self._db.close()

    def _one(self, query: str, *values: object) -> Any:
        return (self._db.execute(query, values).fetchone() or [None])[0]

    def size(self) -> int:
        return int(self._one("SELECT count(*) FROM documents"))

    def number(self, id: Id) -> int | None:
        """Return the number under which a document is stored, if it is."""
        number: int | None = self._one("SELECT number FROM documents WHERE id = ?", id)
        return number

    def ids(self, numbers: list[int] | None = None) -> list[Id]:
        """Return the ids of all documents, or of some, in the order of their numbers."""
        where, values = ("", []) if numbers is None else (f"WHERE number IN {_LISTED}", [numbers])
        query = f"SELECT id FROM documents {where} ORDER BY number"
        return [id for (id,) in self._db.execute(query, [*map(json.dumps, values)])]

    def insert(self, id: Id, concepts: Concepts) -> None:
        document = self._db.execute("INSERT INTO documents (id) VALUES (?)", [id]).lastrowid
        self._db.executemany(
            "INSERT INTO concepts (text, df) VALUES (?, 1) "
            "ON CONFLICT (text) DO UPDATE SET df = df + 1",
            zip(concepts),
        )
        stored, strengths = self.find(concepts), uses(concepts).strength.tolist()
        self._db.executemany(
            "INSERT INTO postings VALUES (?, ?, ?, ?, ?, ?)",
            (
                (stored[text].number, document, *counts, strength)
                for (text, counts), strength in zip(concepts.items(), strengths, strict=True)
            ),
        )
        self._db.executemany("INSERT INTO pairs VALUES (?, ?)", _exclusive_pairs(stored.values()))

    def delete(self, document: int) -> None:
        stored = self.find(self.concepts(document)).values()
        numbers = [json.dumps([concept.number for concept in stored])]
        self._db.executemany(
            "DELETE FROM pairs WHERE pair = ? AND concept = ?", _exclusive_pairs(stored)
        )
        self._db.execute(f"UPDATE concepts SET df = df - 1 WHERE number IN {_LISTED}", numbers)
        self._db.execute(f"DELETE FROM concepts WHERE df = 0 AND number IN {_LISTED}", numbers)
        self._db.execute("DELETE FROM postings WHERE document = ?", [document])
        self._db.execute("DELETE FROM documents WHERE number = ?", [document])

    def concepts(self, document: int) -> Concepts:
        rows = self._db.execute(
            "SELECT text, tf, ctf, span FROM postings JOIN concepts ON concept = number "
            "WHERE document = ?",
            [document],
        )
        return {text: Counts(*counts) for text, *counts in sorted(rows)}

    def find(self, texts: Iterable[str]) -> dict[str, Stored]:
        """Return those of the concepts that are stored."""
        query = f"SELECT text, number, df FROM concepts WHERE text IN {_LISTED}"
        return {row[0]: Stored(*row) for row in self._db.execute(query, [json.dumps([*texts])])}

    def words(self) -> list[str]:
        """Return the stored concepts of one word."""
        query = "SELECT text FROM concepts WHERE text NOT LIKE '% %'"
        return [text for (text,) in self._db.execute(query)]

    def matching(self, concepts: Iterable[str]) -> dict[str, set[Stored]]:
        """Return, for each concept, the stored ones that it is, contains, or is contained in."""
        inner = {concept: {concept, *inner_phrases(concept)} for concept in concepts}
        stored = self.find(set().union(*inner.values()))
        found = {
            c: {stored[text] for text in phrases if text in stored} for c, phrases in inner.items()
        }
        for phrase in (concept for concept in inner if length(concept) > 1):
            rows = self._db.execute(
                "SELECT text, number, df FROM pairs JOIN concepts ON concept = number "
                "WHERE pair = ? AND instr(' ' || text || ' ', ?)",
                [" ".join(phrase.split(" ")[:2]), f" {phrase} "],
            )
            found[phrase].update(map(Stored._make, rows))
        return found

    def postings(self, concepts: list[int], document: int | None) -> Floats:
        """Return rows of (concept, document, ctf, span, strength), ordered by concept."""
        only = "" if document is None else f"AND document = {document}"
        rows = self._db.execute(
            "SELECT concept, document, ctf, span, strength FROM postings "
            f"WHERE concept IN {_LISTED} {only} ORDER BY concept",
            [json.dumps(concepts)],
        )
        return np.fromiter(chain.from_iterable(rows), np.float64).reshape(-1, 5)


def _exclusive_pairs(concepts: Iterable[Stored]) -> set[tuple[str, int]]:
    """Return the adjacent word pairs of the phrases, of three words or more, with a df of 1.

    These are the phrases that enter or leave the index with the document being added or removed.
    """
    return {
        (" ".join(pair), concept.number)
        for concept in concepts
        if concept.df == 1 and length(concept.text) > 2
        for pair in pairwise(concept.text.split(" "))
    }
