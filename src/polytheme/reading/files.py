"""Read an input file as a table, by its extension."""

import json
import re
from pathlib import Path

import chardet

from polytheme.errors import InputError
from polytheme.reading.delimited import read_delimited
from polytheme.reading.table import Table

_KINDS = (".csv", ".tsv", ".jsonl", ".ndjson", ".txt")
_LINE_END = re.compile(r"\r\n?|\n")


def read_table(path: Path, wanted: str | None = None) -> Table:
    """Read CSV, TSV, JSON Lines, or text with one answer a line."""
    kind = path.suffix.lower()
    try:
        with path.open("rb") as file:
            data = file.read() if kind in _KINDS else None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a file.") from error
    if data is None:
        raise InputError(f"{path} is not one of {', '.join(_KINDS)}. Save it as one of those.")
    text = _decode(data, path)
    if kind in (".csv", ".tsv"):
        table = read_delimited(text, str(path), wanted)
    elif kind == ".txt":
        lines = [[line] for line in _LINE_END.split(text) if line.strip()]
        table = Table(str(path), [wanted or "text"], lines)
    else:
        table = _read_json_lines(text, str(path))
    if not table.rows:
        raise InputError(f"{path} holds no records. Check that it was saved whole.")
    return table


def _decode(data: bytes, path: Path) -> str:
    try:
        encoding = chardet.detect(data, max_bytes=len(data) + 1)["encoding"]
        return data.decode(encoding or "binary")
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{path} is not readable text. Save it again, as UTF-8.") from error


def _read_json_lines(text: str, source: str) -> Table:
    records = []
    for number, line in enumerate(_LINE_END.split(text), 1):
        if not line.strip():
            continue
        try:
            value = json.loads(line)
        except (RecursionError, ValueError) as error:
            raise InputError(
                f"Line {number} of {source} is not valid JSON ({getattr(error, 'msg', error)}). "
                "Each line must hold one whole object or string."
            ) from error
        if isinstance(value, list):
            raise InputError(f"Line {number} of {source} is a list. Put one record on each line.")
        records.append(value if isinstance(value, dict) else {"text": value})
    columns = list({name: None for record in records for name in record})
    return Table(source, columns, [[record.get(name) for name in columns] for record in records])
