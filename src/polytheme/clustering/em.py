"""Probabilistic fuzzy relational clustering: EM with a PageRank per cluster as likelihood."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array, diags_array

from polytheme.arrays import Bools, Floats, Ints
from polytheme.cores import on_all_cores
from polytheme.settings import Settings

_CELLS = 300_000  # of the memberships, for one core to walk at a time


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
        parts = np.array_split(
            memberships / sizes, min(1 + memberships.size // _CELLS, count), axis=1
        )
        likelihood = np.hstack(on_all_cores(partial(_walk, step, settings), parts))
        prior = sizes.mean() * (sizes / sizes.mean()) ** settings.prior_power
        odds = np.square(prior * likelihood)
        memberships = odds / (odds.sum(axis=1, keepdims=True) + settings.background**2)
        memberships[hubs] = crisp[hubs]
    return memberships


def _walk(step: csr_array, settings: Settings, restart: Floats) -> Floats:
    """Return the likelihoods in some clusters. Each has its own walk, so cores can share them."""
    rank = restart = np.ascontiguousarray(restart)
    for _ in range(settings.walk_steps):
        # The likelihood leaves out the restart, so that a point does not vote for itself.
        likelihood: Floats = step @ rank
        rank = (1 - settings.damping) * restart + settings.damping * likelihood
    return likelihood
