"""What the learner's regressions read of a text. Saved models depend on all of this file."""

from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, unit
from polytheme.learning.guides import Directions
from polytheme.learning.text_bags import Bags

_CHANCE = 0.25  # words with a lower cosine are unrelated
_COMMON_WORDS = 400


class Inputs(NamedTuple):
    """A row for each text, or for each segment."""

    vectors: Floats  # centred
    words: Floats  # for each common word, the best cosine of any of the row's words to it
    cosines: list[Floats]  # tables of rows x codes, which compare the row with the codes' guides

    def score(self, slopes: Floats) -> Floats:
        """Apply a regression's slopes: for the vector, the words, the cosines, and the intercept.

        The inputs and slopes lie on grids, so the sums are exact and the same in any batch.
        """
        table = np.hstack([self.vectors, self.words], dtype=np.float64)
        total = (table @ slopes[: table.shape[1]] + slopes[-1]).astype(np.float32)
        for cosines, slope in zip(self.cosines, slopes[table.shape[1] : -1], strict=True):
            total += cosines * slope
        return np.asarray(total)


def common_words(bags: Bags) -> Floats:
    """Return the vectors of the words that most segments use."""
    uses = np.bincount(bags.uses.indices, minlength=len(bags.word_vectors))
    return bags.word_vectors[np.argsort(-uses, kind="stable")[:_COMMON_WORDS]]


def segment_inputs(bags: Bags, directions: Directions, words: Floats) -> Inputs:
    """Read the segments. Their cosines to a code are the segment's own, and its best word's."""
    vectors = unit(bags.vectors - directions.mean)
    matches = (np.maximum(bags.word_vectors @ words.T - _CHANCE, 0) * 256).astype(np.uint8)
    best_words = bags.best_word(bags.word_vectors @ directions.of_words.T)
    cosines = [vectors @ directions.of_texts.T, best_words]
    return Inputs(vectors, bags.best_word(matches) / np.float32(256), cosines)


def text_inputs(bags: Bags, directions: Directions, segments: Inputs) -> Inputs:
    """Read the texts. Their cosines are the whole text's, and the best of its segments'."""
    vectors = unit(bags.text_vectors - directions.mean)
    cosines = [vectors @ directions.of_texts.T, *map(bags.best, segments.cosines)]
    return Inputs(vectors, bags.best(segments.words), cosines)
