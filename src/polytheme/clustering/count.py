"""How many clusters to take, where the user does not say."""

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Floats, Ints, group_sums
from polytheme.clustering.hierarchy import Hierarchy
from polytheme.clustering.points import Points
from polytheme.settings import Settings

# Per level of detail: a factor on the number of clusters, and the most clusters.
DETAIL = {"coarse": (0.45, 25), "normal": (1, 200), "fine": (2.1, 400)}


def ceiling(regions: float, settings: Settings) -> int:
    """Return the most clusters that a graph of so many regions can get."""
    factor, most = DETAIL[settings.detail]
    return min(most, round(factor * settings.rate_range[1] * regions))


def share_inside(graph: csr_array, hierarchy: Hierarchy, regions: float) -> float:
    """Cut at a little over one cluster a region, and return the share of links inside clusters."""
    labels, links = hierarchy.cut(max(round(1.2 * regions), 1)), graph.tocoo()
    return float(links.data[labels[links.row] == labels[links.col]].sum() / links.data.sum())


def choose_cut(
    points: Points, hierarchy: Hierarchy, regions: float, inside: float, settings: Settings
) -> Ints:
    """Return the labels at the level of the hierarchy that suits the graph."""
    (factor, most), top = DETAIL[settings.detail], ceiling(regions, settings)
    rates = [*settings.small_rates, np.interp(inside, settings.inside_range, settings.rate_range)]
    rate = float(np.interp(np.log(len(points)), np.log(settings.small_sizes), rates))
    if points.space.by_subject:  # its clusters are joined afterwards, so they can start small
        rate = settings.subject_rate
    count = max(min(most, round(factor * rate * regions)), 1)
    labels, least = hierarchy.cut(count), settings.least_cohesion * points.space.related
    # A corpus on many subjects is blurred too, but a few large clusters would mean nothing in it.
    while _cohesion(points.vectors, labels) < least and count < top:
        labels = hierarchy.cut(count := min(round(count * 1.3) + 1, top))
    return labels


def _cohesion(vectors: Floats, labels: Ints) -> float:
    """Return the mean cosine of a point to the points of its cluster."""
    sizes = np.bincount(labels)
    sums = group_sums(vectors, labels, np.ones(len(labels)), len(sizes))
    return float((np.square(sums).sum(axis=1) / sizes).sum() / len(labels))
