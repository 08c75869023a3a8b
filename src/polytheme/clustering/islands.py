"""Points that are unrelated to their cluster: tight groups of them (islands), and single ones.

A partition must put every point somewhere. Left there, they would get a theme that is not theirs.
"""

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import BLOCK, Bools, Floats, Ints, group_sums, unit
from polytheme.clustering.kmeans import renumbered
from polytheme.clustering.points import Points
from polytheme.settings import Settings


def part_islands(
    graph: csr_array, points: Points, labels: Ints, share: float, settings: Settings
) -> Ints:
    """Give new labels, after the others, to unrelated islands under this share of their cluster."""
    links = graph.tocoo()
    islands = _islands(links.row, links.col, points.vectors, labels, settings.island_cosine)
    sizes, starts = np.bincount(islands), islands[links.row]
    clusters = labels[np.unique(islands, return_index=True)[1]]
    leaving = np.bincount(starts, links.data * (starts != islands[links.col]))
    apart = leaving < settings.island_leak * np.bincount(starts, links.data)
    unrelated = _cosine_to_rest(points.vectors, islands, labels, clusters) < points.space.related
    # A handful of like texts occurs by chance, and more so in a large corpus.
    fewest = max(5, len(labels) / 2500)
    parted = apart & unrelated & (fewest <= sizes) & (sizes < share * np.bincount(labels)[clusters])
    return renumbered(np.where(parted[islands], labels.max() + 1 + islands, labels))


def find_outliers(points: Points, labels: Ints, settings: Settings) -> Bools:
    """Mark the points that have nothing in common with the rest of their cluster."""
    cosines = _cosine_to_rest(points.vectors, np.arange(len(labels)), labels, labels)
    # In a small corpus or cluster, the rest is too few points to judge by.
    judged = (len(labels) >= 1000) & (np.bincount(labels)[labels] > 10)
    return np.asarray(judged & (cosines < settings.outlier_cosine * points.space.unrelated))


def _islands(starts: Ints, ends: Ints, vectors: Floats, labels: Ints, cosine: float) -> Ints:
    """Number the parts of each cluster that links above this cosine hold together."""
    from scipy.sparse.csgraph import connected_components  # slow to import, and only a fit needs it

    inner = np.flatnonzero((starts < ends) & (labels[starts] == labels[ends]))
    strong = np.concatenate(
        [
            block[np.einsum("ij,ij->i", vectors[starts[block]], vectors[ends[block]]) > cosine]
            for block in np.array_split(inner, 1 + len(inner) // BLOCK)
        ]
    )
    links = csr_array((np.ones(len(strong)), (starts[strong], ends[strong])), (len(labels),) * 2)
    return np.asarray(connected_components(links, directed=False)[1])


def _cosine_to_rest(vectors: Floats, parts: Ints, labels: Ints, clusters: Ints) -> Floats:
    """Compare each part's mean with that of the rest of its cluster, which `clusters` gives."""
    ones = np.ones(len(labels))
    sums = group_sums(vectors, parts, ones, len(clusters))
    rest = group_sums(vectors, labels, ones, int(labels.max()) + 1)[clusters] - sums
    return np.asarray((unit(sums) * unit(rest)).sum(axis=1))
