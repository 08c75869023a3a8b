"""An index that says which earlier documents a new one resembles, and why."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral, Real
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from polytheme.arrays import Floats
from polytheme.choices import INDEX_SIMILARITIES
from polytheme.concepts.concept_search import find_matches
from polytheme.concepts.counting import Concepts, read_concepts
from polytheme.concepts.database import Id, Store
from polytheme.concepts.document_profiles import Profile, read_profiles
from polytheme.concepts.formulas import length
from polytheme.concepts.matches import Match
from polytheme.concepts.old_indexes import migrate
from polytheme.concepts.ranking import Ranking
from polytheme.encoding.encoder import open_encoder
from polytheme.errors import InputError, LanguageWarning, check_choice, check_count
from polytheme.language.analysis import batches
from polytheme.language.english import foreign_language
from polytheme.language.sentences import clean
from polytheme.progress import Progress, silent
from polytheme.reading.values import read_rows

_WORD_BLOCK = 4096
_PARSED_AT_ONCE = 256


class _Document(NamedTuple):
    id: Id
    text: str
    english: bool
    profile: Profile
    concepts: Concepts | None  # only the paper's similarity needs them


class ConceptIndex:
    """Documents to look up, in a SQLite file or, without a path, in memory.

    Args:
        similarity: "auto" ranks by meaning and shared words, and "concepts" by the paper's
            similarity. `idf="paper"` and `near` are parts of that one, so they choose it too.
        idf: "smooth" for 1 + log((1 + N) / (1 + df)), or "paper" for log(N / df).
        near: Two different words match too if the cosine of their vectors exceeds this.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        similarity: str = "auto",
        idf: str = "smooth",
        near: float | None = None,
    ) -> None:
        check_choice("similarity", similarity, INDEX_SIMILARITIES)
        check_choice("idf", idf, ("smooth", "paper"))
        if near is not None and not (isinstance(near, Real) and 0.3 <= float(near) <= 1):
            raise InputError(f"near is {near!r}. Give a cosine from 0.3 to 1, such as 0.7.")
        self._idf, self._near = idf, near
        self._by_concepts = similarity == "concepts" or idf == "paper" or near is not None
        self._vectors: dict[str, Floats] = {}
        self._loaded: Ranking | None = None
        self._revision = 0  # of the file, when it was loaded
        self._store = Store(None if path is None else Path(path))
        migrate(self._store)

    def add(self, text: object, id: Id, *, top: int | None = None) -> list[Match]:
        """Store a document, in place of any with its id. Return the others that match it."""
        return next(self.match_each([text], [id], add=True, top=top))

    def search(self, text: object, *, top: int | None = None) -> list[Match]:
        """Return the documents that match a text, best first, as `add` would."""
        return next(self.match_each([text], top=top))

    def match_each(
        self,
        texts: Iterable[object],
        ids: Iterable[Id] | None = None,
        *,
        add: bool = False,
        top: int | None = None,
        progress: Progress = silent,
    ) -> Iterator[list[Match]]:
        """Yield what `search` or `add` gives for each text, reading many texts at once."""
        if top is not None:
            check_count("top", top, 0)
        documents = _read(texts, ids, add, self._by_concepts, progress)
        self._catch_up(progress)
        for document in documents:
            with self._writing() if add else self._store.transaction():
                if add:
                    self._discard(document.id)
                # One of the best may be the document itself, which is left out.
                matches = self._match(document, None if top is None else top + 1)
                if add:
                    self._insert(document)
            yield [match for match in matches if ids is None or match.id != document.id][:top]

    def extend(
        self, texts: Iterable[object], ids: Iterable[Id], *, progress: Progress = silent
    ) -> None:
        """Store many documents without matching them. After an error, none of them is stored."""
        with self._writing():
            for document in _read(texts, ids, True, self._by_concepts, progress):
                self._discard(document.id)
                self._insert(document)

    def remove(self, id: Id) -> None:
        """Forget a document."""
        with self._writing():
            self._number(id)
            self._discard(_checked(id))

    def similarity(self, id1: Id, id2: Id) -> float:
        """Return the similarity of two stored documents: 0 to 1, or in the paper's, 0 or more."""
        self._catch_up(silent)
        with self._store.transaction():
            first, second = sorted([self._number(id1), self._number(id2)])
            if not self._by_concepts:
                return self._ranking().similarity(_checked(id1), _checked(id2))
            matches = self._match_concepts(self._store.concepts(first), None, second)
            return sum((match.score for match in matches), 0.0)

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

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Change the file, and with it the ranking, which cannot be rolled back."""
        try:
            with self._store.transaction(write=True):
                self._drop_if_stale()
                yield
        except BaseException:
            self._loaded = None
            raise

    def _drop_if_stale(self) -> None:
        if (revision := self._store.revision()) != self._revision:
            self._loaded, self._revision = None, revision

    def _ranking(self) -> Ranking:
        self._drop_if_stale()
        if self._loaded is None:
            self._loaded = Ranking(self._store.profiles())
        return self._loaded

    def _insert(self, document: _Document) -> None:
        number = self._store.insert(document.id, document.profile)
        if document.concepts is None:
            self._store.put_text(number, clean(document.text), document.english)
        else:
            self._store.put_concepts(number, document.concepts)
        if self._loaded is not None:
            self._loaded.extend([(document.id, document.profile)])

    def _discard(self, id: Id) -> None:
        if (number := self._store.number(id)) is not None:
            self._store.delete(number)
            if self._loaded is not None:
                self._loaded.remove(id)

    def _match(self, document: _Document, top: int | None) -> list[Match]:
        if document.concepts is None:
            return self._ranking().matches(document.profile, top)
        return self._match_concepts(document.concepts, top)

    def _match_concepts(
        self, concepts: Concepts, top: int | None, only: int | None = None
    ) -> list[Match]:
        near = self._near_words([concept for concept in concepts if length(concept) == 1])
        return find_matches(self._store, concepts, self._idf, near, top, only)

    def _catch_up(self, progress: Progress) -> None:
        """For the paper's similarity, parse the documents that were stored without a parse."""
        if self._by_concepts:
            with self._store.transaction():
                waiting = self._store.unparsed_count()
            # Each step is saved, so an interrupted run carries on where it stopped.
            for done in range(0, waiting, _PARSED_AT_ONCE):
                progress("Parsing the index", done, waiting)
                self._store.amend(self._parse_some)

    def _parse_some(self) -> None:
        for english in (True, False):
            texts = self._store.unparsed(english, _PARSED_AT_ONCE)
            for number, concepts in zip(
                texts, read_concepts([*texts.values()], english), strict=True
            ):
                self._store.put_concepts(number, concepts)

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
    values: Iterable[object],
    ids: Iterable[Id] | None,
    unique: bool,
    parse: bool,
    progress: Progress,
) -> Iterator[_Document]:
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
            f"The text looks like {language!r}, not English. The encoder and the "
            "English parser cannot read it, so it is matched by its single words."
        )
        warnings.warn(message, LanguageWarning, stacklevel=4)
    return _documents(keys, texts, language is None, parse, progress)


def _documents(
    ids: Sequence[Id], texts: Sequence[str], english: bool, parse: bool, progress: Progress
) -> Iterator[_Document]:
    for batch in batches(texts):
        progress("Reading", batch.start, len(texts))
        some = texts[batch]
        concepts = read_concepts(some, english) if parse else [None] * len(some)
        rows = zip(ids[batch], some, read_profiles(some, english), concepts, strict=True)
        yield from (_Document(id, text, english, profile, own) for id, text, profile, own in rows)


def _checked(id: object) -> Id:
    if isinstance(id, Integral) and abs(int(id)) < 2**63:
        return int(id)
    if isinstance(id, str | os.PathLike):
        return os.fsdecode(id).encode(errors="backslashreplace").decode()
    raise InputError(f"The id {id!r} is not text or a whole number. Pass one of those.")
