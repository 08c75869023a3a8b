"""Weighted k-means on unit vectors, with the same result on any number of threads."""

import numpy as np

from polytheme.arrays import BLOCK, Floats, Ints, group_sums, unit

_SEED_POOL = 1500  # the first centres are chosen among this many points


def kmeans(
    vectors: Floats, weights: Floats, count: int, rng: np.random.Generator, rounds: int
) -> Ints:
    """Return a partition whose labels run from 0 without gaps."""
    if count <= 1:
        return np.zeros(len(vectors), np.int64)
    labels = nearest_centres(vectors, _first_centres(vectors, weights, count, rng))
    return refine(vectors, weights, labels, rounds)


def refine(vectors: Floats, weights: Floats, labels: Ints, rounds: int) -> Ints:
    """Run rounds of Lloyd's algorithm, which moves each point to the nearest centre."""
    for _ in range(rounds):
        labels = renumbered(labels)
        centres = unit(group_sums(vectors, labels, weights, int(labels.max()) + 1))
        labels = nearest_centres(vectors, centres)
    return renumbered(labels)


def nearest_centres(vectors: Floats, centres: Floats) -> Ints:
    """Return each vector's nearest centre, without holding all their cosines at once."""
    blocks = np.array_split(vectors, 1 + len(vectors) // BLOCK)
    return np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])


def renumbered(labels: Ints) -> Ints:
    """Close the gaps between labels."""
    return np.unique(labels, return_inverse=True)[1]


def _first_centres(
    vectors: Floats, weights: Floats, count: int, rng: np.random.Generator
) -> Floats:
    """Choose first centres by greedy k-means++, from a sample."""
    drawn = rng.permutation(len(vectors))[: max(_SEED_POOL, 10 * count)]
    vectors, weights = vectors[drawn], weights[drawn]
    chosen = []
    distances = np.full(len(vectors), 2, np.float32)
    for _ in range(count):
        mass = np.cumsum(distances * weights, dtype=np.float64)
        tries = np.searchsorted(mass, rng.random(2 + int(np.log(count))) * mass[-1])
        after = np.clip(1 - vectors[tries] @ vectors.T, 0, distances)
        winner = (after * weights).sum(axis=1).argmin()
        chosen.append(tries[winner])
        distances = after[winner]
    return vectors[chosen]
