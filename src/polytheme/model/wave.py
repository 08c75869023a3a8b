"""What a model keeps of the wave that it was fitted on, beyond its counts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats


class Wave(NamedTuple):
    """The name of the fitted file and, if its answers had weights, their sums."""

    name: str
    # For each set of clusters that some answers have: their number, and their weights' sum and
    # sum of squares.
    sums: Sequence[tuple[Sequence[int], Sequence[float]]] = ()

    @classmethod
    def weighted(cls, name: str, answers: Iterable[tuple[tuple[int, ...], float]]) -> Wave:
        """Add up answers, each given as its clusters and its weight."""
        sums = defaultdict[tuple[int, ...], list[float]](list)
        for clusters, weight in answers:
            if weight > 0:
                sums[clusters].append(weight)
        rows = sorted(sums.items())
        return cls(name, [(key, [len(w), sum(w), sum(x * x for x in w)]) for key, w in rows])

    def tally(self, clusters: Iterable[int]) -> Floats:
        """Return the three sums over the answers that have any of some clusters, and over all."""
        wanted, table = {*clusters}, np.array([sums for _, sums in self.sums], np.float64)
        have = [not wanted.isdisjoint(columns) for columns, _ in self.sums]
        return np.array([table[have].sum(axis=0), table.sum(axis=0)])
