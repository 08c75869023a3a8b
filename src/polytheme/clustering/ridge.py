"""Ridge regression."""

import numpy as np

from polytheme.arrays import Floats
from polytheme.cores import one_thread


def ridge(inputs: Floats, targets: Floats, penalty: float = 1) -> Floats:
    """Return inputs' columns x targets' columns of coefficients."""
    with one_thread():
        return _solve(inputs, inputs.T @ targets, penalty)


def ridge_operator(inputs: Floats, penalty: float) -> Floats:
    """Return the matrix that turns any targets into their coefficients."""
    # With fewer rows than columns, the dual form gives the same matrix from a smaller system.
    if len(inputs) < inputs.shape[1]:
        return _solve(inputs.T, inputs, penalty).T
    return _solve(inputs, inputs.T, penalty)


def _solve(inputs: Floats, right: Floats, penalty: float) -> Floats:
    return np.linalg.solve(inputs.T @ inputs + penalty * np.eye(inputs.shape[1]), right)
