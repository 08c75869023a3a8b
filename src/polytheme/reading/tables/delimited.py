"""Read CSV and TSV as people save them: any usual separator, and quotes that were typed."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from polytheme.errors import InputError
from polytheme.reading.guards import too_long
from polytheme.reading.headings import PLAIN_TEXT, is_text_name
from polytheme.reading.table import Table
from polytheme.reading.tables.grid import Record, filled_records
from polytheme.reading.tables.header import RECORDS_JUDGED, find_table, header_place, names_any
from polytheme.reading.values import MOST_CHARACTERS

_SEPARATORS = "\t;,|"


def read_delimited(text: str, source: str, wanted: Sequence[str]) -> Table:
    """Return the table in a text. `wanted` names columns that its header may have."""
    return find_table(read_records(text, source, wanted), source, wanted, blank="")


def read_records(text: str, source: str, wanted: Sequence[str]) -> list[Record]:
    """Return every record as it stands."""
    if separator := _separator(text, source, wanted):
        return _read(text, separator, source)
    return [_as_one_cell(record) for record in _read(text, "\0", source)]


def is_delimited(text: str, source: str, wanted: Sequence[str]) -> bool:
    """Whether a text is a table, and not one answer a line."""
    top = re.split(r"[\r\n]+", text[:100_000].strip(), maxsplit=3)[:3]
    separator = _separator(text, source, wanted)
    first = [cell.strip(' "') for cell in top[0].split(separator or "\0")]
    if names_any(first, wanted) or any(map(PLAIN_TEXT.fullmatch, first)):
        return True
    # In prose, a space follows a comma.
    bare = rf"{re.escape(separator or '')}(?! |\d{{3}} |$)"
    return separator is not None and any(re.search(bare, line) for line in top)


def _as_one_cell(record: Record) -> Record:
    return record if len(record.cells) < 2 else Record(record.line, ["\0".join(record.texts)])


def _records(text: str, separator: str, source: str, strict: bool) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MOST_CHARACTERS))
    lines = (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
    reader = csv.reader(lines, delimiter=separator, strict=strict, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield Record(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise too_long(f"Line {line:,} of {source}") from error
        raise csv.Error(line) from error


def _read(text: str, separator: str, source: str) -> list[Record]:
    try:
        return list(_records(text, separator, source, strict=True))
    except csv.Error as error:
        # Where no quote runs past its line, the quotes are just part of the text.
        lines = [line.rstrip("\r\n") for line in io.StringIO(text, newline="")]
        if not any(_opens_quote(line, separator) for line in lines):
            return [Record(n + 1, _split(line, separator, source)) for n, line in enumerate(lines)]
        raise InputError(
            f"A quotation mark in the record at line {error} of {source} is not closed properly. "
            'Close it, and write a quotation mark inside quoted text as "".'
        ) from error


def _opens_quote(line: str, separator: str) -> bool:
    starts = any(cell.lstrip().startswith('"') for cell in line.split(separator))
    return starts and line.count('"') % 2 == 1


def _split(line: str, separator: str, source: str) -> Sequence[object]:
    with suppress(csv.Error):
        return next(_records(line or " ", separator, source, strict=True)).cells
    return line.split(separator)


def _separator(text: str, source: str, wanted: Sequence[str]) -> str | None:
    """Return the separator that gives most records one width, or None for a single column."""
    best, best_score = None, 0.0
    for separator in _SEPARATORS:
        records: list[Record] = []
        # With the wrong separator, a stray quote can make the rest of the file one cell.
        with suppress(InputError):
            records += islice(_records(text, separator, source, strict=False), RECORDS_JUDGED)
        records = filled_records(records)
        widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
        if not widths:
            continue
        width, count = widths.most_common(1)[0]
        header = records[header_place(records, wanted)].texts
        # Prose has commas too, but with a space after them, and its heading has none.
        prose = text.count(separator + " ") > 0.9 * text.count(separator)
        headed = len(header) > 1 and (any(map(is_text_name, header)) or names_any(header, wanted))
        regular = count > 0.9 * len(records) and len(records[0].cells) == width and count > 4
        if headed or regular or (count > len(records) / 2 and len(header) > 1 and not prose):
            score = count / len(records) + headed + (len(header) == width) - prose / 2
            best, best_score = max((best, best_score), (separator, score), key=lambda b: b[1])
    return best
