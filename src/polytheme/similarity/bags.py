"""The cosine of two bags of words over their union, for all pairs at once."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Floats

Bag = Sequence[str]
WordVectors = Callable[[Sequence[str]], Floats]

_BLOCK = 256


def bag_similarity(bags: Sequence[Bag], vectors: WordVectors, theta: float) -> Floats:
    """Return the similarity of each pair of bags: 0 if one is empty, and NaN if both are.

    The two vectors span the union of the pair's words. A bag's vector has 1 for each word in the
    bag. For any other word it has that word's best similarity to a word in the bag, or 0 if that
    does not exceed theta.
    """
    words = sorted({word for bag in bags for word in bag})
    place = {word: n for n, word in enumerate(words)}
    members = [sorted({place[word] for word in bag}) for bag in bags]
    sizes = np.array([len(bag_words) for bag_words in members], np.int64)
    columns = np.array([word for bag_words in members for word in bag_words], np.int64)
    holds = csr_array(
        (np.ones(len(columns), np.float32), columns, np.cumsum([0, *sizes])),
        (len(bags), len(words)),
    )
    meanings = vectors(words)
    dots, squares = np.empty((2, len(bags), len(bags)), np.float32)
    for start in range(0, len(bags), _BLOCK):
        block = slice(start, start + _BLOCK)
        # With B for `holds` and T for `best`: O = B Bᵀ, dots = T Bᵀ + B Tᵀ - O,
        # and squared lengths = |bag| + (T∘T) Bᵀ - O.
        best = _best_matches(members[block], meanings, theta)
        shared = (holds[block] @ holds.T).toarray()
        dots[block] = best @ holds.T - shared / 2
        squares[block] = np.square(best) @ holds.T - shared + sizes[block, None]
    dots += dots.T
    squares *= squares.T
    dots /= np.sqrt(np.maximum(squares, 1, out=squares), out=squares)
    similarity: Floats = np.minimum(dots, 1)
    similarity[np.ix_(sizes == 0, sizes == 0)] = np.nan
    return similarity


def _best_matches(bags: list[list[int]], meanings: Floats, theta: float) -> Floats:
    """Return bags x words: each word's best similarity to the bag, where that exceeds theta."""
    used = sorted({word for bag in bags for word in bag})
    cosines = meanings[used] @ meanings.T
    best = np.zeros((len(bags), len(meanings)), np.float32)
    for row, bag in zip(best, bags, strict=True):
        cosines[np.searchsorted(used, bag)].max(axis=0, initial=0, out=row)
        row[row <= theta] = 0
        row[bag] = 1
    return np.minimum(best, 1)
