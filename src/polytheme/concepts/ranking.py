"""The default similarity: a blend of two documents' vectors and of the words that they share."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from polytheme.arrays import BLOCK, Floats, from_grid
from polytheme.concepts.database import Id
from polytheme.concepts.document_profiles import Profile
from polytheme.concepts.formulas import rarity
from polytheme.concepts.matches import ConceptMatch, Match, best_first

_MEANING = 0.65  # the part of a score that the vectors decide


class _Growing:
    """An array with room to spare, so that adding one document does not copy all the others."""

    def __init__(self, dtype: type[np.generic]) -> None:
        self._buffer: NDArray[Any] = np.empty(0, dtype)
        self.values = self._buffer

    def extend(self, values: NDArray[Any]) -> None:
        start, end = len(self.values), len(self.values) + len(values)
        if end > len(self._buffer):
            self._buffer = np.empty(end + end // 2, self._buffer.dtype)
            self._buffer[:start] = self.values
        self._buffer[start:end] = values
        self.values = self._buffer[:end]


class Ranking:
    """The profiles of an index, as tables in memory. A lookup is three products with them."""

    def __init__(self, documents: Sequence[tuple[Id, Profile]]) -> None:
        self._ids: list[Id] = []
        self._profiles: list[Profile] = []
        self._rows: dict[Id, int] = {}
        self._columns: dict[str, int] = {}
        self._df, self._cells, self._ends = (_Growing(np.int32) for _ in range(3))
        self._weights, self._squares, self._vectors = (_Growing(np.float32) for _ in range(3))
        self._encoded = _Growing(np.bool_)
        self._ends.extend(np.zeros(1))
        for start in range(0, len(documents), BLOCK):
            self.extend(documents[start : start + BLOCK])

    def extend(self, documents: Sequence[tuple[Id, Profile]]) -> None:
        """Add documents whose ids are new."""
        ids, profiles = zip(*documents, strict=True)
        self._rows.update((id, row) for row, id in enumerate(ids, len(self._ids)))
        self._ids += ids
        self._profiles += profiles
        columns, words = self._columns, [profile.words for profile in profiles]
        cells = np.array([columns.setdefault(w, len(columns)) for some in words for w in some], int)
        self._df.extend(np.zeros(len(columns) - len(self._df.values)))
        self._df.values += np.bincount(cells, minlength=len(columns))
        self._ends.extend(len(self._cells.values) + np.cumsum([*map(len, words)]))
        self._cells.extend(cells)
        weights = _weights(np.vstack([profile.counts for profile in profiles]))
        self._weights.extend(weights)
        self._squares.extend(np.square(weights))
        vectors = from_grid(b"".join(profile.packed_vector for profile in profiles))
        self._vectors.extend(vectors)
        self._encoded.extend(vectors.reshape(len(ids), -1).any(axis=1))

    def remove(self, id: Id) -> None:
        """Leave a document's row in place, but with no weight, so that it matches nothing."""
        row = self._rows.pop(id)
        cells = slice(*self._ends.values[row : row + 2])
        self._df.values[self._cells.values[cells]] -= 1
        self._weights.values[cells] = 0

    def matches(self, profile: Profile, top: int | None) -> list[Match]:
        """Return the documents that share a word with a text, which counts as if it were stored."""
        scores, pulls = self._scores(profile, 1)
        uses = zip(profile.words, pulls.tolist(), profile.counts[:, 1].tolist(), strict=True)
        mine = {word: (pull, ctf) for word, pull, ctf in uses}
        rows = np.flatnonzero(scores)
        if top and top < len(rows):
            rows = rows[scores[rows] >= np.partition(scores[rows], -top)[-top]]
        found = (
            Match(self._ids[row], score, partial(_shared, mine, self._profiles[row]))
            for row, score in zip(rows.tolist(), scores[rows].tolist(), strict=True)
        )
        return best_first(found, top)

    def similarity(self, first: Id, second: Id) -> float:
        """Return the score of two stored documents."""
        # Rounding differs with the direction, so we always take the same one.
        mine, theirs = sorted(
            [self._rows[first], self._rows[second]], key=self._profiles.__getitem__
        )
        return float(self._scores(self._profiles[mine], 0)[0][theirs])

    def _scores(self, profile: Profile, new: int) -> tuple[Floats, Floats]:
        """Return each row's score, and the weight with idf of each of the profile's words.

        idf enters a product once, not squared as in plain tf-idf. Otherwise one rare name that two
        documents share outweighs their subject.
        """
        unknown = len(self._columns)  # a last column stands for the words that no document has
        columns = np.array([self._columns.get(word, unknown) for word in profile.words], int)
        df = np.pad(self._df.values, (0, 1))
        df[columns] += new
        idf = rarity(df, len(self._rows) + new).astype(np.float32)
        weights, query = _weights(profile.counts), np.zeros_like(idf)
        query[columns] = pulls = weights * idf[columns]
        shared = self._table(self._weights) @ query
        lengths = np.sqrt(self._table(self._squares) @ idf * (weights * pulls).sum())
        scores = shared / np.maximum(lengths, 1)
        if (vector := from_grid(profile.packed_vector)).any():
            meaning = np.maximum(self._vectors.values.reshape(-1, len(vector)) @ vector, 0)
            blended = _MEANING * meaning + (1 - _MEANING) * scores
            scores = np.where(self._encoded.values & (shared > 0), blended, scores)
        return np.minimum(scores, 1), pulls

    def _table(self, values: _Growing) -> csr_array:
        parts = values.values, self._cells.values, self._ends.values
        return csr_array(parts, (len(self._ids), len(self._columns) + 1))


def _weights(counts: Floats) -> Floats:
    return 1 + np.log(np.ascontiguousarray(counts[:, 0]))


def _shared(mine: Mapping[str, tuple[float, float]], theirs: Profile) -> Iterable[ConceptMatch]:
    uses = zip(
        theirs.words, _weights(theirs.counts).tolist(), theirs.counts[:, 1].tolist(), strict=True
    )
    return [
        ConceptMatch(word, word, (mine[word][1] + ctf) / 2, mine[word][0] * weight)
        for word, weight, ctf in sorted(uses)
        if word in mine
    ]
