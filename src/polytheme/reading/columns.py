"""Read the columns that go with the text: groups, dates, numbers and labels."""

import ast
import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date, datetime

from polytheme.errors import InputError
from polytheme.reading.dates import parse_dates
from polytheme.reading.figures import parse_numbers
from polytheme.reading.table import Table, cell_text, fold

_MISSING = re.compile(
    r"[-–—.?_ ]*|#?n\.?/?a\.?|nan|nat|null|none|missing|unknown|skipped|refused|#.*[!?]|k\. ?a\."
    r"|(?:\d+\W+)?(?:no (?:answer|response|opinion)|not (?:applicable|sure|answered|rated)|dk"
    r"|(?:i )?do(?:n['’]?t| not) know|prefer not to \w+)"
)


def read_groups(table: Table, name: str) -> list[str | None]:
    """Return each row's group. Variants in case and spacing take their commonest spelling."""
    texts = [" ".join(cell_text(cell).split()) for cell in table.column(table.place(name))]
    spellings: dict[str, str] = {}
    for text, _ in Counter(sorted(texts)).most_common():
        spellings.setdefault(_plain(text), text)
    return [spellings[_plain(text)] or None for text in texts]


def read_dates(table: Table, name: str) -> list[date | None]:
    """Return each row's date. A year, quarter or month is its first day."""
    cells = table.column(table.place(name))
    typed = [cell.date() if isinstance(cell, datetime) else cell for cell in cells]
    return _parse(table, name, typed, parse_dates)


def read_numbers(table: Table, name: str) -> list[float | None]:
    """Return each row's number. A value label of SPSS gives its code."""
    place = table.place(name)
    cells, codes = table.column(place), table.about(place).codes
    typed = [
        codes.get(cell)
        if isinstance(cell, str) and not _is_missing(cell) and cell in codes
        else cell
        for cell in cells
    ]
    written = [None if isinstance(cell, int | float) else cell for cell in typed]
    return [
        float(cell) if isinstance(cell, int | float) and math.isfinite(cell) else number
        for cell, number in zip(typed, _parse(table, name, written, parse_numbers), strict=True)
    ]


def read_codes(table: Table, name: str) -> list[list[str]]:
    """Return each row's labels: a JSON list, or a cell with ";" between them."""
    codes = []
    for cell in table.column(table.place(name)):
        parts = _listed(cell_text(cell)) if not isinstance(cell, list) else cell
        codes.append(list(dict.fromkeys(filter(None, (fold(cell_text(part)) for part in parts)))))
    return codes


def _listed(cell: str) -> list[object]:
    """Read a list as JSON or Python writes it, or else part the text at semicolons."""
    if cell.strip().startswith("["):
        for parse in (json.loads, ast.literal_eval):
            with suppress(MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
                return list(parse(cell.strip()))
    return [*cell.split(";")]


def _plain(group: str) -> str:
    return fold(unicodedata.normalize("NFKC", group)).removesuffix(".")


def _is_missing(text: str) -> bool:
    return bool(_MISSING.fullmatch(fold(text)))


def _parse[Value](
    table: Table,
    name: str,
    cells: Iterable[object],
    parse: Callable[[list[str]], Mapping[str, Value]],
) -> list[Value | None]:
    """Parse the distinct values together, since one may show how the others are written."""
    texts = [unicodedata.normalize("NFKC", cell_text(cell)).strip() for cell in cells]
    try:
        values = parse([text for text in dict.fromkeys(texts) if not _is_missing(text)])
    except InputError as error:
        raise InputError(f"In column {name!r} of {table.source}, {error}") from error
    return [values.get(text) for text in texts]
