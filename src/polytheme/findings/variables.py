"""The other variables of a study, such as groups and weights, and their conversion to arrays."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Bools, Floats, Ints
from polytheme.errors import InputError

MOST_SEGMENTS = 500
type Group = str | tuple[str, ...]  # a segment's name, or in a multi-select column several


@dataclass(frozen=True)
class Column[T]:
    """A value for each row, with None for a missing value."""

    name: str
    values: Sequence[T | None]
    note: str = ""  # says which missing-value codes were left out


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
    """Sets of rows, which may overlap."""

    names: list[str]
    places: list[tuple[int, ...]]  # each row's parts

    def pairs(self) -> tuple[Ints, Ints]:
        """Return a row and a part for each time that a row is in a part."""
        rows = np.repeat(np.arange(len(self.places)), np.fromiter(map(len, self.places), np.int64))
        return rows, np.fromiter(chain.from_iterable(self.places), np.int64)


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


def segments(column: Column[Group], used: Bools) -> Parts:
    """Put the used rows in a segment for each of their values, largest segment first."""
    values = [value if use else None for value, use in zip(column.values, used, strict=True)]
    counts, sizes = Counter(values), Counter[str]()
    chosen = {
        value: {name.strip() for name in ([value] if isinstance(value, str) else value or ())}
        - {""}
        for value in counts
    }
    for value, count in counts.items():
        sizes.update(dict.fromkeys(chosen[value], count))
    names = sorted(sizes, key=lambda name: (-sizes[name], name))
    place = {name: min(n, MOST_SEGMENTS - 1) for n, name in enumerate(names)}
    if len(names) > MOST_SEGMENTS:
        names[MOST_SEGMENTS - 1 :] = [f"({len(names) - MOST_SEGMENTS + 1:,} smaller segments)"]
    places = {value: tuple(sorted({place[name] for name in its})) for value, its in chosen.items()}
    return Parts(names, [places[value] for value in values])
