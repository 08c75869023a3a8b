"""Probabilistic fuzzy relational clustering: EM with a PageRank per cluster as likelihood."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from polytheme.arrays import Bools, Floats, Ints
from polytheme.settings import Settings


def fit_memberships(
    graph: csr_array, labels: Ints, settings: Settings, fixed: Bools | bool = False
) -> Floats:
    """Turn a partition into points x clusters memberships. The rest of a row is background.

    The `fixed` points stay wholly in their clusters.
    """
    count = int(labels.max()) + 1
    step = csr_array(graph @ diags_array(1 / graph.sum(axis=1)))
    crisp = np.eye(count, dtype=np.float32)[labels]
    # Each cluster keeps its best-linked member for good, so that none dies out.
    hubs = ((graph @ crisp + 1) * crisp).argmax(axis=0)
    hubs = np.union1d(hubs, np.flatnonzero(fixed))
    memberships = crisp
    for _ in range(settings.em_rounds):
        sizes = memberships.sum(axis=0)
        rank = restart = memberships / sizes
        for _ in range(settings.walk_steps):
            # The likelihood leaves out the restart, so that a point does not vote for itself.
            likelihood = step @ rank
            rank = (1 - settings.damping) * restart + settings.damping * likelihood
        prior = sizes.mean() * (sizes / sizes.mean()) ** settings.prior_power
        odds = np.square(prior * likelihood)
        memberships = odds / (odds.sum(axis=1, keepdims=True) + settings.background**2)
        memberships[hubs] = crisp[hubs]
    return memberships
