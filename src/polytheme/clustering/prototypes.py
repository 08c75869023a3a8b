"""Turn a partition into a scorer, so that new vectors get memberships too."""

from dataclasses import replace

import numpy as np

from polytheme.arrays import Floats, group_sums, unit
from polytheme.clustering.kmeans import kmeans
from polytheme.clustering.points import Partition
from polytheme.clustering.ridge import ridge
from polytheme.clustering.scorer import Scorer, on_grid
from polytheme.settings import Settings


def fit_scorer(partition: Partition, settings: Settings) -> Scorer:
    """Summarise each cluster by k-means centres, which vote with their points' memberships."""
    points, memberships = partition.points, partition.memberships
    vectors, weights = points.vectors, points.weights
    if not len(points):
        return Scorer(vectors, memberships)
    rng = np.random.default_rng(settings.seed)
    background = 1 - memberships.sum(axis=1, keepdims=True)
    clusters = np.hstack([memberships, background]).argmax(axis=1)
    size = max(settings.prototype_size, len(vectors) / settings.most_prototypes)
    cells, count = np.zeros(len(vectors), np.int64), 0
    for cluster in np.unique(clusters):
        rows = np.flatnonzero(clusters == cluster)
        parts = kmeans(
            vectors[rows], weights[rows], round(len(rows) / size), rng, settings.kmeans_rounds
        )
        cells[rows] = count + parts
        count += int(parts.max()) + 1
    votes = group_sums(memberships, cells, weights / np.bincount(cells, weights)[cells], count)
    prototypes = unit(group_sums(vectors, cells, weights, count))
    scorer = Scorer(prototypes, on_grid(votes), floor=points.space.floor)
    return _with_ridge(scorer, vectors, memberships, settings)


def _with_ridge(scorer: Scorer, vectors: Floats, memberships: Floats, settings: Settings) -> Scorer:
    """Let a ridge regression share the decision, with a weight that grows with the sample.

    It sees both themes in a vector that mixes two, where prototypes see one or neither.
    """
    if not (weight := len(vectors) / (len(vectors) + settings.ridge_points)):
        return scorer
    slopes = ridge(np.hstack([vectors, np.ones((len(vectors), 1))]), on_grid(memberships))
    # The regression hardly sees a tiny cluster, so its vote alone must be able to give a label.
    tiny = memberships.sum(axis=0) < settings.prototype_size
    votes = on_grid(scorer.votes * np.maximum(1 - settings.ridge_share * weight, 0.4 * tiny))
    return replace(scorer, votes=votes, slopes=on_grid(weight * slopes))


def nearest_neighbour_scorer(partition: Partition) -> Scorer:
    """Make each point a prototype, so that it keeps the clusters that its method gave it.

    It keeps its strongest cluster, and its second too if that is nearly as strong.
    """
    memberships = partition.memberships
    ranks = np.argsort(np.argsort(-memberships, axis=1, kind="stable"), axis=1)
    kept = memberships * (ranks < 2) * (memberships >= 0.8 * memberships.max(axis=1, keepdims=True))
    votes = on_grid(kept / kept.sum(axis=1, keepdims=True))
    return Scorer(partition.points.vectors, votes, temperature=0.002, floor=0)
