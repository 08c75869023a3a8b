"""A theme, as users see it."""

from dataclasses import dataclass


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


@dataclass(frozen=True)
class Net:
    """A parent of themes. A row counts once, however many of them it has."""

    name: str
    themes: tuple[int, ...]
    count: int
