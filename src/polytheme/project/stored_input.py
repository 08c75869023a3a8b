"""The input as the project keeps it, so that it can be reviewed and exported without the file."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any, NamedTuple

from polytheme.reading.inputs import Input, Origin
from polytheme.reading.packed import Packed
from polytheme.reading.table import About, Table, cell_text

_BLOCK_ROWS = 4096
_TYPE = "\0type"  # the key of an object that stands for a cell which JSON has no type for
_TIMES: dict[str, Any] = {"datetime": datetime, "date": date, "time": time}


class Stored(NamedTuple):
    """An input, and the same as compressed JSON: first what is known of it, then blocks of rows."""

    input: Input
    parts: Sequence[bytes]
    digest: str


def store_input(given: Input) -> Stored:
    """Pack an input."""
    table, rows = given.table, given.table.rows()
    origins = [(path, sheet, numbers and [*numbers]) for path, sheet, numbers in given.origins]
    described = [
        (n, (about.wording, about.is_open, {**about.codes})) for n, about in table.described.items()
    ]
    parts = [packed([table.source, table.columns, described, origins])]
    parts += map(packed, iter(lambda: [*islice(rows, _BLOCK_ROWS)], []))
    return Stored(given, parts, hashlib.sha256(b"".join(parts)).hexdigest())


def restore_input(parts: Iterable[bytes]) -> Input:
    """Undo `store_input`."""
    values = map(unpacked, parts)
    source, columns, described, origins = next(values)
    cells = Packed(row for block in values for row in block)
    table = Table(source, columns, cells, {place: About(*about) for place, about in described})
    return Input(table, [], [Origin(*origin) for origin in origins], [])


def packed(value: object) -> bytes:
    """Return a value as compressed JSON."""
    return zlib.compress(json.dumps(value, default=_as_json, separators=(",", ":")).encode(), 1)


def unpacked(data: bytes) -> Any:
    """Undo `packed`."""
    return json.loads(zlib.decompress(data), object_hook=_from_json)


def _as_json(cell: object) -> object:
    if isinstance(cell, timedelta):
        return {_TYPE: "timedelta", "value": [cell.days, cell.seconds, cell.microseconds]}
    if isinstance(cell, date | time):
        name = next(name for name, kind in _TIMES.items() if isinstance(cell, kind))
        return {_TYPE: name, "value": _TIMES[name].isoformat(cell)}
    return cell_text(cell)


def _from_json(value: dict[str, Any]) -> object:
    if value.get(_TYPE) == "timedelta":
        return timedelta(*value["value"])
    return _TIMES[value[_TYPE]].fromisoformat(value["value"]) if _TYPE in value else value
