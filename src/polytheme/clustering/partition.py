"""What every clustering method returns."""

from typing import NamedTuple

from polytheme.arrays import Floats


class Partition(NamedTuple):
    """A clustering, and what it cost."""

    memberships: Floats  # items x clusters
    similarities: int  # how many it computed, between items or between an item and a centre
    blur: float = 0  # from 0 for distinct clusters, to 1 for ones that run into each other


def pairs(items: int) -> int:
    """Return the number of pairs of items."""
    return items * (items - 1) // 2
