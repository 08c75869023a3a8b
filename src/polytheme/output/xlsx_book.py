"""Write tables as the sheets of an Excel workbook, within Excel's limits."""

import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from polytheme.reading.table import cell_text
from polytheme.safe import inert

Row = Sequence[object]

# Excel's limits. It counts characters in UTF-16, and keeps 15 digits of a number.
MOST_ROWS, MOST_COLUMNS, _MOST_CHARACTERS, _MOST_DIGITS = 1_048_576, 16_384, 32_767, 15
_PIECE = 16_000
_FIRST_DAY = date(1900, 3, 1).toordinal()  # spreadsheet programs disagree on earlier dates
_LONG = "Long cells"
_STYLES = {
    "heading": {"bold": True, "bg_color": "#E8EEF4", "text_wrap": True, "valign": "top"},
    "text": {"quote_prefix": True},
    "whole": {"num_format": "0"},
    "share": {"num_format": "0.0%"},
    "mean": {"num_format": "0.00"},
    "date": {"num_format": "yyyy-mm-dd"},
    "datetime": {"num_format": "yyyy-mm-dd hh:mm:ss"},
    "time": {"num_format": "hh:mm:ss"},
    "duration": {"num_format": "[h]:mm:ss"},
}
_WIDTHS = {"wide": 60, "name": 28}
# A sheet's headings, each with a style or a width.
Layout = list[tuple[str, str]]


class Book:
    """Writes tables of any size and cells of any type, and never a formula or a link."""

    def __init__(self, book: Any) -> None:
        self._book = book
        self._styles: Mapping[str, Any] = {n: book.add_format(s) for n, s in _STYLES.items()}
        self._long: list[tuple[str, str, str]] = []

    def add(self, name: str, layout: Layout, rows: Iterable[Row], flags: range = range(0)) -> None:
        """Write a table. The columns `flags` hold only 0 and 1."""
        blocks = [slice(n, n + MOST_COLUMNS) for n in range(0, len(layout), MOST_COLUMNS)]
        sheets = [self._sheet(name, n, layout[block]) for n, block in enumerate(blocks)]
        line = 0
        for cells in rows:
            if (line := line + 1) == MOST_ROWS:
                more = enumerate(blocks, len(sheets))
                sheets += [self._sheet(name, n, layout[block]) for n, block in more]
                line = 1
            for sheet, block in zip(sheets[-len(blocks) :], blocks, strict=True):
                block_cells = cells[block]
                first, last = (max(edge - block.start, 0) for edge in (flags.start, flags.stop))
                for column, cell in enumerate(block_cells[:first]):
                    self._write(sheet, line, column, cell)
                if block_cells[first:last]:
                    sheet.write_flags(line, first, block_cells[first:last])
                for column, cell in enumerate(block_cells[last:], last):
                    if cell != "":
                        self._write(sheet, line, column, cell)
        for sheet in sheets:
            sheet.autofilter(0, 0, sheet.dim_rowmax, sheet.dim_colmax)

    def close(self) -> None:
        if self._long:
            pieces = (
                [sheet, cell, start // _PIECE + 1, text[start : start + _PIECE]]
                for sheet, cell, text in self._long
                for start in range(0, len(text), _PIECE)
            )
            self.add(_LONG, [("sheet", ""), ("cell", ""), ("part", ""), ("text", "wide")], pieces)
        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, which callers report

    def _sheet(self, name: str, number: int, layout: Layout) -> Any:
        sheet = self._book.add_worksheet(f"{name} {number + 1}" if number else name, _Sheet)
        sheet.freeze_panes(1, 0)
        for column, (heading, style) in enumerate(layout):
            sheet.set_column(column, column, _WIDTHS.get(style, 18), self._styles.get(style))
            self._text(sheet, 0, column, heading, "heading")
        return sheet

    def _write(self, sheet: Any, line: int, column: int, cell: object) -> None:
        if isinstance(cell, bool):
            sheet.write_boolean(line, column, cell)
        elif isinstance(cell, int) and abs(cell) < 10**_MOST_DIGITS:
            sheet.write_number(line, column, cell, self._styles["whole"])
        elif isinstance(cell, float) and math.isfinite(cell):
            sheet.write_number(line, column, cell)
        elif isinstance(cell, (date, time, timedelta)) and (style := _time_style(cell)):
            sheet.write_datetime(line, column, cell, self._styles[style])
        elif text := cell_text(cell):
            # The quote prefix keeps "=1+1" from becoming a formula when someone edits the cell.
            self._text(sheet, line, column, text, "text" if inert(text) != text else "")

    def _text(self, sheet: Any, line: int, column: int, text: str, style: str) -> None:
        text = text.encode(errors="replace").decode()
        if len(text) > _PIECE and len(text.encode("utf-16-le")) > 2 * _MOST_CHARACTERS:
            self._long.append((sheet.name, xl_rowcol_to_cell(line, column), text))
            text = f"{text[:_PIECE]} [... whole on the sheet {_LONG}]"
        sheet.write_string(line, column, text, self._styles.get(style))


class _Sheet(Worksheet):  # type: ignore[misc]
    """Writes a row's 0s and 1s in one piece, since writing them singly takes most of the time."""

    _held: tuple[int, int, str] | None = None

    def write_flags(self, line: int, first: int, flags: Row) -> None:
        # Write the last flag through XlsxWriter, which also makes it flush the previous row. The
        # other flags are held as XML until `_write_cell` reaches that last cell.
        last = first + len(flags) - 1
        self.write_number(line, last, flags[-1])
        assert self._held is None, "XlsxWriter no longer calls _write_cell"
        self._held = line, last, _number_cells(line, first, tuple(flags[:-1]))

    def _write_cell(self, row: int, col: int, cell: object) -> None:
        if self._held and self._held[:2] == (row, col):
            self.fh.write(self._held[2])
            self._held = None
        super()._write_cell(row, col, cell)


def _number_cells(line: int, first: int, values: tuple[object, ...]) -> str:
    """Return the XML of a run of cells. A cell without an address follows the one before it."""
    return f'<c r="{xl_rowcol_to_cell(line, first)}"{_unplaced(values)[2:]}' if values else ""


@lru_cache(maxsize=4096)
def _unplaced(values: tuple[object, ...]) -> str:
    return "".join(f"<c><v>{value}</v></c>" for value in values)


def _time_style(cell: date | time | timedelta) -> str | None:
    """Return the style of a date or time that Excel can hold as it is."""
    if getattr(cell, "tzinfo", None) or (isinstance(cell, date) and cell.toordinal() < _FIRST_DAY):
        return None
    if isinstance(cell, timedelta):
        return "duration" if cell >= timedelta() else None
    return next(kind.__name__ for kind in (datetime, date, time) if isinstance(cell, kind))
