"""Tell a second header row from the first respondent."""

import re
from collections import Counter
from collections.abc import Sequence

from polytheme.reading.headings import is_question
from polytheme.reading.tables.exports import Export, spanning, worded
from polytheme.reading.tables.grid import NO_VALUE, Record, is_key

_CODE_NAME = re.compile(r"[A-Za-z]{1,4}[\d_.]*\d\w*")
_LEAST_ROWS = 3


def two_row_header(records: Sequence[Record]) -> Export | None:
    """Return the header if the second record holds the parts or wordings of the first's headings.

    Such a row is unlike the answers below it, in the columns of numbers and choices.
    """
    if len(records) < 2 + _LEAST_ROWS:
        return None
    first, second, *below = ([text.strip() for text in record.texts] for record in records)
    cells = {n: cell for n, cell in enumerate(second[: len(first)]) if cell}
    columns = {n: [row[n] for row in below if n < len(row) and row[n]] for n in cells}
    # Under a box to tick, every cell repeats its heading, which shows nothing.
    closed = [n for n in cells if _is_closed(columns[n]) and {*columns[n]} != {cells[n]}]
    if any(_belongs(cells[n], columns[n]) for n in closed):
        return None
    parts = [n for n in cells if not first[n] and any(first[:n])]
    lacks_id = not second[0] and all(is_key(row[0]) for row in below)
    if parts and (len(closed) > 1 or lacks_id or not {*closed}.isdisjoint(parts)):
        return spanning(first, second)
    if len(cells) < sum(map(bool, first)):
        return None
    # One respondent may ask a question too, so that alone is not enough.
    questions = {n for n in cells if is_question(cells[n])}
    coded = {n for n in cells if _CODE_NAME.fullmatch(first[n])}
    sentences = {n for n in coded if len(cells[n].split()) > 2}
    is_header = (
        not questions.isdisjoint(closed)
        or (len(closed) > 1 and bool(questions or sentences))
        or len(coded & questions) >= (1 if closed else 2)
    )
    return worded(first, second) if is_header else None


def _is_closed(column: Sequence[str]) -> bool:
    """Whether a column holds ids, numbers, or a few short choices that all come again."""
    if len(column) < _LEAST_ROWS:
        return False
    counts = Counter(column)
    few = len(column) >= 4 * len(counts) and min(counts.values()) > 1
    return all(map(is_key, column)) or few


def _belongs(cell: str, column: Sequence[str]) -> bool:
    """Whether a cell could be one more of a closed column's."""
    return cell in column or bool(NO_VALUE.fullmatch(cell)) or all(map(is_key, [cell, *column]))
