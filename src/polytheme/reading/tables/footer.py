"""Tell the totals and notes under a table from its last answers."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from polytheme.reading.tables.grid import VALUE, Record, is_key

_FOOTER_ROWS = 12
_ROWS_COMPARED = 50
_TOTAL = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|summe|gesamt|totaal|totale)"
    r"(?: (?:responses|rows|records|count))?\W*[\d.,]*(?: (?:responses|rows|records))?",
    re.IGNORECASE,
)
_STATISTIC = re.compile(r"(?:average|mean|median|count|min|max|n|base)\W*[\d.,]*", re.IGNORECASE)
_NOTE = re.compile(
    r"(?:notes?|source|base|filters?|quelle|hinweis) ?:|n ?= ?\d|[*†©] ?\w|# "
    r"|\(?\d+ (?:rows|records)\b"
    r"|(?:exported|generated|downloaded|printed) (?:on|at|by|from|\d)|end of (?:report|data)",
    re.IGNORECASE,
)


def without_footer(body: Iterable[Record], footer: list[Record]) -> Iterator[Record]:
    """Yield the records that are data, and at the end put the others in `footer`."""
    held = deque[Record]()
    for record in body:
        held.append(record)
        if len(held) > _FOOTER_ROWS + _ROWS_COMPARED:
            yield held.popleft()
    last = list(held)
    end = len(last) - footer_length(last)
    footer += last[end:]
    yield from last[:end]


def footer_length(body: Sequence[Record]) -> int:
    """Return how many of the last records are not data. A doubtful record counts as data."""
    for start in range(max(1, len(body) - _FOOTER_ROWS), len(body)):
        above = body[max(0, start - _ROWS_COMPARED) : start]
        wide = any(record.width > 1 for record in above)
        keyed = wide and all(is_key(record.texts[0]) for record in above)
        full = len(above) > 2 and all(record.filled > 1 for record in above)
        gaps = accumulate((record.after_gap for record in body[start:]), max)
        tail = zip(body[start:], gaps, strict=True)
        if all(_is_footer(record, keyed, full, apart) for record, apart in tail):
            return len(body) - start
    return 0


def is_remark(record: Record) -> bool:
    """Whether a record starts as a total or a note does."""
    first = record.contents[0]
    return bool(_TOTAL.fullmatch(first) or _NOTE.match(first))


def _is_footer(record: Record, keyed: bool, full: bool, apart: bool) -> bool:
    """Whether a record is a total or a note, judged against the rows above it.

    `keyed` means that they all start with an id or a date, `full` that they all have several cells,
    and `apart` that an empty row lies between them and this record.
    """
    first, *rest = record.contents
    if first == "```" and not rest:  # the end of a table that was copied from Markdown
        return True
    figures = all(map(VALUE.fullmatch, rest))
    total, note = _TOTAL.fullmatch(first), _NOTE.match(first)
    if keyed and record.texts[0].strip():
        return bool(total or note or (figures and not is_key(first)))
    if total:
        return apart or (figures and (full or bool(rest)))
    if _STATISTIC.fullmatch(first) and rest:
        return figures and (keyed or apart)
    return apart and figures and bool(note or (full and not rest) or (keyed and rest))
