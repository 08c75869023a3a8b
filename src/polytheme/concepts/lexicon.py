"""A corpus's word concepts, reduced to a few hundred dimensions by latent semantic analysis."""

import hashlib
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array, diags_array

from polytheme.arrays import Floats, Ints, unit
from polytheme.concepts.formulas import rarity
from polytheme.cores import one_thread

Bag = Mapping[str, int]

_DIMENSIONS = 256
_MOST_WORDS = 15_000
_POWER_STEPS = 2


@lru_cache(maxsize=2**17)
def _key(word: str) -> int:
    return int.from_bytes(hashlib.blake2b(word.encode(), digest_size=7).digest())


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The words that two documents or more have. It holds their hashes, not their spelling."""

    keys: Ints
    idf: Floats
    projection: Floats  # words x dimensions

    @cached_property
    def _columns(self) -> dict[int, int]:
        return {key: n for n, key in enumerate(self.keys.tolist())}

    def weigh(self, bags: Sequence[Bag]) -> csr_array:
        """Return bags x words tf-idf weights, with the logarithm of tf."""
        columns = np.array([self._columns.get(_key(w), -1) for bag in bags for w in bag], np.int64)
        tf = np.array([count for bag in bags for count in bag.values()], np.float32)
        rows, known = np.repeat(np.arange(len(bags)), [*map(len, bags)]), columns >= 0
        weights = (1 + np.log(tf[known])) * self.idf[columns[known]]
        return csr_array((weights, (rows[known], columns[known])), (len(bags), len(self.keys)))

    def importance(self, bag: Bag) -> dict[str, float]:
        """Return each word's weight in its document. A word that every document has gets 0."""
        columns = {word: self._columns.get(_key(word)) for word in bag}
        return {
            word: 0 if n is None else (1 + math.log(bag[word])) * (self.idf.item(n) - 1)
            for word, n in columns.items()
        }

    def project(self, bags: Sequence[Bag]) -> Floats:
        """Return a unit vector for each bag."""
        return unit(self.weigh(bags) @ self.projection)


def fit_lexicon(bags: Sequence[Bag], seed: int) -> Lexicon:
    """Find the directions in which documents' words vary most, by randomised SVD."""
    df = Counter(word for bag in bags for word in bag)
    common = sorted((-count, _key(word)) for word, count in df.items() if count > 1)
    counts, keys = np.array(common[:_MOST_WORDS], np.int64).reshape(-1, 2).T
    idf = rarity(-counts, len(bags)).astype(np.float32)
    table = Lexicon(keys, idf, np.empty(0)).weigh(bags)
    table = diags_array(np.maximum((table * table).sum(axis=1), 1) ** -0.5) @ table
    # Use fewer dimensions than documents where possible. With as many, the projection would
    # memorise the documents instead of relating their words.
    width = min(_DIMENSIONS, len(keys), max(len(bags) // 4, 8), len(bags))
    basis = np.random.default_rng(seed).standard_normal((len(bags), width + 20), np.float32)
    with one_thread():
        for _ in range(_POWER_STEPS):
            basis = np.linalg.qr(table @ (table.T @ basis))[0]
        words = table.T @ basis
        energies, axes = (part[..., ::-1][..., :width] for part in np.linalg.eigh(words.T @ words))
        projection = words @ (axes * (energies > 1e-4) / np.sqrt(np.maximum(energies, 1e-4)))
    return Lexicon(keys, idf, projection.astype(np.float16).astype(np.float32))
