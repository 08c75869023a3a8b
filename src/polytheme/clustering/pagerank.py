"""Solve PR = (1 - d) + d P ∘ (Sᵀ (PR / S P)), with a column of P and of PR for each cluster."""

from collections.abc import Callable
from typing import Any

import numpy as np

from polytheme.arrays import Floats

_STEPS = 2000

# From links, memberships, a guess, the damping, and each column's precision.
type Solver = Callable[[Any, Floats, Floats, float, Floats], Floats]


def choose_solver(links: Any) -> Solver:
    """Return the quickest solver that suits a matrix."""
    # One product with random numbers shows symmetry without a copy of the matrix.
    probe = np.random.default_rng(0).random(links.shape[0])
    symmetric = np.allclose(links @ probe, links.T @ probe, rtol=1e-12, atol=0)
    return _conjugate_gradients if symmetric else _power_method


def _conjugate_gradients(
    links: Any, p: Floats, guess: Floats, damping: float, precision: Floats
) -> Floats:
    """With symmetric links, the system is symmetric if items are weighed by 1 / their degree."""
    # PageRank does not change with a column's scale, and a dying cluster's degrees would underflow.
    p = p / np.maximum(p.max(axis=0), 1e-300)
    weights = _reciprocal(p * (links @ p))
    passed, taken = p * weights, damping * p
    ranks = np.where(weights > 0, guess, 1 - damping)
    solved, columns = np.empty_like(guess), np.arange(p.shape[1])
    residual = direction = 1 - damping + taken * (links @ (passed * ranks)) - ranks
    size = _products(residual, residual, weights)
    for _ in range(_STEPS):
        # Most clusters need few steps, and leave the product as soon as they are solved.
        if not (moving := (np.abs(residual) > precision).any(axis=0) & (size > 0)).all():
            solved[:, columns] = ranks + residual
            columns, size, precision = columns[moving], size[moving], precision[moving]
            ranks, residual, direction, weights, passed, taken = (
                table[:, moving] for table in (ranks, residual, direction, weights, passed, taken)
            )
            if not len(columns):
                break
        image = direction - taken * (links @ (passed * direction))
        step = size / _products(direction, image, weights)
        ranks += step * direction
        residual, before = residual - step * image, size
        size = _products(residual, residual, weights)
        direction = residual + size / before * direction
    solved[:, columns] = ranks + residual
    return np.maximum(solved, 1 - damping)


def _power_method(
    links: Any, p: Floats, ranks: Floats, damping: float, precision: Floats
) -> Floats:
    share, last = _reciprocal(links @ p), None
    for _ in range(_STEPS):
        stepped: Floats = 1 - damping + damping * p * (links.T @ (ranks * share))
        change = stepped - ranks
        if (np.abs(change) <= precision).all():
            break
        ranks = stepped
        if last is not None:
            # Anderson acceleration: mix the last two steps so that their changes cancel most.
            turn = change - last[1]
            mix = (turn * change).sum(axis=0) / ((turn * turn).sum(axis=0) + 1e-300)
            ranks = np.maximum(stepped - mix * (stepped - last[0]), 1 - damping)
        last = stepped, change
    return stepped


def _reciprocal(degrees: Floats) -> Floats:
    """An item with no edges passes nothing on."""
    return np.asarray(np.divide(1, degrees, out=np.zeros_like(degrees), where=degrees > 1e-290))


def _products(first: Floats, second: Floats, weights: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij,ij->j", first, second, weights))
