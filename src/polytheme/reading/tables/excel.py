"""Read the sheets of a workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import mode
from typing import Any

from polytheme.reading.sheets import sheet_named
from polytheme.reading.table import Table, tidy_number
from polytheme.reading.tables.grid import Record
from polytheme.reading.tables.header import find_table
from polytheme.reading.tables.stray_cells import check_spans, claims_vast_sheet

_PADDED = r"(00+)(?:;@)?"


def read_excel(
    data: bytes, source: str, wanted: Sequence[str], sheet: str | None
) -> dict[str, Table]:
    """Return the table of the named sheet, or else of each visible one."""
    grids = read_grids(data, source, sheet)
    return {name: _table(grid, f"{source} ({name!r})", wanted) for name, grid in grids.items()}


def read_grids(data: bytes, source: str, sheet: str | None) -> dict[str, list[list[object]]]:
    """Return all the cells of the named sheet, or else of each visible one."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [meta for meta in book.sheets_metadata if meta.typ == SheetTypeEnum.WorkSheet]
    names = [meta.name for meta in sheets if meta.visible == SheetVisibleEnum.Visible]
    if sheet is not None:
        names = [sheet_named([meta.name for meta in sheets], sheet, source)]
    if claims_vast_sheet(data):
        with _streamed(data) as streamed:
            check_spans(streamed, names, source)
    grids: dict[str, list[list[Any]]] = {}
    for name in names:
        cells = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = cells.to_python(skip_empty_area=False, empty_as_none=True)
        grids[name] = [row if _is_empty(row) else [*map(tidy_number, row)] for row in rows]
    if _has_padded_numbers(data):
        _restore_zeros(data, grids)
    return grids


def _is_empty(row: list[Any]) -> bool:
    return row.count(None) == len(row)


def _table(grid: list[list[object]], source: str, wanted: Sequence[str]) -> Table:
    grid = [[] if _is_empty(row) else row for row in grid]
    # A title often starts further left than its table, so rows with a single cell are ignored when
    # finding the left margin.
    used = [[n for n, cell in enumerate(row) if cell is not None] for row in grid]
    starts = [places[0] for places in used if len(places) > 1]
    margin = min(starts) if starts else mode([places[0] for places in used if places] or [0])
    rows = (
        row if places and places[0] < margin else row[margin:]
        for row, places in zip(grid, used, strict=True)
    )
    return find_table((Record(n + 1, row) for n, row in enumerate(rows)), source, wanted)


def _has_padded_numbers(data: bytes) -> bool:
    if not data.startswith(b"PK"):
        return False
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        styles = archive.read("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else b""
    return bool(re.search(f'formatCode="{_PADDED}"'.encode(), styles))


@contextmanager
def _streamed(data: bytes) -> Iterator[Any]:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        yield openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)


def _restore_zeros(data: bytes, grids: dict[str, list[list[object]]]) -> None:
    """Write numbers that Excel shows with leading zeros as text."""
    # Only openpyxl gives number formats, but it is ten times slower than calamine.
    with _streamed(data) as book:
        for name, grid in grids.items():
            book[name].reset_dimensions()
            for row, cells in zip(grid, book[name].iter_rows(), strict=False):
                for n, (value, cell) in enumerate(zip(row, cells, strict=False)):
                    if type(value) is int and (zeros := re.fullmatch(_PADDED, cell.number_format)):
                        row[n] = f"{value:0{len(zeros[1])}}"
