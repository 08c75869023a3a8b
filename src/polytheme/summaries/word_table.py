"""What the keywords of sentences tell about a query, before any sentence is encoded."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import BLOCK, Floats, unit
from polytheme.concepts.formulas import rarity
from polytheme.encoding.encoder import Encoder
from polytheme.language.keywords import keywords
from polytheme.language.sentences import clean


class WordTable(NamedTuple):
    """Which sentences have which keywords."""

    words: list[str]
    holds: csr_array  # sentences x words
    idf: Floats

    @classmethod
    def of(cls, texts: Sequence[str]) -> WordTable:
        """Find the keywords of sentences."""
        columns: dict[str, int] = {}
        rows = [{columns.setdefault(w, len(columns)) for w in keywords(text)} for text in texts]
        cells = np.array([column for row in rows for column in sorted(row)], np.int64)
        ends = np.cumsum([0, *map(len, rows)])
        holds = csr_array((np.ones(len(cells), np.float32), cells, ends), (len(rows), len(columns)))
        return cls([*columns], holds, rarity(np.bincount(cells), len(rows)))

    def shared_with(self, query: str) -> Floats:
        """Return the share of the query's keywords that each has, rare ones counting more."""
        wanted = set(keywords(query))
        weights = self.idf * [word in wanted for word in self.words]
        absent = rarity(np.zeros(len(wanted.difference(self.words)), int), self.holds.shape[0])
        return np.asarray(self.holds @ weights / max(weights.sum() + absent.sum(), 1))

    def promise(self, query: str, encoder: Encoder) -> Floats:
        """Guess each sentence's relevance from its words' vectors, since words are far fewer.

        The guess adds the cosine of the words' mean to a soft maximum of their own cosines.
        """
        vectors, asked = encoder.recall_words(self.words), encoder.encode_words([clean(query)])[0]
        weighted = vectors * self.idf[:, np.newaxis].astype(np.float32)
        starts = range(0, self.holds.shape[0], BLOCK)
        means = [unit(self.holds[start : start + BLOCK] @ weighted) @ asked for start in starts]
        nearest = (self.holds @ np.maximum(vectors @ asked, 0) ** 4) ** 0.25
        return np.asarray(np.concatenate(means) + nearest)
