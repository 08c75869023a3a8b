"""A result as JSON, and as the user's own table with the themes beside it."""

import csv
import json
from dataclasses import asdict
from pathlib import Path

from polytheme.output.safe import inert
from polytheme.reading.table import Table, fold
from polytheme.themes.result import Result


def to_json(result: Result, question: str) -> str:
    """Return one line of JSON, with a row for each input record."""
    base = max(result.answers, 1)
    themes = [{**asdict(theme), "share": round(theme.count / base, 4)} for theme in result.themes]
    rows = [
        {
            "text": text,
            "themes": result.labels[row],
            "status": result.status[row],
            "evidence": [item._asdict() for item in result.evidence(row)],
        }
        for row, text in enumerate(result.texts)
    ]
    return json.dumps(
        {"question": question, "answers": result.answers, "themes": themes, "rows": rows}
    )


def write_coded(path: Path, table: Table, result: Result) -> None:
    """Write every input row and column, then its status, its themes, and 0 or 1 per theme."""
    names = {theme.id: theme.name for theme in result.themes}
    header = list(table.columns)
    taken = set(map(fold, header))
    for name in ("status", "themes", *names.values()):
        while fold(name) in taken:
            name += " (coded)"
        header.append(name)
        taken.add(fold(name))
    # Excel reads UTF-8 only after a byte order mark.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, header))
        for cells, status, labels in zip(table.rows, result.status, result.labels, strict=True):
            own = [*map(_cell, cells), status, "; ".join(names[id] for id in labels)]
            writer.writerow([*map(inert, own), *(int(id in labels) for id in names)])


def _cell(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
