"""From vectors to a scorer: graph, first partition, EM, prototypes."""

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.clustering.em import grade
from polytheme.clustering.graph import build_graph, centre
from polytheme.clustering.partition import Partition, pairs
from polytheme.clustering.scorer import Scorer, freeze
from polytheme.clustering.start import (
    KMEANS_ROUNDS,
    KMEANS_STARTS,
    diffuse,
    join_rewordings,
    partition,
)

# Per level of detail: clusters for each region of the graph, and the most clusters.
_DETAIL = {"coarse": (0.5, 25), "normal": (1.2, 100), "fine": (2.5, 250)}


def fit_scorer(
    vectors: Floats, groups: Ints, counts: Ints, clusters: int | None, detail: str, seed: int
) -> tuple[Scorer, Partition]:
    """Cluster unit vectors that each occur `counts` times.

    Vectors of one group come from one sentence, so their likeness proves nothing.
    """
    empty = np.zeros((0, 0), np.float32)
    nothing = Scorer(vectors[:0], empty), Partition(empty, 0)
    if not len(vectors):
        return nothing
    rows = np.ascontiguousarray(vectors + 0).view(f"V{vectors[0].nbytes}").ravel()
    _, kept, copies = np.unique(rows, return_index=True, return_inverse=True)
    vectors, groups, counts = vectors[kept], groups[kept], np.bincount(copies, counts)
    centred = centre(vectors, vectors)
    graph = build_graph(vectors, centred, groups, counts)
    linked = np.flatnonzero(graph.sum(axis=1) > 0)
    if not len(linked):
        return nothing
    graph, vectors, centred = graph[linked][:, linked], vectors[linked], centred[linked]
    # Copies count for more, but a stock phrase must not drown the other themes.
    weights = np.sqrt(counts[linked]).astype(np.float32)
    rng = np.random.default_rng(seed)
    places, regions = diffuse(graph, rng)
    per_region, most = _DETAIL[detail]
    count = clusters or max(1, min(most, round(per_region * regions)))
    labels = partition(graph, places, centred, weights, min(count, len(linked)), rng)
    if clusters is None:
        labels = join_rewordings(vectors, labels)
    memberships = grade(graph, labels)
    cost = pairs(len(kept)) + len(linked) * count * KMEANS_STARTS * KMEANS_ROUNDS
    return freeze(vectors, memberships, weights, rng), Partition(memberships, cost)
