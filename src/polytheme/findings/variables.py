"""The other variables of a study, such as groups and weights, and their conversion to arrays."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Bools, Floats, Ints
from polytheme.errors import InputError

MOST_SEGMENTS = 500


@dataclass(frozen=True)
class Column[T]:
    """A value for each row, with None for a missing value."""

    name: str
    values: Sequence[T | None]


@dataclass(frozen=True)
class Earlier:
    """The wave that a model was fitted on."""

    counts: Mapping[int, int]  # by theme id, unweighted
    base: int
    rows: bool = False  # True if `base` counts all rows, including blank ones
    name: str = ""
    # If both waves are weighted: for each theme, the sums of weights that `tally` gives.
    tallies: Mapping[int, Floats] | None = None


class Parts(NamedTuple):
    """A division of the rows."""

    names: list[str]
    places: Ints  # each row's part, or -1


def numbers(column: Column[float]) -> Floats:
    """Return the values, with NaN for the missing."""
    return np.array([np.nan if value is None else value for value in column.values], np.float64)


def check_weights(column: Column[float]) -> Column[float]:
    """Refuse a negative or infinite weight."""
    weights = numbers(column)
    if len(wrong := np.flatnonzero((weights < 0) | np.isinf(weights))):
        raise InputError(
            f"The weight in row {wrong[0] + 1:,} of {column.name!r} is {weights[wrong[0]]:g}. "
            "A weight is a finite number, 0 or more: correct it, or choose another column."
        )
    return column


def answer_weights(column: Column[float] | None, answered: Bools) -> Floats:
    """Return each row's weight. It is 0 where the row is no answer, or has no weight."""
    if column is None:
        return answered.astype(np.float64)
    weights = np.nan_to_num(numbers(check_weights(column))) * answered
    if answered.any() and not weights.any():
        raise InputError(
            f"No answer has a weight above 0 in {column.name!r}. Choose another column."
        )
    return weights / weights.max() if weights.any() else weights


def segments(column: Column[str], used: Bools) -> Parts:
    """Divide the used rows by their value, largest segment first."""
    values = [
        (value or "").strip() if use else "" for value, use in zip(column.values, used, strict=True)
    ]
    sizes = Counter(filter(None, values))
    names = sorted(sizes, key=lambda name: (-sizes[name], name))
    place = {name: min(n, MOST_SEGMENTS - 1) for n, name in enumerate(names)}
    if len(names) > MOST_SEGMENTS:
        names[MOST_SEGMENTS - 1 :] = [f"({len(names) - MOST_SEGMENTS + 1:,} smaller segments)"]
    return Parts(names, np.array([place.get(value, -1) for value in values], np.int64))
