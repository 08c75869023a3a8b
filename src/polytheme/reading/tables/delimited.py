"""Read CSV and TSV with any common separator, allowing for stray quotation marks in the text."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, starmap

from polytheme.errors import InputError
from polytheme.reading.guards import too_long
from polytheme.reading.headings import PLAIN_TEXT, is_text_name
from polytheme.reading.table import Table
from polytheme.reading.tables.grid import Record, filled_records
from polytheme.reading.tables.header import RECORDS_JUDGED, find_table, header_place, names_any
from polytheme.reading.text import Text
from polytheme.reading.values import MOST_CHARACTERS

_SEPARATORS = "\t;,|"
_NONE = "\0"  # as the separator of a single column


def read_delimited(text: Text, wanted: Sequence[str]) -> Table:
    """Return the table in a text. `wanted` names columns that its header may have."""
    return _parse(text, wanted, lambda grid: find_table(grid, text.source, wanted, blank=""))


def read_records(text: Text, wanted: Sequence[str]) -> list[Record]:
    """Return every record as it stands."""
    return _parse(text, wanted, list)


def is_delimited(text: Text, wanted: Sequence[str]) -> bool:
    """Whether a text is a table, and not one answer a line."""
    top = re.split(r"[\r\n]+", text.head().strip(), maxsplit=3)[:3]
    separator = _separator(text, wanted)
    first = [cell.strip(' "') for cell in top[0].split(separator or _NONE)]
    if names_any(first, wanted) or any(map(PLAIN_TEXT.fullmatch, first)):
        return True
    # In prose a comma is followed by a space, so a separator without one suggests a table.
    bare = rf"{re.escape(separator or '')}(?! |\d{{3}} |$)"
    return separator is not None and any(re.search(bare, line) for line in top)


def _as_one_cell(record: Record) -> Record:
    return record if len(record.cells) < 2 else Record(record.line, [_NONE.join(record.texts)])


def _cells(
    lines: Iterable[str], separator: str, source: str, strict: bool
) -> Iterator[tuple[int, list[str]]]:
    """Yield each record's first line and its cells."""
    csv.field_size_limit(max(csv.field_size_limit(), MOST_CHARACTERS))
    reader = csv.reader(lines, delimiter=separator, strict=strict, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise too_long(f"Line {line:,} of {source}") from error
        raise csv.Error(line) from error


def _parse[Made](
    text: Text, wanted: Sequence[str], make: Callable[[Iterator[Record]], Made]
) -> Made:
    """Make something of a text's records. Only a text whose quotes are unsound is read twice."""
    separator = _separator(text, wanted) or _NONE

    def records(cells: Iterable[tuple[int, Sequence[object]]]) -> Iterator[Record]:
        found = starmap(Record, cells)
        return map(_as_one_cell, found) if separator == _NONE else found

    try:
        return make(records(_cells(text.lines(), separator, text.source, strict=True)))
    except csv.Error as error:
        if any(_opens_quote(line, separator) for line in text.lines()):
            raise InputError(
                f"A quotation mark in the record at line {error} of {text.source} is not closed "
                'properly. Close it, and write a quotation mark inside quoted text as "".'
            ) from error
    # Where no quote runs past its line, the quotes are just part of the text.
    lines = enumerate((line.rstrip("\r\n") for line in text.lines()), 1)
    return make(records((n, _split(line, separator, text.source)) for n, line in lines))


def _opens_quote(line: str, separator: str) -> bool:
    starts = any(cell.lstrip().startswith('"') for cell in line.split(separator))
    return starts and line.count('"') % 2 == 1


def _split(line: str, separator: str, source: str) -> Sequence[object]:
    with suppress(csv.Error):
        return next(_cells([line or " "], separator, source, strict=True))[1]
    return line.split(separator)


def _separator(text: Text, wanted: Sequence[str]) -> str | None:
    """Return the separator that gives most records one width, or None for a single column."""
    best, best_score, head = None, 0.0, text.head()
    for separator in _SEPARATORS:
        records: list[Record] = []
        # With the wrong separator, a stray quote can make the rest of the file one cell.
        with suppress(InputError):
            cells = _cells(text.lines(), separator, text.source, strict=False)
            records += starmap(Record, islice(cells, RECORDS_JUDGED))
        records = list(filled_records(records))
        widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
        if not widths:
            continue
        width, count = widths.most_common(1)[0]
        header = records[header_place(records, wanted)].texts
        # A single column of prose has commas too, but they are followed by a space, and its heading
        # contains none.
        prose = head.count(separator + " ") > 0.9 * head.count(separator)
        headed = len(header) > 1 and (any(map(is_text_name, header)) or names_any(header, wanted))
        regular = count > 0.9 * len(records) and len(records[0].cells) == width and count > 4
        if headed or regular or (count > len(records) / 2 and len(header) > 1 and not prose):
            score = count / len(records) + headed + (len(header) == width) - prose / 2
            best, best_score = max((best, best_score), (separator, score), key=lambda b: b[1])
    return best
