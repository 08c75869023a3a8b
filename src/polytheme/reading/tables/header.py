"""Find the table in a grid of cells: its header, and what stands above and below it."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from polytheme.errors import InputError
from polytheme.reading.headings import PLAIN_TEXT, is_question, is_text_name
from polytheme.reading.packed import Packed
from polytheme.reading.table import About, Table, cell_text, fold, listed
from polytheme.reading.tables.exports import read_export
from polytheme.reading.tables.first_line import is_heading, is_known_heading
from polytheme.reading.tables.footer import footer_length
from polytheme.reading.tables.grid import NO_VALUE, TOP_RECORDS, VALUE, Record, filled_records
from polytheme.reading.tables.line_breaks import LineJoiner
from polytheme.reading.tables.subheadings import two_row_header

RECORDS_JUDGED = 200
_TITLE_ROWS = 20
_REMARK = re.compile(r"sep=.$|# .*:|```")


def find_table(
    grid: Iterable[Record], source: str, wanted: Sequence[str], blank: object = None
) -> Table:
    """Return the table under the header. `wanted` names columns that the header may have."""
    stream = filled_records(grid)
    records = list(islice(stream, TOP_RECORDS))
    if not records:
        return Table(source, [], Packed([]))
    single = all(record.width == 1 for record in records)
    notes: list[str] = []
    start, depth = (
        _heading_place(records, wanted, notes) if single else (header_place(records, wanted), 1)
    )
    header = records[start].texts
    described: dict[int, About] = {}
    if export := read_export([record.texts for record in records[start : start + 3]]):
        header, described, depth = export
    elif not depth or (not names_any(header, wanted) and _is_data(records[start:][:_TITLE_ROWS])):
        header, depth = ["text"] if single else [""] * len(header), 0
    elif not single and (both := two_row_header(records[start:][:RECORDS_JUDGED])):
        header, described, depth = both
    elif _is_subheading(records[start + 1 :][:_TITLE_ROWS]):
        below, depth = records[start + 1].texts, 2
        described = {n: About(text.strip()) for n, text in enumerate(below) if " " in text.strip()}
    # Exports that were pasted together repeat their header.
    heads = [] if single else [record.cells for record in records[start : start + depth]]
    footer, width, repeats = list[Record](), Record(0, header).width, 0
    numbers = array("l")
    joiner = LineJoiner(records[start + depth :][:RECORDS_JUDGED], len(header))

    def rows() -> Iterator[Sequence[object]]:
        nonlocal width, repeats
        for record in joiner.records(chain(records[start + depth :], stream), footer):
            if record.cells in heads:
                repeats += 1
                continue
            if record.width > width and (width := record.width) > len(header):
                raise InputError(
                    f"Line {record.line} of {source} has {record.width} cells, but the header has "
                    f"{len(header)}. Put double quotes around text that holds the separator."
                )
            numbers.append(record.row)
            yield record.cells[: len(header)]

    cells = Packed(rows(), blank)
    columns = [name.strip() or f"column {n + 1}" for n, name in enumerate(header[:width])]
    notes += joiner.notes
    notes += [
        f"left out {where} the table: {listed([record.summary for record in outside])}"
        for where, outside in (("above", records[:start]), ("below", footer))
        if outside
    ]
    if depth == 2 and not export:
        notes.append(f"read as part of the header: {listed([records[start + 1].summary])}")
    if repeats:
        notes.append(f"left out repeats of the header: {repeats:,}")
    return Table(source, columns, cells, described, notes, numbers)


def names_any(cells: Sequence[str], wanted: Sequence[str]) -> bool:
    """Whether one of the cells is one of the wanted names."""
    return not set(map(fold, wanted)).isdisjoint(map(fold, cells))


def header_place(records: Sequence[Record], wanted: Sequence[str]) -> int:
    """Return the header's place, skipping titles and notes, which are narrower or unlike one."""
    top = records[:_TITLE_ROWS]
    texts = [record.texts for record in top]
    for n in range(len(top)):
        if read_export(texts[n : n + 3]):
            return n
    widths = sorted(record.width for record in records[:RECORDS_JUDGED])
    usual = widths[len(widths) * 2 // 3]
    wide = [n for n, record in enumerate(top) if record.width > 0.7 * usual] or [0]
    named = [n for n in range(len(top)) if names_any(texts[n], wanted)]
    if named and (full := [n for n in named if n in wide and top[n].filled > 1]):
        return full[0]
    if named and (named[0] in wide or len(top[0].cells) < usual or named[0] > wide[0]):
        return named[0]
    if top[0].filled > 1 and any(map(PLAIN_TEXT.fullmatch, texts[0])) and not top[0].has_values:
        return 0
    for count, n in enumerate(wide[1:8], 1):
        if _outranks(records[n : n + _TITLE_ROWS], [top[above] for above in wide[:count]]):
            return n
    # A header whose last columns have no names is narrower than its data.
    if wide[0] and top[wide[0]].has_values:
        above = top[wide[0] - 1]
        if len(above.cells) >= usual and not above.has_values and _asks(above.texts):
            return wide[0] - 1
    return wide[0]


def _outranks(records: Sequence[Record], above: Sequence[Record]) -> bool:
    """Whether the first record is the header, although those above it are as wide."""
    first, texts = records[0], records[0].texts
    if first.has_values or len(records) < 2:
        return False
    numeric = _numeric_columns(records[1:])
    over_numbers = _heads(texts, numeric)
    if first.after_gap and over_numbers and not any(_has_numbers(r, numeric) for r in above):
        return first.filled >= above[0].filled and (len(above) > 1 or _asks(texts))
    doubtful = all(
        record.has_values or record.filled < first.filled or _is_labelled(record)
        for record in above
    )
    titled = all(record.filled == 1 and not _asks(record.texts) for record in above)
    if _asks(above[0].texts) and above[0].filled > 1 and not first.after_gap:
        return False
    return doubtful and (titled or over_numbers or any(map(is_text_name, texts)))


def _is_labelled(record: Record) -> bool:
    return record.filled <= 2 and record.contents[0].endswith(":")


def _heads(texts: Sequence[str], places: Sequence[int]) -> bool:
    return bool(places) and all(n < len(texts) and texts[n].strip() for n in places)


def _asks(texts: Sequence[str]) -> bool:
    return any(is_text_name(text) or is_question(text) for text in texts)


def _numeric_columns(records: Sequence[Record]) -> list[int]:
    records = records[: len(records) - footer_length(records)]
    width = min((len(record.cells) for record in records), default=0)
    return [n for n in range(width) if all(_has_numbers(record, [n]) for record in records)]


def _has_numbers(record: Record, places: Sequence[int]) -> bool:
    return all(n < record.width and VALUE.fullmatch(cell_text(record.cells[n])) for n in places)


def _is_data(records: Sequence[Record]) -> bool:
    """Whether the first record is data rather than a header.

    It is data if it has numbers in the same columns as the records below, and no cell that is a
    name for text, such as "comment".
    """
    first, below = records[0], records[1:]
    numeric = _numeric_columns(below)
    return (
        bool(numeric) and _has_numbers(first, numeric) and not any(map(is_text_name, first.texts))
    )


def _is_subheading(records: Sequence[Record]) -> bool:
    """Whether the first record is a second header row, which holds units or questions.

    Such a row lacks the numeric id that the records below it start with.
    """
    numeric = _numeric_columns(records[1:])
    if len(records) < 3 or 0 not in numeric or records[0].has_values:
        return False
    texts = [text.strip() for text in records[0].texts]
    if texts[0]:
        asks = any(map(is_question, texts)) and _heads(texts, numeric)
        return asks and not any(NO_VALUE.fullmatch(texts[n]) for n in numeric)
    return all(n in numeric for n, text in enumerate(texts) if text)


def _heading_place(
    records: Sequence[Record], wanted: Sequence[str], notes: list[str]
) -> tuple[int, int]:
    """Return where a single column starts, and 1 if that is a heading or 0 if it is an answer."""
    top = [record.texts[0].strip() for record in records[:_TITLE_ROWS]]
    first = next((n for n, text in enumerate(top) if not _REMARK.match(text)), 0)
    places = range(len(top))[first : first + 3]
    for n in (*range(first), *places):
        if names_any([top[n]], wanted) or PLAIN_TEXT.fullmatch(top[n]):
            return n, 1
    text = top[first]
    headed, sure = is_heading(text, [record.texts[0].strip() for record in records[first + 1 :]])
    for n in places:
        if records[n].after_gap and is_known_heading(top[n]) and not (headed and sure):
            return n, 1
    if not sure:
        read, remedy = (
            ("the heading", "an answer, put a heading such as 'text' above it")
            if headed
            else ("an answer", "the heading, name it with --text")
        )
        notes.append(f"read {listed([text])} as {read}. If it is {remedy}.")
    return first, headed
