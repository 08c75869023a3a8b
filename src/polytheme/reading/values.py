"""Turn what a caller passes as texts into rows."""

import os
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Ints
from polytheme.errors import InputError

MOST_CHARACTERS = 5_000_000


class Rows(NamedTuple):
    """Input rows. All work is done on the sorted distinct texts, so row order cannot matter."""

    texts: tuple[str, ...]
    distinct: list[str]
    places: Ints  # each row's place in `distinct`
    column: object = None  # the data frame column that the rows came from, if any

    @property
    def copies(self) -> Ints:
        """How many rows have each distinct text."""
        return np.bincount(self.places, minlength=len(self.distinct))


def read_rows(values: Iterable[object]) -> Rows:
    """Read a list, an iterator or a data frame's column."""
    if isinstance(values, Rows):
        return values
    whole = isinstance(values, str | bytes | os.PathLike | Mapping) or hasattr(values, "columns")
    if whole or not isinstance(values, Iterable):
        raise InputError(
            f"texts is one {type(values).__name__}. "
            'Pass a list of texts, or one column of a table, such as frame["answer"].'
        )
    texts = tuple(_text(value, row) for row, value in enumerate(values))
    distinct = sorted(set(texts))
    place = {text: n for n, text in enumerate(distinct)}
    places = np.array([place[text] for text in texts], np.int64)
    return Rows(texts, distinct, places, values if hasattr(values, "to_frame") else None)


def is_missing(value: object) -> bool:
    """Whether a value is None, NaN, or one of pandas's marks for no value."""
    marked = type(value).__name__ in ("NoneType", "NAType", "NaTType")
    return marked or (isinstance(value, Number) and value != value)


def _text(value: object, row: int) -> str:
    if isinstance(value, str):
        if len(value) > MOST_CHARACTERS:
            raise InputError(
                f"The text at index {row} has {len(value):,} characters, and the limit is "
                f"{MOST_CHARACTERS:,}. Split it into parts."
            )
        return str(value)
    if is_missing(value):
        return ""
    if isinstance(value, Iterable):
        raise InputError(
            f"The value at index {row} is of type {type(value).__name__}. Pass a str for each row."
        )
    return str(value)
