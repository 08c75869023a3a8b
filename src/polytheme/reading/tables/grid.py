"""The rows of a sheet or a delimited file, before the table is found among them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from polytheme.reading.table import cell_text

VALUE = re.compile(r"[-+]?\d[\d\s.,:/TZ-]*")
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


def filled_records(grid: Iterable[Record]) -> Iterator[Record]:
    """Drop empty rows, and mark each record that follows one."""
    records = _after_gaps(grid)
    top = list(islice(records, TOP_RECORDS))
    # Gaps count only when they are rare, since in a double-spaced file they separate nothing.
    meant = sum(gap for _, gap in top) <= max(2, len(top) / 4)
    for record, gap in chain(top, records):
        record.after_gap = gap and meant
        yield record


def _after_gaps(grid: Iterable[Record]) -> Iterator[tuple[Record, bool]]:
    gap = begun = False
    for row, record in enumerate(grid, 1):
        if record.width:
            record.row = row
            yield record, gap and begun
            begun = True
        gap = not record.width
