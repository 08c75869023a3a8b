"""Probabilistic fuzzy relational clustering: EM with a PageRank per cluster as likelihood."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from polytheme.arrays import Floats, Ints

_DAMPING = 0.85
_WALK_STEPS = 4
_ROUNDS = 3
# At full strength, the prior lets big clusters swallow small ones.
_PRIOR_POWER = 0.9
# The background's likelihood, where an ordinary item deep inside a cluster has about 1.
_BACKGROUND = 0.08


def fit_memberships(graph: csr_array, labels: Ints) -> Floats:
    """Turn a partition into items x clusters memberships. The rest of a row is background."""
    count = int(labels.max()) + 1
    step = csr_array(graph @ diags_array(1 / graph.sum(axis=1)))
    first = np.eye(count, dtype=np.float32)[labels]
    # Each cluster keeps its best-linked member for good, so that none dies out.
    anchors = ((graph @ first + 1) * first).argmax(axis=0)
    memberships = first
    for _ in range(_ROUNDS):
        sizes = memberships.sum(axis=0)
        rank = restart = memberships / sizes
        for _ in range(_WALK_STEPS):
            # The likelihood leaves out the restart, so that an item does not vote for itself.
            likelihood = step @ rank
            rank = (1 - _DAMPING) * restart + _DAMPING * likelihood
        prior = sizes.mean() * (sizes / sizes.mean()) ** _PRIOR_POWER
        odds = np.square(prior * likelihood)
        memberships = odds / (odds.sum(axis=1, keepdims=True) + _BACKGROUND**2)
        memberships[anchors] = first[anchors]
    return memberships
