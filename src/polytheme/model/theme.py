"""A theme, as users see it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

# How many rows have each set of clusters, so that a merge or a net counts a row once.
type Overlaps = tuple[tuple[tuple[int, ...], int], ...]


@dataclass(frozen=True)
class Theme:
    """Something that several texts mention."""

    id: int  # kept for good, through edits and new data
    name: str
    count: int  # the rows that have this theme
    objects: tuple[str, ...]
    properties: tuple[str, ...]
    behaviours: tuple[str, ...]
    examples: tuple[str, ...]
    general: bool = field(default=False, kw_only=True)  # it holds the remarks that have no subject


@dataclass(frozen=True)
class Net:
    """A parent of themes. A row counts once, however many of them it has."""

    name: str
    themes: tuple[int, ...]
    count: int


def count_rows(overlaps: Overlaps, clusters: Iterable[int]) -> int:
    """Return the number of rows that have any of the clusters."""
    wanted = set(clusters)
    return sum(rows for columns, rows in overlaps if not wanted.isdisjoint(columns))
