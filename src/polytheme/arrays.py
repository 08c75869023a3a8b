"""Array types, and arithmetic that gives the same bits in any batch or thread count."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]

BLOCK = 2048  # rows that are scored at once, which bounds the memory that scoring takes
_GRID = 2048


def unit(vectors: Floats) -> Floats:
    """Scale rows to length 1, and round them to multiples of 1/2048.

    Every partial sum in a product of two such rows is a multiple of 2**-22 below 4, which
    float32 holds exactly. So cosines do not depend on the order in which BLAS adds.
    """
    lengths = np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True))
    scaled = vectors * (_GRID / np.maximum(lengths, 1e-6))
    rounded: Floats = np.rint(scaled, out=scaled).astype(np.float32, copy=False)
    rounded /= _GRID
    return rounded


def to_grid(vectors: Floats) -> bytes:
    """Return unit vectors in two bytes a number, without loss."""
    return (vectors * _GRID).astype(np.int16).tobytes()


def from_grid(data: bytes) -> Floats:
    """Undo `to_grid`, but for the shape."""
    return np.frombuffer(data, np.int16) / np.float32(_GRID)


def group_sums(rows: Floats, groups: Ints, weights: Floats | Ints, count: int) -> Floats:
    """Return each group's weighted sum of rows, added in row order."""
    picker = csr_array((weights, (groups, np.arange(len(groups)))), (count, len(groups)))
    sums: Floats = picker.astype(np.float32) @ rows
    return sums


def runs(starts: Ints, sizes: Ints) -> Ints:
    """Return the numbers of several ranges, one range after the other."""
    return np.asarray(np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum()))


def group_max(table: Floats, rows: Ints, sizes: Ints) -> Floats:
    """Return the highest values in each run of `rows` of a table, or zeros for an empty run."""
    # Longest runs first, so that each step works on one slice. That is far quicker than `reduceat`.
    order = np.argsort(-sizes, kind="stable")
    starts, longer = (np.cumsum(sizes) - sizes)[order], len(sizes) - np.cumsum(np.bincount(sizes))
    highest = np.zeros((len(sizes), table.shape[1]), table.dtype)
    for depth, count in enumerate(longer[:-1].tolist()):
        values = table[rows[starts[:count] + depth]]
        highest[:count] = np.maximum(highest[:count], values, out=values) if depth else values
    return highest[np.argsort(order)]


def distinct_rows(vectors: Floats) -> tuple[Ints, Ints]:
    """Return where each distinct row first stands, in order of their bytes, and which each is."""
    # Adding 0 turns -0.0 into 0.0, so that equal vectors have equal bytes.
    as_bytes = np.ascontiguousarray(vectors + 0).view(f"V{vectors.shape[1] * vectors.itemsize}")
    _, first, twin = np.unique(as_bytes.ravel(), return_index=True, return_inverse=True)
    return first, twin


def group_means(rows: Floats, groups: Ints, count: int) -> Floats:
    """Return the mean row of each of `count` groups, or zeros for one that is empty."""
    return group_sums(rows, groups, 1 / np.bincount(groups)[groups], count)
