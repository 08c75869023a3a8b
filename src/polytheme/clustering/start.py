"""What a first partition is made from, and how it is tidied."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from polytheme.arrays import Bools, Floats, Ints, group_sums, unit
from polytheme.clustering.kmeans import renumbered
from polytheme.clustering.spaces import Space

_DIMENSIONS = 192
_PLACE_STEPS = 10
# Two clusters whose members have this mean cosine only reword each other. A small corpus has too
# few texts to show a finer difference.
_SIZES, _REWORDING = (60, 1000), (0.48, 0.75)
# An island is held together by links this far above "related", and few of its links leave it.
_BRIDGE, _APART = 0.15, 0.25
_FEWEST_STRAYS, _ITEMS_PER_STRAY = 5, 2500
_LINKS = 512
# One item says less than an island does, so it must be still less like its cluster to be alien.
_ALONE = 0.8


def diffuse(graph: csr_array, rng: np.random.Generator) -> tuple[Floats, float]:
    """Return a diffusion map of the items, and the number of regions that hold a walk.

    Smoothing random signals gives the map without an eigensolver. The energy left after
    t steps is the sum of the eigenvalues to the power 2t, to which each region adds about 1.
    """
    degrees = graph.sum(axis=1)
    scale = diags_array(degrees**-0.5)
    step = csr_array(scale @ graph @ scale)
    signals = rng.standard_normal((len(degrees), _DIMENSIONS), np.float32)
    steady = np.sqrt(degrees / degrees.sum())[:, None]
    signals -= steady * (steady * signals).sum(axis=0)
    energies = []
    for _ in range(_PLACE_STEPS):
        signals = step @ signals
        energies.append(1 + float(np.square(signals).sum()) / _DIMENSIONS)
    # A walk crosses a small graph in fewer steps.
    steps = np.interp(np.log10(len(degrees)), [1.5, 3.5], [1.3, 4])
    regions = float(np.exp(np.interp(steps - 1, range(_PLACE_STEPS), np.log(energies))))
    return unit(signals), regions


def embed(graph: csr_array, places: Floats, centred: Floats, space: Space) -> Floats:
    """Join the map with the neighbours' mean vector, which relates regions that have no links."""
    return unit(np.hstack([space.place_weight * places, unit(graph @ centred)]))


def join_rewordings(vectors: Floats, labels: Ints) -> Ints:
    """Join clusters that say the same thing in nearly the same words."""
    sizes = np.bincount(labels)
    means = group_sums(vectors, labels, 1 / sizes[labels], len(sizes))
    target = np.arange(len(sizes))
    limit = np.interp(np.log(len(labels)), np.log(_SIZES), _REWORDING)
    for cluster in range(len(sizes)):
        cosines = (means[:cluster] * means[cluster]).sum(axis=1)
        alike = np.flatnonzero((cosines > limit) & (target[:cluster] == np.arange(cluster)))
        if len(alike):
            target[cluster] = alike[0]
    return renumbered(target[labels])


def part_strays(
    graph: csr_array, vectors: Floats, labels: Ints, space: Space, share: float
) -> tuple[Ints, Bools]:
    """Give new labels, after the others, to islands that are unrelated to their cluster.

    A hierarchy must put them somewhere, and they would be coded with a theme that is not theirs.
    An island stays if it has this `share` of its cluster. Also mark the items of smaller or looser
    islands that have nothing at all in common with their cluster.
    """
    links = graph.tocoo()
    a, b = (ends[labels[links.row] == labels[links.col]] for ends in (links.row, links.col))
    blocks = (slice(n, n + _LINKS) for n in range(0, len(a) + 1, _LINKS))
    cosines = np.concatenate([np.einsum("ij,ij->i", vectors[a[n]], vectors[b[n]]) for n in blocks])
    bridges = cosines > space.related + _BRIDGE
    islands = _islands(a[bridges], b[bridges], len(labels))
    sizes, ones = np.bincount(islands), np.ones(len(labels))
    homes = labels[np.unique(islands, return_index=True)[1]]
    leaving = links.data * (islands[links.row] != islands[links.col])
    apart = np.bincount(islands[links.row], leaving) < _APART * np.bincount(
        islands[links.row], links.data
    )
    own = group_sums(vectors, islands, ones, len(sizes))
    rest = group_sums(vectors, labels, ones, int(labels.max()) + 1)[homes] - own
    likeness = (unit(own) * unit(rest)).sum(axis=1)
    minor = sizes < share * np.bincount(labels)[homes]
    fewest = max(_FEWEST_STRAYS, len(labels) / _ITEMS_PER_STRAY)
    stray = minor & apart & (likeness < space.related) & (fewest <= sizes)
    alien = minor & ~stray & (likeness < space.unrelated * np.where(sizes > 1, 1, _ALONE))
    return renumbered(np.where(stray[islands], labels.max() + 1 + islands, labels)), alien[islands]


def _islands(a: Ints, b: Ints, size: int) -> Ints:
    """Number the connected parts of a graph whose links run both ways.

    SciPy's routine takes longer to import than a thousand texts take to cluster.
    """
    roots = np.arange(size)
    while (roots[a] != roots[b]).any():
        np.minimum.at(roots, roots[a], roots[b])
        while (roots != roots[roots]).any():
            roots = roots[roots]
    return renumbered(roots)
