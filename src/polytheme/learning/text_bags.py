"""Texts as the learner sees them: each is a bag of segments, and each segment a bag of words."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import block_diag, csr_array

from polytheme.arrays import Floats, Ints, distinct_rows, group_max, runs


@dataclass(frozen=True, eq=False)
class Bags:
    """The vectors of some texts, of their segments and of their content words."""

    text_vectors: Floats
    vectors: Floats  # of the segments, in text order
    sizes: Ints  # how many segments each text has
    word_vectors: Floats  # each distinct word once
    uses: csr_array  # segments x words

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def owner(self) -> Ints:
        """Each segment's text."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def best(self, of_segments: Floats) -> Floats:
        """Return each text's highest values among its segments."""
        return group_max(of_segments, np.arange(len(of_segments)), self.sizes)

    def best_word(self, of_words: NDArray[Any]) -> Floats:
        """Return each segment's highest values among its words."""
        return group_max(of_words, self.uses.indices, np.diff(self.uses.indptr))

    def only(self, rows: Ints, most_segments: int | None = None) -> Bags:
        """Return some of the texts. One with too many segments keeps an even spread of them."""
        sizes = np.minimum(self.sizes[rows], most_segments or self.sizes[rows])
        strides = np.repeat(self.sizes[rows] / np.maximum(sizes, 1), sizes)
        starts = np.repeat((np.cumsum(self.sizes) - self.sizes)[rows], sizes)
        segments = starts + (runs(sizes * 0, sizes) * strides).astype(np.int64)
        uses = self.uses[segments]
        # Words are put in the order of their vectors, so that the order of texts leaves no trace.
        used = np.unique(uses.indices)
        first, twin = distinct_rows(self.word_vectors[used])
        words = twin[np.searchsorted(used, uses.indices)]
        uses = csr_array((uses.data, words, uses.indptr), (len(segments), len(first)))
        vectors = self.text_vectors[rows], self.vectors[segments]
        return Bags(*vectors, sizes, self.word_vectors[used[first]], uses)

    def joined(self, other: Bags) -> Bags:
        """Return these texts and then the others. `only` removes the words that are there twice."""
        return Bags(
            np.vstack([self.text_vectors, other.text_vectors]),
            np.vstack([self.vectors, other.vectors]),
            np.concatenate([self.sizes, other.sizes]),
            np.vstack([self.word_vectors, other.word_vectors]),
            csr_array(block_diag([self.uses, other.uses])),
        )
