"""Join the clusters on the same subject, and part popular answers that differ."""

from collections.abc import Iterable, Iterator

import numpy as np

from polytheme.arrays import Bools, Floats, Ints, group_sums, unit
from polytheme.clustering.kmeans import nearest_centres, renumbered
from polytheme.clustering.points import Points
from polytheme.settings import Settings


def link(means: Floats, sizes: Floats, cosines: Iterable[float]) -> Iterator[Ints]:
    """For each of some falling cosines, yield each row's group once no two groups are that alike.

    The two most alike are joined first. Their likeness is the weighted mean cosine of their rows.
    """
    likeness, sizes = (unit(means) @ unit(means).T).astype(np.float64), sizes.astype(np.float64)
    np.fill_diagonal(likeness, -np.inf)
    groups = np.arange(len(means))
    for least in cosines:
        while likeness.max(initial=-np.inf) >= least:
            a, b = sorted(np.unravel_index(likeness.argmax(), likeness.shape))
            joined = (sizes[a] * likeness[a] + sizes[b] * likeness[b]) / (sizes[a] + sizes[b])
            likeness[a] = likeness[:, a] = joined
            likeness[b] = likeness[:, b] = -np.inf
            sizes[a] += sizes[b]
            groups[groups == b] = a
        yield renumbered(groups)


def join_same_subject(centred: Floats, labels: Ints, cosine: float) -> Ints:
    """Join the clusters that differ from the corpus in the same direction."""
    sizes = np.bincount(labels)
    means = group_sums(centred, labels, np.ones(len(labels)), len(sizes))
    return np.asarray(next(link(means, np.ones(len(sizes)), [cosine]))[labels])


def are_popular(points: Points, settings: Settings) -> Bools:
    """Mark the answers that many people give, word for word."""
    fewest = max(settings.popular_rows, settings.popular_share * points.copies.sum())
    return np.asarray(points.copies >= fewest)


def part_popular(points: Points, labels: Ints, settings: Settings) -> Ints:
    """Give a cluster to each answer that many people give, unless a likelier one means the same.

    The graph has one point for "price" however many wrote it, and one point cannot make a cluster.
    """
    order, labels = np.argsort(-points.copies, kind="stable"), labels.copy()
    popular = order[are_popular(points, settings)[order]]
    for cluster in np.unique(labels[popular]).tolist():
        members, leaders = np.flatnonzero(labels == cluster), list[int]()
        for point in popular[labels[popular] == cluster].tolist():
            if (points.vectors[leaders] @ points.vectors[point] < settings.synonym_cosine).all():
                leaders.append(point)
        nearest = nearest_centres(points.vectors[members], points.vectors[leaders])
        labels[members] = np.where(nearest, labels.max() + nearest, cluster)
    return labels
