"""What a first partition is made from, and how it is tidied."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from polytheme.arrays import Floats, Ints, group_sums, unit
from polytheme.clustering.kmeans import renumbered

_DIMENSIONS = 192
_PLACE_STEPS = 10
# Two clusters whose members have this mean cosine only reword each other. A small corpus has too
# few texts to show a finer difference.
_SIZES, _REWORDING = (60, 1000), (0.48, 0.75)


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


def embed(graph: csr_array, places: Floats, centred: Floats, weight: float) -> Floats:
    """Join the map with the neighbours' mean vector, which relates regions that have no links."""
    return unit(np.hstack([weight * places, unit(graph @ centred)]))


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
