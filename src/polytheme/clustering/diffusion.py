"""A diffusion map: coordinates in which points are close if a random walk mixes them."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from polytheme.arrays import Floats, unit
from polytheme.settings import Settings


def diffuse(graph: csr_array, rng: np.random.Generator, settings: Settings) -> tuple[Floats, float]:
    """Return the map, and the number of regions that a short random walk does not leave.

    Smoothing random signals gives the map without an eigensolver. The energy left after
    t steps is the sum of the eigenvalues to the power 2t, to which each region adds about 1.
    """
    degrees = graph.sum(axis=1)
    scale = diags_array(degrees**-0.5)
    step = csr_array(scale @ graph @ scale)
    signals = rng.standard_normal((len(degrees), settings.diffusion_dimensions), np.float32)
    stationary = np.sqrt(degrees / degrees.sum())[:, None]
    signals -= stationary * (stationary * signals).sum(axis=0)
    energies = []
    for _ in range(settings.diffusion_steps):
        signals = step @ signals
        energies.append(1 + float(np.square(signals).sum()) / signals.shape[1])
    # A walk crosses a small graph in fewer steps.
    steps = np.interp(np.log10(len(degrees)), [1.5, 3.5], [1.3, 4])
    regions = float(np.exp(np.interp(steps - 1, range(len(energies)), np.log(energies))))
    return unit(signals), regions


def embed(graph: csr_array, diffusion_map: Floats, centred: Floats) -> Floats:
    """Join the map with the neighbours' mean vector, which relates regions that have no links."""
    return unit(np.hstack([diffusion_map, unit(graph @ centred)]))
