"""The clusterers of the second paper, which work on a matrix of similarities."""

from collections.abc import Callable

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.clustering.kmeans import renumbered
from polytheme.clustering.points import Partition, Points, pairs
from polytheme.settings import Settings

_NEIGHBOURS = 5
_BISECTIONS = 12


def _as_cosines(similarity: Floats) -> Floats:
    """Scale similarities that have no bound, so that each item scores 1 against itself."""
    scale = np.maximum(np.diag(similarity), 1e-12) ** -0.5
    cosines: Floats = np.minimum(similarity * scale * scale[:, None], 1)
    np.fill_diagonal(cosines, 1)
    return cosines


def cluster_classic(points: Points, count: int, settings: Settings) -> Partition:
    """Part the points into `count` clusters, or as near to that as the method comes."""
    assert points.similarity is not None
    method, cosines = settings.method, _as_cosines(points.similarity)
    if len(cosines) < 2:
        labels: Ints = np.zeros(len(cosines), np.int64)
    elif method in ("ward", "complete"):
        labels = _agglomerate(cosines, method, count)
    else:
        order = np.random.default_rng(settings.seed).permutation(len(cosines))
        vote = _mean_link if method == "single-pass" else _neighbour_vote
        labels = _in_one_pass(cosines[np.ix_(order, order)], vote, count)[np.argsort(order)]
    memberships = np.eye(count, dtype=np.float32)[renumbered(labels)]
    return Partition(points, memberships, pairs(len(cosines)))


def _agglomerate(cosines: Floats, method: str, count: int) -> Ints:
    from scipy.cluster.hierarchy import cut_tree, linkage
    from scipy.spatial.distance import squareform

    distances = np.sqrt(2 - 2 * squareform(cosines, checks=False))
    return np.asarray(cut_tree(linkage(distances, method), min(count, len(cosines))).ravel())


# Given an item's cosines to the earlier ones and their labels: its best cluster, and how good.
_Vote = Callable[[Floats, Ints], tuple[int, float]]


def _mean_link(cosines: Floats, labels: Ints) -> tuple[int, float]:
    means = np.bincount(labels, cosines) / np.bincount(labels)
    return int(means.argmax()), float(means.max())


def _neighbour_vote(cosines: Floats, labels: Ints) -> tuple[int, float]:
    nearest = np.argpartition(-cosines, min(_NEIGHBOURS, len(cosines)) - 1)[:_NEIGHBOURS]
    return int(np.bincount(labels[nearest], cosines[nearest]).argmax()), float(cosines.max())


def _in_one_pass(cosines: Floats, vote: _Vote, count: int) -> Ints:
    """Each item joins its best cluster, or below a threshold starts one.

    The threshold is the lowest that gives `count` clusters, and no more than that are started.
    """

    def run(threshold: float) -> Ints:
        labels, used = np.zeros(len(cosines), np.int64), 1
        for item in range(1, len(cosines)):
            best, worth = vote(cosines[item, :item], labels[:item])
            starts = worth < threshold and used < count
            labels[item], used = used if starts else best, used + starts
        return labels

    low, high = 0.0, 1.0
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        low, high = (low, middle) if run(middle).max() + 1 == count else (middle, high)
    return run(high)
