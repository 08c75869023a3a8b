"""Read CSV and TSV as people save them: any usual separator, with titles and empty rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from polytheme.errors import InputError
from polytheme.reading.table import Table, fold, is_text_name

_SEPARATORS = "\t;,|"
_RECORDS_JUDGED = 200
_TITLE_ROWS = 20
_HEADING = re.compile(r"(?:text|answer|response|comment|review|feedback)s?", re.IGNORECASE)
_VALUE = re.compile(r"[-+]?\d[\d\s.,:/TZ-]*")


class _Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def width(self) -> int:
        """The number of cells up to the last that holds something."""
        return max((n + 1 for n, cell in enumerate(self.cells) if cell.strip()), default=0)


def read_delimited(text: str, source: str, wanted: str | None) -> Table:
    """Return the table under the header. `wanted` names a column that the header must have."""
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    separator = _separator(text, wanted)
    if separator is None:
        return _one_column(text, source, wanted)
    records = [record for record in _read(text, separator, source) if record.width]
    start = _header_place(records, wanted)
    (_, header), body = records[start], records[start + 1 :]
    if not (wanted and _names(header, wanted)) and _is_data(header, body):
        header, body = [""] * len(header), records[start:]
    header, body = _fold_export_headers(header, body)
    for record in body:
        if record.width > len(header):
            raise InputError(
                f"Line {record.line} of {source} has {record.width} cells, but the header has "
                f"{len(header)}. Put double quotes around text that holds {separator!r}."
            )
    width = max(record.width for record in [_Record(0, header), *body])
    columns = [name.strip() or f"column {n + 1}" for n, name in enumerate(header[:width])]
    return Table(source, columns, [[*cells, *[""] * width][:width] for _, cells in body])


def _records(text: str, separator: str, strict: bool) -> Iterator[_Record]:
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, strict=strict, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield _Record(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(line) from error


def _read(text: str, separator: str, source: str) -> list[_Record]:
    try:
        return list(_records(text, separator, strict=True))
    except csv.Error as error:
        # Where no quote runs past its line, the quotes are just part of the text.
        lines = [line.rstrip("\r\n") for line in io.StringIO(text, newline="")]
        if not any(_opens_quote(line, separator) for line in lines):
            return [_Record(n + 1, _split_line(line, separator)) for n, line in enumerate(lines)]
        raise InputError(
            f"A quotation mark in the record at line {error} of {source} is not closed properly. "
            'Close it, and write a quotation mark inside quoted text as "".'
        ) from error


def _opens_quote(line: str, separator: str) -> bool:
    starts = any(cell.lstrip().startswith('"') for cell in line.split(separator))
    return starts and line.count('"') % 2 == 1


def _split_line(line: str, separator: str) -> list[str]:
    with suppress(csv.Error):
        return next(_records(line or " ", separator, strict=True)).cells
    return line.split(separator)


def _separator(text: str, wanted: str | None) -> str | None:
    """Return the separator that gives most records one width, or None for a single column."""
    best, best_score = None, 0.0
    for separator in _SEPARATORS:
        sample = islice(_records(text, separator, strict=False), _RECORDS_JUDGED)
        records = [record for record in sample if record.width]
        widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
        if not widths:
            continue
        width, count = widths.most_common(1)[0]
        header = records[_header_place(records, wanted)].cells
        # Prose has commas too, but with a space after them, and its heading has none.
        prose = text.count(separator + " ") > 0.9 * text.count(separator)
        named = any(is_text_name(cell) or _names([cell], wanted) for cell in header)
        headed = len(header) > 1 and named
        regular = count > 0.9 * len(records) and len(records[0].cells) == width and count > 4
        if headed or regular or (count > len(records) / 2 and len(header) > 1 and not prose):
            score = count / len(records) + headed + (len(header) == width) - prose / 2
            best, best_score = max((best, best_score), (separator, score), key=lambda b: b[1])
    return best


def _names(cells: list[str], wanted: str | None) -> bool:
    return wanted is not None and fold(wanted) in map(fold, cells)


def _header_place(records: list[_Record], wanted: str | None) -> int:
    """Skip titles and notes, which are narrower than the table or stand above a plain header."""
    widths = sorted(record.width for record in records[:_RECORDS_JUDGED])
    usual = widths[len(widths) * 2 // 3]
    top = records[:_TITLE_ROWS]
    wide = [n for n, record in enumerate(top) if record.width > 0.7 * usual] or [0]
    named = [n for n, record in enumerate(top) if _names(record.cells, wanted)]
    if not named and len(top[0].cells) > 1 and any(map(_HEADING.fullmatch, top[0].cells)):
        return 0
    if named:
        return next((n for n in named if n in wide), named[0])
    for n in wide[:3]:
        if not any(_VALUE.fullmatch(cell) for cell in top[n].cells):
            return n if n == wide[0] or any(map(is_text_name, top[n].cells)) else wide[0]
    return wide[0]


def _is_data(first: list[str], body: list[_Record]) -> bool:
    """Whether the first record is no header: it has numbers where the others do, and no name."""
    below = [record.cells for record in body[:_TITLE_ROWS]]
    numeric = [
        n
        for n in range(len(first))
        if below and all(n < len(cells) and _VALUE.fullmatch(cells[n]) for cells in below)
    ]
    values = all(_VALUE.fullmatch(first[n]) for n in numeric)
    return bool(numeric) and values and not any(map(is_text_name, first))


def _fold_export_headers(header: list[str], body: list[_Record]) -> tuple[list[str], list[_Record]]:
    """Take out the extra header rows of Qualtrics and SurveyMonkey, which are not answers."""
    second, third = ([*(r.cells for r in body[:2]), [], []])[:2]
    if any(cell.startswith('{"ImportId"') for cell in third):
        return header, body[2:]
    if header[0] == "V1" and second[:1] == ["ResponseID"]:
        return header, body[1:]
    if second[:1] == [""] and {"Open-Ended Response", "Response"} & set(second):
        below = [*second, *[""] * len(header)]
        return [name or part for name, part in zip(header, below, strict=False)], body[1:]
    return header, body


def _one_column(text: str, source: str, wanted: str | None) -> Table:
    """Read one cell a record. The first is the heading if it reads like one."""
    records = _read(re.sub(r"(?m)^[ \t]+(?=\r?$)", "", text), "\0", source)
    cells = ["\0".join(record.cells) for record in records if record.cells]
    top = [cell.strip() for cell in cells[:3]]
    named = [n for n, cell in enumerate(top) if _names([cell], wanted) or _HEADING.fullmatch(cell)]
    if named:
        return Table(source, [top[named[0]]], [[cell] for cell in cells[named[0] + 1 :]])
    headed = bool(top) and (
        len(top[0].split()) == 1 or top[0].endswith(("?", ":")) or is_text_name(top[0])
    )
    return Table(source, [top[0] if headed else "text"], [[cell] for cell in cells[headed:]])
