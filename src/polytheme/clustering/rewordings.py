"""Join clusters that say the same thing in nearly the same words, as near-copies do."""

import numpy as np

from polytheme.arrays import Floats, Ints, group_sums
from polytheme.clustering.kmeans import renumbered
from polytheme.settings import Settings


def join_rewordings(vectors: Floats, labels: Ints, settings: Settings) -> Ints:
    """Join each cluster to the first earlier one whose points are, on average, very like its."""
    sizes = np.bincount(labels)
    means = group_sums(vectors, labels, 1 / sizes[labels], len(sizes))
    target = np.arange(len(sizes))
    # A small corpus has too few texts to show a fine difference, so its limit is lower.
    limit = np.interp(np.log(len(labels)), np.log([60, 1000]), settings.rewording_range)
    for cluster in range(len(sizes)):
        cosines = (means[:cluster] * means[cluster]).sum(axis=1)
        alike = np.flatnonzero((cosines > limit) & (target[:cluster] == np.arange(cluster)))
        if len(alike):
            target[cluster] = alike[0]
    return renumbered(target[labels])
