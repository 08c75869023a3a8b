"""The words and pairs of words that sentences share, which need no encoder to be weighed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Floats, Ints
from polytheme.language.keywords import stem
from polytheme.selection.repeats import WORD

# Shared wording is the best sign of a shared point, so word pairs are worth more than single
# keywords. A pair's worth depends on whether it holds 0, 1 or 2 keywords.
_WORD_WORTH, _PAIR_WORTH = 0.1, (0.5, 1.5, 1.0)
# A concept's weight is the number of sources that have it minus this, so a concept from a single
# source counts for little.
_ALONE = 0.8
_MOST_FOR_STOP_WORDS = 8
_WORTH_WHEN_SAID = 0.3  # a factor on a concept's weight, for each chosen sentence that has it


class Phrasing(NamedTuple):
    """Some sentences' concepts, weighed by how many sources have them."""

    concepts: csr_array  # sentences x concepts, with each one's worth
    weights: Floats

    @classmethod
    def of(cls, texts: Sequence[str], voices: csr_array) -> Phrasing:
        """Weigh the concepts of sentences, given sources x sentences."""
        concepts = _concepts(texts)
        weights = (voices @ concepts).sign().sum(axis=0) - _ALONE
        # In a long text "of the" is everywhere, and must not outweigh what the text is about.
        empty = concepts.indices[concepts.data == _PAIR_WORTH[0]]
        weights[empty] = np.minimum(weights[empty], _MOST_FOR_STOP_WORDS)
        return cls(concepts, weights)

    @property
    def keywords(self) -> csr_array:
        """Marks each sentence's single keywords."""
        return csr_array(self.concepts == _WORD_WORTH)

    @property
    def gains(self) -> Floats:
        """What each sentence would add to a summary."""
        return np.asarray(self.concepts @ self.weights + 1e-6)

    def after(self, row: int) -> Phrasing:
        """Return the weights once a sentence has been said."""
        weights = self.weights.copy()
        weights[self.concepts[[row]].indices] *= _WORTH_WHEN_SAID
        return Phrasing(self.concepts, weights)

    def only(self, rows: Ints) -> Phrasing:
        """Keep some sentences, with the weights that all of them gave."""
        return Phrasing(self.concepts[rows], self.weights)


def _concepts(texts: Sequence[str]) -> csr_array:
    columns: dict[str, int] = {}
    rows = [
        {columns.setdefault(concept, len(columns)): worth for concept, worth in _concepts_of(text)}
        for text in texts
    ]
    cells = np.array([column for row in rows for column in row], np.int64)
    worths = np.array([worth for row in rows for worth in row.values()])
    return csr_array((worths, cells, np.cumsum([0, *map(len, rows)])), (len(rows), len(columns)))


def _concepts_of(text: str) -> Iterator[tuple[str, float]]:
    words = [(stem(word) or word, bool(stem(word))) for word in WORD.findall(text.lower())]
    yield from ((word, _WORD_WORTH) for word, key in words if key)
    yield from ((f"{a} {b}", _PAIR_WORTH[x + y]) for (a, x), (b, y) in pairwise(words))
