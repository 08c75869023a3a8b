"""Write JSON in pieces, so that a large result is never held in memory as one string."""

import json
from collections.abc import Iterator, Mapping
from itertools import islice

_ITEMS = 2048


def json_pieces(record: Mapping[str, object], comma: str = ", ") -> Iterator[str]:
    """Yield an object as ASCII. A value that is an iterator becomes a list."""
    encode = json.JSONEncoder(separators=(comma, ": ")).encode
    yield "{"
    for n, (key, value) in enumerate(record.items()):
        yield f"{comma * (n > 0)}{encode(key)}: "
        if not isinstance(value, Iterator):
            yield encode(value)
            continue
        yield "["
        between = ""
        while items := list(islice(value, _ITEMS)):
            yield between + encode(items)[1:-1]
            between = comma
        yield "]"
    yield "}"
