"""Refuse a sheet that a stray cell makes vast, since all the empty cells would take memory."""

import io
import re
import zipfile
from collections.abc import Sequence
from typing import Any

from polytheme.errors import InputError

_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_SMALL_AREA = 10_000_000
_LEAST_FILLED = 0.01


def claims_vast_sheet(data: bytes) -> bool:
    """Whether a sheet says that it spans far more cells than it can hold. This is quick."""
    if not data.startswith(b"PK"):
        return False
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.infolist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
                with archive.open(member) as file:
                    corner = _DIMENSION.search(file.read(4096))
                if corner and _area(*corner.groups()) > max(_SMALL_AREA, member.file_size):
                    return True
    return False


def check_spans(book: Any, names: Sequence[str], source: str) -> None:
    """Go through sheets of an openpyxl workbook, whose empty cells may only have a format."""
    for name in names:
        book[name].reset_dimensions()
        cells = [cell for row in book[name].iter_rows() for cell in row if cell.value is not None]
        if not cells:
            continue
        lowest, widest = cells[-1], max(reversed(cells), key=lambda cell: cell.column)
        if (area := lowest.row * widest.column) > max(_SMALL_AREA, len(cells) / _LEAST_FILLED):
            corners = " and ".join(dict.fromkeys([widest.coordinate, lowest.coordinate]))
            raise InputError(
                f"The sheet {name!r} of {source} spans {area:,} cells, nearly all empty, out to "
                f"{corners}. Delete what lies far from the table."
            )


def _area(letters: bytes, row: bytes) -> int:
    columns = sum((letter - 64) * 26**n for n, letter in enumerate(reversed(letters)))
    return int(columns * int(row))
