"""Islands: tight groups of items, which may not belong in the cluster that they were put in."""

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Bools, Floats, Ints, group_sums, unit
from polytheme.clustering.kmeans import renumbered
from polytheme.clustering.points import Space

# An island is held together by links this far above "related", and few of its links leave it.
_BRIDGE, _APART = 0.15, 0.25
_FEWEST_STRAYS, _ITEMS_PER_STRAY = 5, 2500
_LINKS = 512
# One item says less than an island does, so it must be still less like its cluster to be alien.
_ALONE = 0.8


def part_strays(
    graph: csr_array, vectors: Floats, labels: Ints, space: Space, share: float
) -> tuple[Ints, Bools]:
    """Give new labels, after the others, to islands that are unrelated to their cluster.

    A partition must put them somewhere, and they would be coded with a theme that is not theirs.
    An island stays if it has this `share` of its cluster. Also mark the items of smaller or looser
    islands that have nothing at all in common with their cluster.
    """
    islands, apart = _find(graph, vectors, labels, space)
    sizes, ones = np.bincount(islands), np.ones(len(labels))
    homes = labels[np.unique(islands, return_index=True)[1]]
    own = group_sums(vectors, islands, ones, len(sizes))
    rest = group_sums(vectors, labels, ones, int(labels.max()) + 1)[homes] - own
    likeness = (unit(own) * unit(rest)).sum(axis=1)
    minor = sizes < share * np.bincount(labels)[homes]
    fewest = max(_FEWEST_STRAYS, len(labels) / _ITEMS_PER_STRAY)
    stray = minor & apart & (likeness < space.related) & (fewest <= sizes)
    alien = minor & ~stray & (likeness < space.unrelated * np.where(sizes > 1, 1, _ALONE))
    return renumbered(np.where(stray[islands], labels.max() + 1 + islands, labels)), alien[islands]


def keep_whole(graph: csr_array, vectors: Floats, old: Ints, new: Ints, space: Space) -> Ints:
    """Move each small island of an old partition to the new cluster that has most of it."""
    islands, apart = _find(graph, vectors, old, space)
    small = np.bincount(islands) < len(new) / (new.max() + 1) / 2
    homes = csr_array((np.ones(len(new)), (islands, new))).argmax(axis=1)
    return renumbered(np.where((apart & small)[islands], homes[islands], new))


def _find(graph: csr_array, vectors: Floats, labels: Ints, space: Space) -> tuple[Ints, Bools]:
    """Return each item's island within its cluster, and whether each island stands apart."""
    links = graph.tocoo()
    a, b = (ends[labels[links.row] == labels[links.col]] for ends in (links.row, links.col))
    blocks = (slice(n, n + _LINKS) for n in range(0, len(a) + 1, _LINKS))
    cosines = np.concatenate([np.einsum("ij,ij->i", vectors[a[n]], vectors[b[n]]) for n in blocks])
    bridges = cosines > space.related + _BRIDGE
    islands = _components(a[bridges], b[bridges], len(labels))
    ends = islands[links.row]
    leaving = np.bincount(ends, links.data * (ends != islands[links.col]))
    return islands, leaving < _APART * np.bincount(ends, links.data)


def _components(a: Ints, b: Ints, size: int) -> Ints:
    """Number the connected parts of a graph whose links run both ways.

    SciPy's routine takes longer to import than a thousand texts take to cluster.
    """
    roots = np.arange(size)
    while (roots[a] != roots[b]).any():
        np.minimum.at(roots, roots[a], roots[b])
        while (roots != roots[roots]).any():
            roots = roots[roots]
    return renumbered(roots)
