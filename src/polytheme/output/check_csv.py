"""The answers that a person is to check, as a table that they fill in."""

import csv
from collections.abc import Sequence
from pathlib import Path

from polytheme.choices import REF
from polytheme.output.coded_table import row_ref
from polytheme.result.coded_rows import CodedRows
from polytheme.safe import inert


def write_check(path: Path, result: CodedRows, rows: Sequence[int], stamp: str) -> None:
    """Write each answer with its themes, and an empty cell in which to mark it as checked."""
    names = {theme.id: theme.name for theme in result.codeframe.themes}
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["answer", "themes", "checked", REF])
        for row in rows:
            themes = "; ".join(names[id] for id in result.labels[row])
            ref = row_ref(stamp, result.rows.places[row])
            writer.writerow([inert(result.texts[row]), inert(themes), "", ref])
