"""Ridge regression."""

import numpy as np
from threadpoolctl import threadpool_limits

from polytheme.arrays import Floats


def ridge(inputs: Floats, targets: Floats, weights: Floats | None = None) -> Floats:
    """Return inputs' columns x targets' columns of coefficients, with a penalty of 1."""
    weighted = inputs if weights is None else inputs * weights[:, None]
    # Threads change the order of sums, and so the last bits of the result.
    with threadpool_limits(1):
        return np.linalg.solve(weighted.T @ inputs + np.eye(inputs.shape[1]), weighted.T @ targets)
