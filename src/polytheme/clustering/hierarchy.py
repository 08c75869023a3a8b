"""Ward's hierarchy over small cells of points. Unlike k-means, it hardly depends on its start."""

from dataclasses import dataclass

import numpy as np

from polytheme.arrays import Floats, Ints, group_sums
from polytheme.clustering.kmeans import nearest_centres, refine


@dataclass(frozen=True)
class Hierarchy:
    """Points in cells, and the order in which the cells merge."""

    vectors: Floats
    weights: Floats
    cells: Ints
    merges: list[tuple[int, int]]
    rounds: int  # of k-means, which smooths the borders that the cells leave

    def cut(self, count: int) -> Ints:
        """Return the labels of at most `count` clusters, without distances."""
        owners = np.arange(len(self.merges) + 1)
        for kept, absorbed in self.merges[: max(len(owners) - count, 0)]:
            owners[owners == absorbed] = kept
        return refine(self.vectors, self.weights, owners[self.cells], self.rounds)


def build_hierarchy(
    vectors: Floats, weights: Floats, cell_count: int, rounds: int, rng: np.random.Generator
) -> Hierarchy:
    """Group unit vectors into cells by k-means from a random start, and merge the cells."""
    seeds = vectors[rng.permutation(len(vectors))[:cell_count]]
    cells = refine(vectors, weights, nearest_centres(vectors, seeds), rounds)
    sizes = np.bincount(cells, weights).astype(np.float64)
    # On this grid the products below are exact, whatever the number of threads.
    means = group_sums(vectors, cells, weights, len(sizes)) / sizes[:, None]
    means = np.rint(means * 2**16) / 2**16
    products = means @ means.T
    distances = np.diag(products)[:, None] + np.diag(products) - 2 * products
    costs = distances * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
    return Hierarchy(vectors, weights, cells, _ward(costs, sizes), rounds)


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
