"""Counts in words, for notices and reports."""

from collections.abc import Callable, Sequence


def plural(count: int, noun: str) -> str:
    """Return a count with its noun."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def first_few[Item](items: Sequence[Item], most: int, show: Callable[[Item], str] = str) -> str:
    """Name some items, and say how many more there are."""
    shown = ", ".join(map(show, items[:most]))
    return shown + f" and {len(items) - most:,} more" * (len(items) > most)
