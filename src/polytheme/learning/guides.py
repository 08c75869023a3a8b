"""Guides: the names, descriptions and examples that say what each code means."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, Ints, unit
from polytheme.clustering.ridge import ridge


class Guides(NamedTuple):
    """The vectors of all codes' guides, one code's after another's."""

    vectors: Floats
    weights: Floats  # a name counts for more than an example
    sizes: Ints  # how many each code has
    name_words: Floats  # each code's name as a word vector, or zeros

    @property
    def codes(self) -> Floats:
        """Guides x codes, with 1 for each guide's code."""
        return np.repeat(np.eye(len(self.sizes)), self.sizes, axis=0)


@dataclass(frozen=True, eq=False)
class Directions:
    """For each code, the direction that tells its guides from those of the other codes."""

    mean: Floats  # of the corpus, which is subtracted from every vector
    of_texts: Floats
    of_words: Floats

    @classmethod
    def of(cls, guides: Guides, mean: Floats) -> Directions:
        """Regress each code on all the guides."""
        roots, words = np.sqrt(guides.weights)[:, None], guides.name_words
        # All names have something in common, being names. An intercept takes that up.
        inputs = np.hstack([unit(guides.vectors - mean), np.ones((len(roots), 1)) / 2])
        of_texts = unit(ridge(inputs * roots, guides.codes * roots)[:-1].T)
        of_words = unit(words - words.sum(axis=0) / (len(words) + 2)) * words.any(
            axis=1, keepdims=True
        )
        return cls(mean.astype(np.float32), of_texts, of_words)
