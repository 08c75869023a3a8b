"""Weighted k-means on unit vectors, with the same result on any number of threads."""

import numpy as np

from polytheme.arrays import Floats, Ints, group_sums, unit

_SEED_POOL = 1500


def kmeans(
    vectors: Floats, weights: Floats, count: int, rng: np.random.Generator, starts: int, rounds: int
) -> Ints:
    """Return the best of several partitions. Labels run from 0 without gaps."""
    best, best_fit = np.zeros(len(vectors), np.int64), -np.inf
    for _ in range(starts if count > 1 else 0):
        centres = _spread(vectors, weights, count, rng)
        for _ in range(rounds):
            cosines = vectors @ centres.T
            labels = cosines.argmax(axis=1)
            centres = unit(group_sums(vectors, labels, weights, count))
        if (fit := (cosines.max(axis=1) * weights).sum()) > best_fit:
            best, best_fit = labels, fit
    return np.unique(best, return_inverse=True)[1]


def _spread(vectors: Floats, weights: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Choose first centres by greedy k-means++, from a sample."""
    drawn = rng.permutation(len(vectors))[: max(_SEED_POOL, 10 * count)]
    vectors, weights = vectors[drawn], weights[drawn]
    chosen = []
    gaps = np.full(len(vectors), 2, np.float32)
    for _ in range(count):
        mass = np.cumsum(gaps * weights, dtype=np.float64)
        tries = np.searchsorted(mass, rng.random(2 + int(np.log(count))) * mass[-1])
        after = np.clip(1 - vectors[tries] @ vectors.T, 0, gaps)
        winner = (after * weights).sum(axis=1).argmin()
        chosen.append(tries[winner])
        gaps = after[winner]
    return vectors[chosen]
