"""What an index stores: its documents, their profiles, and the inverted index of their concepts."""

import json
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats
from polytheme.concepts.counting import Concepts, Counts, inner_phrases
from polytheme.concepts.document_profiles import Profile
from polytheme.concepts.formulas import length, uses
from polytheme.concepts.index_file import IndexFile

_LISTED = "(SELECT value FROM json_each(?))"

type Id = str | int


class Stored(NamedTuple):
    """A concept that some stored document has."""

    text: str
    number: int
    df: int


class Store(IndexFile):
    """The queries on an index's file. Each must be called inside `transaction`."""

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

    def numbers(self) -> list[int]:
        return [number for (number,) in self._db.execute("SELECT number FROM documents")]

    def insert(self, id: Id, profile: Profile) -> int:
        """Store a document, and return its number. Its concepts or its text must follow."""
        number = self._one("INSERT INTO documents (id) VALUES (?) RETURNING number", id)
        self.put_profile(number, profile)
        return int(number)

    def put_profile(self, document: int, profile: Profile) -> None:
        self._db.execute("INSERT INTO profiles VALUES (?, ?, ?, ?)", [document, *profile])

    def profiles(self) -> list[tuple[Id, Profile]]:
        rows = self._db.execute(
            "SELECT id, words, counts, vector FROM profiles JOIN documents ON document = number"
        )
        return [(id, Profile(*packed)) for id, *packed in rows]

    def put_text(self, document: int, text: str, english: bool) -> None:
        """Keep a document's text, in case its concepts are asked for."""
        self._db.execute("INSERT INTO unparsed VALUES (?, ?, ?)", [document, english, text])

    def unparsed_count(self) -> int:
        return int(self._one("SELECT count(*) FROM unparsed"))

    def unparsed(self, english: bool, most: int) -> dict[int, str]:
        """Return some of the texts that are kept, by their documents' numbers."""
        query = "SELECT document, text FROM unparsed WHERE english = ? LIMIT ?"
        return dict(self._db.execute(query, [english, most]))

    def put_concepts(self, document: int, concepts: Concepts) -> None:
        """Store a document's concepts, in place of its text."""
        self._db.execute("DELETE FROM unparsed WHERE document = ?", [document])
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
        for table in ("postings", "profiles", "unparsed"):
            self._db.execute(f"DELETE FROM {table} WHERE document = ?", [document])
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
