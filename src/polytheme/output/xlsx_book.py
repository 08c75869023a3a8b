"""Write tables as the sheets of an Excel workbook, within Excel's limits.

The XML is written here because the libraries take a call for each cell, and nearly all cells are
the 0s and 1s of themes. A row of those can be written in one piece, many times as fast.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from html import escape
from itertools import chain, islice
from typing import Any

from polytheme.output.archive import Archive
from polytheme.output.xlsx_parts import STYLES, column_letters, other_parts, sheet_ends, sheet_path
from polytheme.reading.table import cell_text
from polytheme.safe import inert

Row = Sequence[Any]
# A sheet's headings, each with a style or a width.
Layout = list[tuple[str, str]]

# Excel's limits. It counts characters in UTF-16, and keeps 15 digits of a number.
MOST_ROWS, MOST_COLUMNS, _MOST_CHARACTERS, _MOST_DIGITS = 1_048_576, 16_384, 32_767, 15
PIECE = 16_000  # the characters in each part of a text that is too long for one cell
_DAY_ZERO, _DAY = datetime(1899, 12, 30), timedelta(days=1)
_FIRST_DAY = date(1900, 3, 1).toordinal()  # spreadsheet programs disagree on earlier dates
_LONG = "Long cells"
# Excel spells what XML cannot hold as _x001B_, so an underscore that looks like that is spelt too.
_SPELT = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


class Book:
    """Writes tables of any size and cells of any type, and never a formula or a link."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._sizes: dict[str, tuple[int, int]] = {}  # each sheet's columns and rows
        self._long: list[tuple[str, str, str]] = []
        self._sheet = ""  # the one that is being written

    def add(self, name: str, layout: Layout, rows: Iterable[Row], flags: range = range(0)) -> None:
        """Write a table. The columns `flags` hold only 0 and 1."""
        before, starts = len(self._sizes), range(0, len(layout), MOST_COLUMNS)
        for page in _pages(iter(rows)):
            held = [*page] if len(starts) > 1 else page
            for start in starts:
                number, block = len(self._sizes) - before, slice(start, start + MOST_COLUMNS)
                self._sheet = f"{name} {number + 1}" if number else name
                first, last = (max(edge - start, 0) for edge in (flags.start, flags.stop))
                self._write_sheet(layout[block], (row[block] for row in held), first, last)

    def finish(self) -> None:
        """Write the cells that were too long, and the parts that list the sheets."""
        if self._long:
            pieces = [
                [sheet, cell, start // PIECE + 1, text[start : start + PIECE]]
                for sheet, cell, text in self._long
                for start in range(0, len(text), PIECE)
            ]
            self.add(_LONG, [("sheet", ""), ("cell", ""), ("part", ""), ("text", "wide")], pieces)
        for path, xml in other_parts(self._sizes):
            self._archive.add(path, xml)

    def _write_sheet(self, layout: Layout, rows: Iterable[Row], first: int, last: int) -> None:
        """Write one sheet, whose flags are in the columns from `first` up to `last`."""
        columns = [(column_letters(n), STYLES.get(s, 0)) for n, (_, s) in enumerate(layout)]
        left, right, line = columns[:first], columns[last:], 1

        def cells(places: Sequence[tuple[str, int]], values: Row) -> str:
            return "".join(
                [
                    self._cell(f"{letters}{line}", value, style)
                    for (letters, style), value in zip(places, values, strict=False)
                    if value != ""
                ]
            )

        with self._archive.scratch() as body:
            headings = "".join(
                self._text(f"{letters}1", heading, STYLES["heading"])
                for (letters, _), (heading, _) in zip(columns, layout, strict=True)
            )
            body.write(f'<row r="1">{headings}</row>'.encode(errors="replace"))
            for line, row in enumerate(rows, 2):
                flags = row[first:last]
                middle = _flag_cells(f"{columns[first][0]}{line}", flags) if flags else ""
                xml = f'<row r="{line}">{cells(left, row)}{middle}{cells(right, row[last:])}</row>'
                body.write(xml.encode(errors="replace"))
            head, tail = sheet_ends([style for _, style in layout], line)
            self._sizes[self._sheet] = len(layout), line
            self._archive.add(sheet_path(len(self._sizes)), head, body, tail)

    def _cell(self, address: str, cell: object, style: int) -> str:
        if not isinstance(cell, str):
            if isinstance(cell, bool):
                return f'<c r="{address}" t="b"><v>{cell:d}</v></c>'
            if isinstance(cell, int) and abs(cell) < 10**_MOST_DIGITS:
                return f'<c r="{address}" s="{STYLES["whole"]}"><v>{cell}</v></c>'
            if isinstance(cell, float) and math.isfinite(cell):
                return f'<c r="{address}" s="{style}"><v>{cell}</v></c>'
            if isinstance(cell, date | time | timedelta) and (kind := _time_style(cell)):
                return f'<c r="{address}" s="{STYLES[kind]}"><v>{_days(cell)}</v></c>'
        text = cell_text(cell)
        # The quote prefix keeps "=1+1" from becoming a formula when someone edits the cell.
        return text and self._text(address, text, STYLES["text"] if inert(text) != text else style)

    def _text(self, address: str, text: str, style: int) -> str:
        if len(text) > PIECE and len(text.encode("utf-16-le", "replace")) > 2 * _MOST_CHARACTERS:
            self._long.append((self._sheet, address, text))
            text = f"{text[:PIECE]} [... whole on the sheet {_LONG}]"
        space = ' xml:space="preserve"' if text != text.strip() else ""
        xml = escape(_SPELT.sub(_spelt, text), quote=False)
        return f'<c r="{address}" s="{style}" t="inlineStr"><is><t{space}>{xml}</t></is></c>'


def _pages(rows: Iterator[Row]) -> Iterator[Iterable[Row]]:
    """Yield as many rows at a time as fit under a sheet's headings."""
    yield islice(rows, MOST_ROWS - 1)
    for row in rows:
        yield chain([row], islice(rows, MOST_ROWS - 2))


def _flag_cells(address: str, flags: Row) -> str:
    """Return a run of 0s and 1s. A cell without an address follows the one before it."""
    cells = bytes(flags).replace(b"\1", b"<c><v>1</v></c>").replace(b"\0", b"<c><v>0</v></c>")
    return f'<c r="{address}"{cells[2:].decode()}'


def _spelt(found: re.Match[str]) -> str:
    return f"_x{ord(found[0]):04X}_"


def _time_style(cell: date | time | timedelta) -> str | None:
    """Return the style of a date or time that Excel can hold as it is."""
    if getattr(cell, "tzinfo", None) or (isinstance(cell, date) and cell.toordinal() < _FIRST_DAY):
        return None
    if isinstance(cell, timedelta):
        return "duration" if cell >= timedelta() else None
    return next(kind.__name__ for kind in (datetime, date, time) if isinstance(cell, kind))


def _days(cell: date | time | timedelta) -> float:
    """Return the number by which Excel holds a date or a time."""
    if isinstance(cell, time):
        cell = datetime.combine(_DAY_ZERO, cell)
    if isinstance(cell, date):
        cell = cell - _DAY_ZERO if isinstance(cell, datetime) else cell - _DAY_ZERO.date()
    return cell / _DAY
