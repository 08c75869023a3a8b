"""The rows of a sheet or a delimited file, before the table is found among them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from polytheme.reading.table import cell_text

VALUE = re.compile(r"[-+]?\d[\d\s.,:/TZ-]*")
# What stands in a column of numbers for a respondent who gave none.
NO_VALUE = re.compile(
    r"#?n\.?/?a\.?|null|none|-+|unknown|refused|anonymous|not (?:sure|applicable)|prefer not .*"
    r"|(?:i )?do(?:n['’]?t| not) know",
    re.IGNORECASE,
)
TOP_RECORDS = 5000  # a table's layout is judged from this many records at its top


class Record:
    """One row of cells."""

    __slots__ = ("after_gap", "cells", "line", "row", "width")

    def __init__(self, line: int, cells: Sequence[object]) -> None:
        self.line, self.cells, self.after_gap = line, cells, False
        self.row = line  # less than the line, once a cell above has held a line break
        self.width = len(cells)  # up to the last cell that holds something
        while self.width and not cell_text(cells[self.width - 1]).strip():
            self.width -= 1

    @property
    def texts(self) -> list[str]:
        """The cells as text."""
        return [cell_text(cell) for cell in self.cells]

    @property
    def contents(self) -> list[str]:
        """The cells that hold something."""
        return [text.strip() for text in self.texts if text.strip()]

    @property
    def filled(self) -> int:
        """How many cells hold something."""
        return len(self.contents)

    @property
    def has_values(self) -> bool:
        """Whether a cell is a number or a date."""
        return any(map(VALUE.fullmatch, self.contents))

    @property
    def summary(self) -> str:
        """The row in one line, for a notice."""
        return " ".join(self.contents)


def is_key(text: str) -> bool:
    """Whether a cell could be an id, a number or a date."""
    coded = text.isascii() and len(text.split()) == 1 and any(map(str.isdigit, text))
    return coded or bool(VALUE.fullmatch(text))


def filled_records(grid: Iterable[Record]) -> Iterator[Record]:
    """Drop empty rows, and mark each record that follows one."""
    records = _after_gaps(grid)
    top = list(islice(records, TOP_RECORDS))
    # Gaps count only when they are rare, since in a double-spaced file they separate nothing.
    if sum(record.after_gap for record in top) <= max(2, len(top) / 4):
        return chain(top, records)
    return map(_without_gap, chain(top, records))


def _after_gaps(grid: Iterable[Record]) -> Iterator[Record]:
    last = None
    for row, record in enumerate(grid, 1):
        if record.width:
            record.row, record.after_gap = row, last not in (None, row - 1)
            last = row
            yield record


def _without_gap(record: Record) -> Record:
    record.after_gap = False
    return record
