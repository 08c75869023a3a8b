"""Tell the totals and notes under a table from its last answers."""

import re
from collections.abc import Sequence

from polytheme.reading.tables.grid import VALUE, Record

_FOOTER_ROWS = 12
_ROWS_COMPARED = 50
_TOTAL = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|summe|gesamt|totaal|totale)"
    r"(?: (?:responses|rows|records|count))?\W*[\d.,]*(?: (?:responses|rows|records))?",
    re.IGNORECASE,
)
_STATISTIC = re.compile(r"(?:average|mean|median|count|min|max|n|base)\W*[\d.,]*", re.IGNORECASE)
_NOTE = re.compile(
    r"(?:notes?|source|base|filters?|quelle|hinweis) ?:|n ?= ?\d|[*†©#]|\(?\d+ (?:rows|records)\b"
    r"|(?:exported|generated|downloaded|printed) (?:on|at|by|from|\d)|end of (?:report|data)",
    re.IGNORECASE,
)


def footer_length(body: Sequence[Record]) -> int:
    """Return how many of the last records are not data. In doubt a record is data."""
    for start in range(max(1, len(body) - _FOOTER_ROWS), len(body)):
        above = body[max(0, start - _ROWS_COMPARED) : start]
        keyed = all(_is_key(record.texts[0]) for record in above)
        full = all(record.filled > 1 for record in above)
        apart = body[start].after_gap
        if _is_footer(body[start], keyed, full, apart) and all(
            _is_footer(record, keyed, full, apart or record.after_gap)
            or (apart and full and record.filled == 1)
            for record in body[start + 1 :]
        ):
            return len(body) - start
    return 0


def _is_key(text: str) -> bool:
    """Whether a cell could be an id or a date."""
    return bool(VALUE.fullmatch(text)) or (len(text.split()) == 1 and any(map(str.isdigit, text)))


def _is_footer(record: Record, keyed: bool, full: bool, apart: bool) -> bool:
    """Judge by the rows above: whether all start with a key, and all have several cells."""
    first, *rest = record.contents
    figures = all(map(VALUE.fullmatch, rest))
    if keyed and _is_key(record.texts[0]):
        return False
    if _TOTAL.fullmatch(first):
        return keyed or apart or (figures and record.width > 1) or full
    if _STATISTIC.fullmatch(first):
        return figures and (keyed or (apart and bool(rest)))
    if _NOTE.match(first):
        in_key_column = keyed and bool(record.texts[0].strip())
        return in_key_column or (figures and (apart or keyed))
    # Words where the key belongs, or figures with no key, and no answer beside them.
    return keyed and figures and (bool(record.texts[0].strip()) or (apart and record.has_values))
