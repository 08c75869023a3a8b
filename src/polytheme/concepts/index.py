"""An index that says which earlier documents a new one resembles, and why."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Self

import numpy as np

from polytheme.arrays import Floats
from polytheme.concepts.counting import Concepts, read_concepts
from polytheme.concepts.database import Id, Store
from polytheme.concepts.formulas import length
from polytheme.concepts.matches import Match, find_matches
from polytheme.encoding.encoder import open_encoder
from polytheme.errors import InputError, LanguageWarning, check_choice
from polytheme.language.english import foreign_language
from polytheme.progress import Progress, silent
from polytheme.reading.values import read_rows

_WORD_BLOCK = 4096


class ConceptIndex:
    """Documents' concepts, in a SQLite file or, without a path, in memory.

    Args:
        idf: "smooth" for 1 + log((1 + N) / (1 + df)), or "paper" for log(N / df).
        near: Two different words match too if the cosine of their vectors exceeds this.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        idf: str = "smooth",
        near: float | None = None,
    ) -> None:
        check_choice("idf", idf, ("smooth", "paper"))
        if near is not None and not (isinstance(near, Real) and 0.3 <= float(near) <= 1):
            raise InputError(f"near is {near!r}. Give a cosine from 0.3 to 1, such as 0.7.")
        self._idf, self._near = idf, near
        self._vectors: dict[str, Floats] = {}
        self._store = Store(None if path is None else Path(path))

    def add(self, text: object, id: Id) -> list[Match]:
        """Store a document, in place of any with its id. Return the others that match it."""
        return next(self.match_each([text], [id], add=True))

    def search(self, text: object) -> list[Match]:
        """Return the documents that match a text, best first, as `add` would."""
        return next(self.match_each([text]))

    def match_each(
        self,
        texts: Iterable[object],
        ids: Iterable[Id] | None = None,
        *,
        add: bool = False,
        progress: Progress = silent,
    ) -> Iterator[list[Match]]:
        """Yield what `search` or `add` gives for each text, reading many texts at once."""
        for id, concepts in _read(texts, ids, add, progress):
            with self._store.transaction(write=add):
                if add:
                    self._discard(id)
                matches = self._match(concepts)
                if add:
                    self._store.insert(id, concepts)
            yield [match for match in matches if ids is None or match.id != id]

    def extend(
        self, texts: Iterable[object], ids: Iterable[Id], *, progress: Progress = silent
    ) -> None:
        """Store many documents without matching them. After an error, none of them is stored."""
        with self._store.transaction(write=True):
            for id, concepts in _read(texts, ids, True, progress):
                self._discard(id)
                self._store.insert(id, concepts)

    def remove(self, id: Id) -> None:
        """Forget a document."""
        with self._store.transaction(write=True):
            self._store.delete(self._number(id))

    def similarity(self, id1: Id, id2: Id) -> float:
        """Return the similarity of two stored documents: 0 or more, and not bounded by 1."""
        with self._store.transaction():
            first, second = sorted([self._number(id1), self._number(id2)])
            return sum((m.score for m in self._match(self._store.concepts(first), second)), 0.0)

    def close(self) -> None:
        """Close the file. Every change is saved already."""
        self._store.close()

    def __len__(self) -> int:
        with self._store.transaction():
            return self._store.size()

    def __iter__(self) -> Iterator[Id]:
        with self._store.transaction():
            return iter(self._store.ids())

    def __contains__(self, id: object) -> bool:
        with self._store.transaction():
            return self._store.number(_checked(id)) is not None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _number(self, id: Id) -> int:
        if (number := self._store.number(_checked(id))) is None:
            raise InputError(f"The index has no document with the id {id!r}. Add it first.")
        return number

    def _discard(self, id: Id) -> None:
        if (number := self._store.number(id)) is not None:
            self._store.delete(number)

    def _match(self, concepts: Concepts, only: int | None = None) -> list[Match]:
        near = self._near_words([concept for concept in concepts if length(concept) == 1])
        return find_matches(self._store, concepts, self._idf, near, only)

    def _near_words(self, words: Sequence[str]) -> dict[str, dict[str, float]]:
        if self._near is None or not words:
            return {}
        stored = self._store.words()
        unseen = sorted({*words, *stored} - self._vectors.keys())
        self._vectors.update(zip(unseen, open_encoder(None).encode_words(unseen), strict=True))
        word_vectors = np.array([self._vectors[word] for word in words])
        near: dict[str, dict[str, float]] = {word: {} for word in words}
        for start in range(0, len(stored), _WORD_BLOCK):
            block = stored[start : start + _WORD_BLOCK]
            cosines = word_vectors @ np.array([self._vectors[word] for word in block]).T
            for row, column in np.argwhere(cosines > self._near).tolist():
                if words[row] != block[column]:
                    near[words[row]][block[column]] = min(float(cosines[row, column]), 1)
        return near


def _read(
    values: Iterable[object], ids: Iterable[Id] | None, unique: bool, progress: Progress
) -> Iterator[tuple[Id, Concepts]]:
    """Check all texts and ids, before any is stored."""
    texts = read_rows(values).texts
    keys = (
        [*range(len(texts))]
        if ids is None and not unique
        else [*map(_checked, () if ids is None else ids)]
    )
    if len(keys) != len(texts) or (unique and len(set(keys)) < len(keys)):
        raise InputError(
            f"There are {len(texts):,} texts and {len(set(keys)):,} different ids. "
            "Give each text an id of its own."
        )
    if language := foreign_language(texts):
        message = (
            f"The text looks like {language!r}, not English. Verb-argument structures need the "
            "English parser, so its concepts are single words."
        )
        warnings.warn(message, LanguageWarning, stacklevel=4)
    return zip(keys, read_concepts(texts, language is None, progress), strict=True)


def _checked(id: object) -> Id:
    if isinstance(id, Integral) and abs(int(id)) < 2**63:
        return int(id)
    if isinstance(id, str | os.PathLike):
        return os.fsdecode(id).encode(errors="backslashreplace").decode()
    raise InputError(f"The id {id!r} is not text or a whole number. Pass one of those.")
