"""How many clusters to take, where the user does not say."""

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Floats, Ints, group_sums
from polytheme.clustering.hierarchy import Hierarchy
from polytheme.clustering.points import Space

# Per level of detail: a factor on the number of clusters, and the most clusters.
DETAIL = {"coarse": (0.45, 25), "normal": (1, 200), "fine": (2.1, 400)}
# Clusters for each region of the graph. With these shares of the links inside them, clusters are
# blurred or distinct, and so fewer or more are taken.
_USUAL_RATE = 1.2
_INSIDE, _RATES = (0.72, 0.80), (0.45, 1.6)
# A small graph says little about how distinct its regions are, so its size sets the rate.
_SIZES, _SMALL_RATES = (60, 300, 1000, 5000), (1.15, 1.4, 1.4)
_COHESION = 0.6  # the least, as a share of the cosine that counts as related


def ceiling(regions: float, detail: str) -> int:
    """Return the most clusters that a graph of so many regions can get."""
    factor, most = DETAIL[detail]
    return min(most, round(factor * _RATES[1] * regions))


def distinctness(
    graph: csr_array, centred: Floats, hierarchy: Hierarchy, regions: float
) -> tuple[float, float]:
    """Cut at the usual rate. Return the share of links inside the clusters, and their cohesion."""
    labels, links = hierarchy.cut(max(round(_USUAL_RATE * regions), 1)), graph.tocoo()
    inside = links.data[labels[links.row] == labels[links.col]].sum() / links.data.sum()
    return float(inside), _cohesion(centred, labels)


def choose_cut(
    vectors: Floats, hierarchy: Hierarchy, regions: float, inside: float, detail: str, space: Space
) -> Ints:
    """Return the labels at the level of the hierarchy that suits the graph."""
    (factor, most), top = DETAIL[detail], ceiling(regions, detail)
    rates = [*_SMALL_RATES, np.interp(inside, _INSIDE, _RATES)]
    rate = float(np.interp(np.log(len(vectors)), np.log(_SIZES), rates))
    count = max(min(most, round(factor * rate * regions)), 1)
    labels = hierarchy.cut(count)
    # A corpus on many subjects is blurred too, but its coarse clusters would mean nothing.
    while _cohesion(vectors, labels) < _COHESION * space.related and count < top:
        labels = hierarchy.cut(count := min(round(count * 1.3) + 1, top))
    return labels


def _cohesion(vectors: Floats, labels: Ints) -> float:
    """Return the mean cosine of an item to the items of its cluster."""
    sizes = np.bincount(labels)
    sums = group_sums(vectors, labels, np.ones(len(labels)), len(sizes))
    return float((np.square(sums).sum(axis=1) / sizes).sum() / len(labels))
