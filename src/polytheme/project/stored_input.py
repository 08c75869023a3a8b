"""The input as the project keeps it, so that it can be reviewed and exported without the file."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from itertools import islice
from operator import add, eq
from typing import Any, NamedTuple

from polytheme.reading.inputs import Input, Origin
from polytheme.reading.packed import Packed
from polytheme.reading.table import About, Table, cell_text
from polytheme.reading.variable import Variable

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
    table = given.table
    origins = [(path, sheet, numbers and [*numbers]) for path, sheet, numbers in given.origins]
    described = [(n, _stored_about(about)) for n, about in table.described.items()]
    # A row's codes follow its cells. An input without codes has the same hash in every release.
    coded = [True] * (table.codes is not None)
    rows = map(add, table.rows(), table.code_rows(), strict=True) if coded else table.rows()
    parts = [packed([table.source, table.columns, described, origins, *coded])]
    parts += map(packed, iter(lambda: [*islice(rows, _BLOCK_ROWS)], []))
    return Stored(given, parts, hashlib.sha256(b"".join(parts)).hexdigest())


def restore_input(parts: Iterable[bytes]) -> Input:
    """Read an input from the parts that `store_input` gave."""
    head, *blocks = parts
    source, columns, described, origins, *coded = unpacked(head)

    # With codes, each block is unpacked twice, so that not all rows are in memory at once.
    def rows(part: slice) -> Packed:
        return Packed(row[part] for block in blocks for row in unpacked(block))

    table = Table(
        source,
        columns,
        rows(slice(len(columns))),
        {place: _restored_about(*about) for place, about in described},
        codes=rows(slice(len(columns), None)) if coded else None,
    )
    return Input(table, [], [Origin(*origin) for origin in origins], [])


def only_adds_codes(old: Input, new: Input) -> bool:
    """Whether an input is the same SPSS data as one that was stored before codes were kept."""
    before, after = old.table, new.table
    if before.codes is not None or after.codes is None:
        return False
    same_shape = (before.columns, before.size) == (after.columns, after.size)
    return same_shape and all(map(eq, before.rows(), after.rows(), strict=True))


def _stored_about(about: About) -> list[object]:
    stored: list[object] = [about.wording, about.is_open, {**about.codes}]
    if variable := about.variable:  # as pairs, since the keys of JSON cannot be numbers
        stored.append({**variable._asdict(), "labels": [*variable.labels.items()]})
    return stored


def _restored_about(wording: str, is_open: bool | None, codes: Any, entry: Any = None) -> About:
    variable = entry and Variable(**{**entry, "labels": dict(entry["labels"])})
    return About(wording, is_open, codes, variable)


def packed(value: object) -> bytes:
    """Return a value as compressed JSON."""
    return zlib.compress(json.dumps(value, default=_as_json, separators=(",", ":")).encode(), 1)


def unpacked(data: bytes) -> Any:
    """Read a value from what `packed` returned."""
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
