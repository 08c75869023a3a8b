"""Answers as the text sources of a REFI-QDA project, and the user's columns as its variables."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from polytheme.findings import Study
from polytheme.output.typed_columns import typed_column
from polytheme.output.unique_names import Names
from polytheme.reading.table import Table, cell_text, tidy_number

# XML forbids all of these but the last, a byte order mark, which importers drop and then miscount.
_UNSAFE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff\ufeff]")
_NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|]')
_LONGEST_NAME = 60
_TYPES = {"boolean": "Boolean", "date": "Date", "datetime": "DateTime"}


class Source(NamedTuple):
    """A row's text, and the themes and the tones of its spans, by their start and end."""

    row: int
    name: str
    text: str
    spans: dict[tuple[int, int], list[int | str]]


class Attribute(NamedTuple):
    """A variable of the cases, with each row's value as XML writes it."""

    name: str
    description: str
    type: str  # one of the standard's
    values: Sequence[str | None]


def safe(text: str) -> str:
    """Put a space for each character that a project cannot hold."""
    return _UNSAFE.sub(" ", text)


def source_names(study: Study) -> dict[int, str]:
    """Name each row that is not blank. QualCoder makes a file of each name."""
    heading, result, names = study.heading, study.result, Names()
    rows = heading.rows or range(1, len(result.texts) + 1)
    digits = len(str(rows[-1]))  # leading zeros keep the sources in order

    def name(row: int) -> str:
        if isinstance(given := rows[row], int):
            return f"Row {given:0{digits}}"
        words = _NOT_IN_FILE_NAMES.sub("-", " ".join(safe(given).split()))
        return words[:_LONGEST_NAME].strip() or f"Record {row + 1}"

    kept = (row for row, status in enumerate(result.status) if status != "blank")
    return {row: names.take(name(row)) for row in kept}


def source_of(study: Study, row: int, name: str) -> Source:
    """Return a row as a source. Its lines end in LF, since programs disagree on CRLF's length."""
    result = study.result
    text, tones = result.texts[row], result.sentiment(row) if study.opinions else {}
    dropped = [found.start() for found in re.finditer("\r\n", text)]
    spans: dict[tuple[int, int], list[int | str]] = {}
    for id in result.labels[row]:
        # A theme that no words show in particular is given to the whole answer.
        shown = [(item.start, item.end) for item in result.evidence(row) if item.theme == id]
        for span in shown or [(0, len(text))]:
            start, end = (offset - bisect_left(dropped, offset) for offset in span)
            spans.setdefault((start, end), []).extend([id, *tones.get(id, ())[:1]])
    return Source(row, name, safe(re.sub("\r\n?", "\n", text)), spans)


def attributes(table: Table, study: Study) -> Iterator[Attribute]:
    """Yield the user's other columns, and then each row's status."""
    names = Names()
    for place, heading in enumerate(table.columns):
        cells = table.column(place)
        if heading == study.question and (*map(cell_text, cells),) == study.result.texts:
            continue
        name = names.take(" ".join(safe(heading).split()) or f"column {place + 1}")
        yield Attribute(name, safe(table.about(place).wording), *_typed(cells))
    yield Attribute(names.take("status"), "Coding status", "Text", study.result.status)


def _typed(cells: Sequence[object]) -> tuple[str, list[str | None]]:
    kind, values, labels = typed_column(cells)
    if kind == "number" and not labels:
        whole = all(value is None or value % 1 == 0 for value in values)
        return "Integer" if whole else "Float", [*map(_written, values)]
    if kind in _TYPES:
        return _TYPES[kind], [*map(_written, values)]
    return "Text", [safe(cell_text(cell)).strip() or None for cell in cells]


def _written(value: object) -> str | None:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float):  # the standard's decimals have no exponent
        return f"{Decimal(str(tidy_number(value))):f}"
    return cell_text(value) or None
