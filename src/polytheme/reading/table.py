"""A table of records, as every reader gives it."""

import json
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import repeat
from typing import NamedTuple

from polytheme.errors import InputError
from polytheme.plurals import first_few
from polytheme.reading.packed import Packed
from polytheme.reading.variable import Variable


class About(NamedTuple):
    """What a survey export says about a column."""

    wording: str = ""
    is_open: bool | None = None
    codes: Mapping[str, float] = {}  # the number behind each label that only one code has
    variable: Variable | None = None  # its entry in the dictionary of an SPSS file

    @property
    def scale(self) -> dict[float, str]:
        """The label of each number that has one, unless it is declared to be missing."""
        if (its := self.variable) is None or its.is_string:
            return {}
        return {code: label for code, label in its.labels.items() if not its.is_missing(code)}


@dataclass(frozen=True)
class Table:
    """Records as read from a file. A cell is text, or in a typed format any value."""

    source: str
    columns: list[str]
    cells: Packed
    described: Mapping[int, About] = field(default_factory=dict)
    notes: Sequence[str] = ()  # what the reader left out
    numbers: Sequence[int] = ()  # each row's number in its file, where that is not 1, 2, 3 ...
    # In the shape of `cells`: the code behind each cell that shows something else, and else None.
    codes: Packed | None = None

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.cells)

    @property
    def row_numbers(self) -> Sequence[int]:
        """Each row's number, as a spreadsheet or an editor shows it."""
        return self.numbers or range(1, self.size + 1)

    def rows(self) -> Iterator[Sequence[object]]:
        """Yield each row's cells."""
        return zip(*map(self.cells.column, range(len(self.columns))), strict=True)

    def column(self, place: int) -> list[object]:
        """Return a column's cells."""
        return list(self.cells.column(place))

    def texts(self, place: int) -> list[str]:
        """Return a column's cells as text."""
        return [*map(cell_text, self.cells.column(place))]

    def code_rows(self) -> Iterator[Sequence[object]]:
        """Yield the codes behind each row's cells."""
        return zip(*map(self.column_codes, range(len(self.columns))), strict=True)

    def column_codes(self, place: int) -> Iterator[object]:
        """Yield the code behind each of a column's cells, or None where a cell has none."""
        return repeat(None, self.size) if self.codes is None else self.codes.column(place)

    def about(self, place: int) -> About:
        """Return what the file says about a column."""
        return self.described.get(place, About())

    def wording(self, place: int) -> str:
        """Return the question as it was asked, or else the column's name."""
        return self.about(place).wording or self.columns[place]

    def find(self, name: str) -> list[int]:
        """Return the places of the columns with this name.

        An exact match is tried first, then one that ignores case and spacing, then the wording.
        """
        places, folded = range(len(self.columns)), fold(name)
        return (
            [n for n in places if self.columns[n] == name]
            or [n for n in places if fold(self.columns[n]) == folded]
            or [n for n in places if fold(self.wording(n)) == folded]
        )

    def place(self, name: str) -> int:
        """Return the place of the one column with this name or wording."""
        places = self.find(name)
        if len(places) == 1:
            return places[0]
        wordings = [self.wording(n) for n in places]
        if len(set(wordings)) > 1:
            remedy = f"Name one by its wording: {listed(wordings)}."
        else:
            remedy = f"Its columns are {listed(self.columns)}."
        problem = f"{len(places)} columns" if places else "no column"
        raise InputError(f"{self.source} has {problem} called {name!r}. {remedy}")


def fold(name: str) -> str:
    """Return a name without regard to case and spacing."""
    return " ".join(name.casefold().split())


def loose(name: str) -> str:
    """Return a name without regard to case, spacing, Unicode form and a final full stop."""
    return fold(unicodedata.normalize("NFKC", name)).rstrip(".。 ")


def listed(names: Sequence[str]) -> str:
    """Return names for a message."""
    return first_few(names, 20, lambda name: repr(name[:80]))


def tidy_number(value: object) -> object:
    """Return a whole float as an int, NaN as None, and any other value as it is."""
    if not isinstance(value, float):
        return value
    if value != value:
        return None
    return int(value) if value.is_integer() and abs(value) < 1e16 else value


def cell_text(cell: object) -> str:
    """Return a cell as text: dates as ISO, whole numbers without ".0", lists as JSON."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool | list | dict):
        return json.dumps(cell, ensure_ascii=False, default=cell_text)
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(abs(cell).total_seconds(), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".rstrip("0").rstrip(".")
        return "-" * (cell.days < 0) + clock
    cell = tidy_number(cell)
    return "" if cell is None else str(cell)
