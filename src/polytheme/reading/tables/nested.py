"""Read JSON and JSON Lines, whichever way the records are laid out."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from polytheme.errors import InputError
from polytheme.reading.guards import MOST_NESTING
from polytheme.reading.headings import is_text_name
from polytheme.reading.packed import Packed
from polytheme.reading.questions import Textiness, rate_columns
from polytheme.reading.table import Table, cell_text
from polytheme.reading.tables.grid import Record
from polytheme.reading.tables.header import find_table

_Object = dict[str, Any]
_START = re.compile(r"[^\s,\x1e]")


def is_json(text: str) -> bool:
    """Whether a text is meant as JSON."""
    if re.match(r'[\s\[]*\{\s*"', text):
        return True
    try:
        return bool(
            re.match(r'\s*(?:\[|".*"\s*$(?<!,))', text, re.MULTILINE) and [*_values(text, "")]
        )
    except InputError:
        return False


def read_json(text: str, source: str, wanted: Sequence[str], lines: bool) -> dict[str, Table]:
    """Return each list of records by its key. With `lines`, one object may well be one record."""
    stream = _values(text, source)
    values = list(islice(stream, 2))
    if len(values) == 2 and not isinstance(values[0], list):
        return {"": _of_records(chain(values, stream), source, wanted)}
    values += stream
    if len(values) != 1:
        pages = all(isinstance(value, list) and _all(value, dict) for value in values)
        lists = {"": [item for page in values for item in page] if pages else values}
    elif isinstance(values[0], dict) and not (lines and _is_record(values[0])):
        lists = dict(_lists(values[0], ""))
        lists = {key: rows for key, rows in lists.items() if rows} or {"": _records(values[0])}
    else:
        lists = {"": values[0] if isinstance(values[0], list) else values}
    return {
        key: _table(items, f"{source} ({key!r})" if key else source, wanted)
        for key, items in lists.items()
    }


def _values(text: str, source: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
    end = 0
    while match := _START.search(text, end):
        start = match.start()
        try:
            value, end = decoder.raw_decode(text, start)
            if text.count("{", start, end) + text.count("[", start, end) > MOST_NESTING:
                _check_depth(value)
        except RecursionError as error:
            raise InputError(
                f"{source} is nested more than {MOST_NESTING} levels deep. Save flatter records."
            ) from error
        except ValueError as error:
            # In JSON Lines, the parser notices a record that was cut short only on the next line.
            place = start if end else min(getattr(error, "pos", start), len(text.rstrip()))
            line = text.count("\n", 0, place) + 1
            raise InputError(
                f"Line {line:,} of {source} is not valid JSON ({getattr(error, 'msg', error)}). "
                "Correct it, or export the file again."
            ) from error
        yield value


def _check_depth(value: object) -> None:
    level = [value]
    for _ in range(MOST_NESTING + 1):
        inner = (
            container.values() if isinstance(container, dict) else container
            for container in level
            if isinstance(container, dict | list)
        )
        level = [item for items in inner for item in items]
    if level:
        raise RecursionError


def _all(items: Iterable[object], kind: type) -> bool:
    return all(item is None or isinstance(item, kind) for item in items)


def _is_record(value: _Object) -> bool:
    return any(
        is_text_name(key) and " " in cell_text(cell)
        for key, cell in value.items()
        if isinstance(cell, str)
    )


def _lists(value: _Object, path: str) -> Iterator[tuple[str, list[Any]]]:
    """Yield the lists of records that an object wraps, at any depth."""
    names, rows = value.get("columns"), value.get("data", value.get("rows"))
    if isinstance(names, list) and isinstance(rows, list) and _all(rows, list):
        names = [cell_text(n.get("name", n) if isinstance(n, dict) else n) for n in names]
        records = [dict(zip(names, row or [], strict=False)) for row in rows]
        index = value.get("index")
        aligned = isinstance(index, list) and len(index) == len(rows)
        yield path, _indexed(value["index"], records) if aligned else records
    elif _is_columns(value):
        rows = zip(*value.values(), strict=True)
        yield path, [dict(zip(value, row, strict=True)) for row in rows]
    elif _is_keyed(value):
        yield path, _records(value)
    else:
        for key, child in value.items():
            name = f"{path}.{key}" if path else key
            if isinstance(child, dict) and key != "schema":
                yield from _lists(child, name)
            elif isinstance(child, list) and not (_is_record(value) and _all(child, str)):
                yield name, child


def _is_columns(value: _Object) -> bool:
    """Whether an object is {"id": [1, 2], "text": ["a", "b"]}."""
    lengths = {len(column) if isinstance(column, list) else 0 for column in value.values()}
    even = len(lengths) == 1 and 0 not in lengths
    return (
        even
        and not any(isinstance(column[0], dict) for column in value.values())
        and (len(value) > 1 or not isinstance(next(iter(value.values()))[0], list))
    )


def _is_keyed(value: _Object) -> bool:
    """Whether an object holds objects that are alike, as rows or columns are."""
    inner = list(value.values())
    if not inner or not all(isinstance(member, dict) and member for member in inner):
        return False
    if len(inner) == 1:
        return all(map(str.isdigit, value)) or all(map(str.isdigit, inner[0]))
    return all(member.keys() & inner[0].keys() for member in inner)


def _records(value: _Object) -> list[Any]:
    """Return the records of an object that wraps no list."""
    if _is_keyed(value):
        inner = list(dict.fromkeys(key for member in value.values() for key in member))
        if _row_likeness(inner) > _row_likeness(list(value)):
            value = {
                key: {name: column.get(key) for name, column in value.items()} for key in inner
            }
        return _indexed(list(value), list(value.values()))
    if len(value) > 1 and _all(value.values(), str) and not any(map(is_text_name, value)):
        return _indexed(list(value), [{"text": text} for text in value.values()])
    return [value] if any(member not in ([], {}) for member in value.values()) else []


def _row_likeness(keys: Sequence[str]) -> tuple[int, ...]:
    numbered = all(any(map(str.isdigit, key)) for key in keys)
    return not any(map(is_text_name, keys)), all(map(str.isdigit, keys)), numbered, len(keys)


def _indexed(index: Sequence[object], records: list[_Object]) -> list[_Object]:
    """Keep the records' keys as a column, unless they are just 0, 1, 2 and so on."""
    if all(cell_text(key) == str(n) for n, key in enumerate(index)):
        return records
    return [{"index": key, **record} for key, record in zip(index, records, strict=True)]


def _table(items: list[Any], source: str, wanted: Sequence[str]) -> Table:
    if not items or not all(isinstance(item, list) for item in items):
        return _of_records(items, source, wanted)
    width = max(map(len, items))
    grid = (Record(n + 1, row + [None] * (width - len(row))) for n, row in enumerate(items))
    return find_table(grid, source, wanted)


def _of_records(items: Iterable[Any], source: str, wanted: Sequence[str]) -> Table:
    table, nested = _flattened(items, source)
    if not nested or _holds_text(table, wanted):
        return table
    # The answers may be in a nested list, such as a list of reviews inside each product.
    for name in nested:
        records = (dict(zip(table.columns, row, strict=True)) for row in table.rows())
        inner = ({**record, name: item} for record in records for item in _items(record[name]))
        if _holds_text(longer := _flattened(inner, source)[0], wanted):
            return longer
    return table


def _flattened(items: Iterable[Any], source: str) -> tuple[Table, list[str]]:
    """Return a table with a column for every key, and the names of those that hold lists."""
    columns, nested = dict[str, None](), set[str]()

    def row(item: Any) -> list[object]:
        record = _flat(item, "") if isinstance(item, dict) else {"text": item}
        columns.update(dict.fromkeys(record))
        nested.update(name for name, value in record.items() if isinstance(value, list))
        return [*map(record.get, columns)]

    cells = Packed(map(row, items))
    return Table(source, [*columns], cells), [name for name in columns if name in nested]


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _holds_text(table: Table, wanted: Sequence[str]) -> bool:
    if wanted:
        return any(map(table.find, wanted))
    return max(rate_columns(table), default=0) > Textiness.TITLE


def _flat(record: _Object, prefix: str) -> _Object:
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict) and value:
            flat.update(_flat(value, f"{prefix}{key}."))
        else:
            flat[prefix + key] = value
    return flat
