"""Ward's hierarchy over small cells of items. Unlike k-means, it hardly depends on its start."""

from dataclasses import dataclass

import numpy as np

from polytheme.arrays import Floats, Ints, group_sums
from polytheme.clustering.kmeans import settle

_CELL_ROUNDS, _POLISH_ROUNDS = 3, 2


@dataclass(frozen=True)
class Hierarchy:
    """Items in cells, and the order in which the cells merge."""

    vectors: Floats
    weights: Floats
    cells: Ints
    merges: list[tuple[int, int]]

    def cut(self, count: int) -> Ints:
        """Return the labels of at most `count` clusters, without gaps."""
        owners = np.arange(len(self.merges) + 1)
        for kept, absorbed in self.merges[: max(len(owners) - count, 0)]:
            owners[owners == absorbed] = kept
        return settle(self.vectors, self.weights, owners[self.cells], _POLISH_ROUNDS)


def build_hierarchy(
    vectors: Floats, weights: Floats, cell_count: int, rng: np.random.Generator
) -> Hierarchy:
    """Part unit vectors into cells around random ones, and merge the cells."""
    seeds = vectors[rng.permutation(len(vectors))[:cell_count]]
    cells = settle(vectors, weights, (vectors @ seeds.T).argmax(axis=1), _CELL_ROUNDS)
    sizes = np.bincount(cells, weights).astype(np.float64)
    # On this grid the products below are exact, whatever the number of threads.
    means = group_sums(vectors, cells, weights, len(sizes)) / sizes[:, None]
    means = np.rint(means * 2**16) / 2**16
    products = means @ means.T
    gaps = np.diag(products)[:, None] + np.diag(products) - 2 * products
    costs = gaps * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
    return Hierarchy(vectors, weights, cells, _ward(costs, sizes))


def _ward(costs: Floats, sizes: Floats) -> list[tuple[int, int]]:
    """Merge the cheapest pair again and again, by the Lance-Williams update.

    SciPy's linkage takes no weights.
    """
    np.fill_diagonal(costs, np.inf)
    rows, nearest, merges = np.arange(len(sizes)), costs.argmin(axis=1), []
    for _ in rows[1:]:
        a = int(costs[rows, nearest].argmin())
        b = int(nearest[a])
        joined = (sizes[a] + sizes) * costs[a] + (sizes[b] + sizes) * costs[b] - sizes * costs[a, b]
        costs[a] = costs[:, a] = joined / (sizes[a] + sizes[b] + sizes)
        costs[b] = costs[:, b] = np.inf
        sizes[a] += sizes[b]
        stale = (nearest == a) | (nearest == b)
        nearest[stale] = costs[stale].argmin(axis=1)
        merges.append((a, b))
    return merges
