"""Turn a partition into a scorer, so that new vectors get memberships too."""

from dataclasses import replace

import numpy as np

from polytheme.arrays import Floats, group_sums, unit
from polytheme.clustering.kmeans import kmeans
from polytheme.clustering.points import Partition
from polytheme.clustering.ridge import ridge
from polytheme.clustering.scorer import Scorer, on_grid
from polytheme.settings import Settings

_MEMBERS_PER_PROTOTYPE = 10
_MOST_PROTOTYPES = 1200
_ITEMS_FOR_A_LINE, _LINE_SHARE = 400, 0.65


def fit_scorer(partition: Partition, settings: Settings) -> Scorer:
    """Cover each cluster with means of like members, which vote as those members would."""
    points, memberships = partition.points, partition.memberships
    vectors, weights = points.vectors, points.weights
    if not len(points):
        return Scorer(vectors, memberships)
    rng = partition.rng or np.random.default_rng(settings.seed)
    background = 1 - memberships.sum(axis=1, keepdims=True)
    clusters = np.hstack([memberships, background]).argmax(axis=1)
    size = max(_MEMBERS_PER_PROTOTYPE, len(vectors) / _MOST_PROTOTYPES)
    cells, count = np.zeros(len(vectors), np.int64), 0
    for cluster in np.unique(clusters):
        rows = np.flatnonzero(clusters == cluster)
        parts = kmeans(vectors[rows], weights[rows], round(len(rows) / size), rng, rounds=3)
        cells[rows] = count + parts
        count += int(parts.max()) + 1
    votes = group_sums(memberships, cells, weights / np.bincount(cells, weights)[cells], count)
    prototypes = unit(group_sums(vectors, cells, weights, count))
    scorer = Scorer(prototypes, on_grid(votes), floor=points.space.floor)
    return _with_ridge(scorer, vectors, memberships) if settings.ridge else scorer


def _with_ridge(scorer: Scorer, vectors: Floats, memberships: Floats) -> Scorer:
    """Let a ridge regression share the decision, the more so the more points it learns from.

    It sees both themes in a vector that mixes two, where prototypes see one or neither.
    """
    trust = len(vectors) / (len(vectors) + _ITEMS_FOR_A_LINE)
    slopes = ridge(np.hstack([vectors, np.ones((len(vectors), 1))]), on_grid(memberships))
    votes = on_grid(scorer.votes * (1 - _LINE_SHARE * trust))
    return replace(scorer, votes=votes, slopes=on_grid(trust * slopes))


def nearest_neighbour_scorer(partition: Partition) -> Scorer:
    """Make each point a prototype, so that it keeps the clusters that its method gave it.

    It keeps its strongest cluster, and its second too if that is nearly as strong.
    """
    memberships = partition.memberships
    ranks = np.argsort(np.argsort(-memberships, axis=1, kind="stable"), axis=1)
    kept = memberships * (ranks < 2) * (memberships >= 0.8 * memberships.max(axis=1, keepdims=True))
    votes = on_grid(kept / kept.sum(axis=1, keepdims=True))
    return Scorer(partition.points.vectors, votes, temperature=0.002, floor=0)
