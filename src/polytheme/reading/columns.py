"""Read the columns that go with the text: groups, dates, numbers and labels."""

import ast
import json
import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from polytheme.errors import InputError
from polytheme.plurals import plural
from polytheme.progress import Notice
from polytheme.reading.dates import parse_dates
from polytheme.reading.figures import parse_numbers
from polytheme.reading.missing_values import (
    SKIPPED,
    is_blank,
    missing_codes,
    missing_reason,
    reason_code,
)
from polytheme.reading.multiselect import split_options
from polytheme.reading.table import About, Table, cell_text, fold, loose

_MOST_NAMED = 8


class _Value(NamedTuple):
    """A cell in a column of numbers."""

    code: float | None  # None where the number must be read from the text
    text: str
    is_missing: bool = False  # whether the file declares it to be


def read_groups(table: Table, name: str) -> list[str | tuple[str, ...] | None]:
    """Return each row's group, or its several groups in a multi-select column.

    Variants in case and spacing take their commonest spelling.
    """
    texts = [_one_line(cell) for cell in table.column(table.place(name))]
    counts = Counter(sorted(texts))
    lists = {text: items for text in counts if (items := _as_list(text)) is not None}
    options = {text: [*map(_one_line, items)] for text, items in lists.items()}
    options = options or split_options(counts) or {}
    named = Counter[str]()
    for text, count in counts.items():
        named.update(dict.fromkeys(options.setdefault(text, [text]), count))
    spellings = {loose(option): option for option, _ in reversed(named.most_common())}
    groups: dict[str, str | tuple[str, ...] | None] = {}
    for text, its in options.items():
        chosen = sorted({spellings[loose(option)] for option in its} - {"", str(SKIPPED)})
        groups[text] = tuple(chosen) if len(chosen) > 1 else next(iter(chosen), None)
    return [groups[text] for text in texts]


def read_dates(table: Table, name: str) -> list[date | None]:
    """Return each row's date. A year, quarter or month is its first day."""
    cells = table.column(table.place(name))
    texts = [_normal(cell.date() if isinstance(cell, datetime) else cell) for cell in cells]
    written = (text for text in dict.fromkeys(texts) if text != str(SKIPPED))
    dates = _parse(table, name, written, parse_dates)
    return [dates.get(text) for text in texts]


def read_numbers(table: Table, name: str, notice: Notice = lambda _: None) -> list[float | None]:
    """Return each row's number, which for a value label is its code.

    A missing-value code gives None, and `notice` is told which of those there were.
    """
    place = table.place(name)
    about = table.about(place)
    cells = zip(table.column(place), table.column_codes(place), strict=True)
    values = [_value(about, cell, code) for cell, code in cells]
    counts = Counter(values)
    written = (value.text for value in counts if value.code is None and not value.is_missing)
    parsed = _parse(table, name, written, parse_numbers)
    numbers = {v: parsed.get(v.text) if v.code is None else v.code for v in counts}
    valid = {v: number for v, number in numbers.items() if number is not None and not v.is_missing}
    # The dictionary shows how far a scale goes, also where nobody chose its ends.
    reasons = {number: v.text for v, number in valid.items() if missing_reason(v.text)}
    missing = missing_codes(dict.fromkeys(valid.values(), "") | about.scale | reasons)
    scores = {v: float(number) for v, number in valid.items() if number not in missing}
    left_out = Counter[str]()
    for value in (value for value in counts if value not in scores):
        left_out[_named(numbers[value], value.text)] += counts[value]
    del left_out[""]
    if left_out:
        notice(_left_out_note(table.columns[place], left_out))
    return [scores.get(value) for value in values]


def read_codes(table: Table, name: str) -> list[list[str]]:
    """Return each row's labels: a JSON list, or a cell with ";" between them."""
    codes = []
    for cell in table.column(table.place(name)):
        items = cell if isinstance(cell, list) else _as_list(cell_text(cell))
        parts = cell_text(cell).split(";") if items is None else items
        codes.append(list(dict.fromkeys(filter(None, (fold(cell_text(part)) for part in parts)))))
    return codes


def _value(about: About, cell: object, code: object) -> _Value:
    if isinstance(cell, int | float):
        return _Value(cell if math.isfinite(cell) else None, "")
    if code is not None and cell is None:
        label = about.variable.labels.get(code, "") if about.variable else ""
        return _Value(code if isinstance(code, int | float) else None, label, is_missing=True)
    if isinstance(cell, str) and isinstance(code, int | float):
        return _Value(code, cell)
    text = _normal(cell)
    if isinstance(code, str) and not missing_reason(text):
        return _Value(None, _normal(code))  # a number in a string variable
    # A label has no code beside it if it came from a CSV file that was stacked with SPSS data.
    known = about.codes.get(cell) if isinstance(cell, str) else None
    return _Value(reason_code(text) if known is None else known, text)


def _named(number: float | None, text: str) -> str:
    """Name a value that was left out. What follows its reason may be anything, so that goes."""
    reason = missing_reason(text)
    if number is None:
        return reason and f'"{reason}"'
    return cell_text(float(number)) + f' "{reason}"' * bool(reason)


def _left_out_note(column: str, counts: Counter[str]) -> str:
    ranked = sorted(counts, key=lambda value: (-counts[value], value))
    named = [f"{value} in {plural(counts[value], 'row')}" for value in ranked[:_MOST_NAMED]]
    more = f", and {len(ranked) - _MOST_NAMED:,} more" * (len(ranked) > _MOST_NAMED)
    return f'Treated as missing in "{column}": {", ".join(named)}{more}.'


def _as_list(cell: str) -> list[object] | None:
    """Read a list as JSON or Python writes it."""
    if cell.strip().startswith("["):
        for parse in (json.loads, ast.literal_eval):
            with suppress(MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
                return list(parse(cell.strip()))
    return None


def _one_line(cell: object) -> str:
    return " ".join(cell_text(cell).split())


def _normal(cell: object) -> str:
    return unicodedata.normalize("NFKC", cell_text(cell)).strip()


def _parse[Value](
    table: Table,
    name: str,
    texts: Iterable[str],
    parse: Callable[[list[str]], Mapping[str, Value]],
) -> Mapping[str, Value]:
    """Parse the distinct values together, since one may show how the others are written."""
    try:
        return parse([text for text in texts if not (is_blank(text) or missing_reason(text))])
    except InputError as error:
        raise InputError(f"In column {name!r} of {table.source}, {error}") from error
