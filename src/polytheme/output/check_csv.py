"""The answers that a person is to check, as a table that they fill in."""

from collections.abc import Sequence
from pathlib import Path

from polytheme.choices import REF
from polytheme.output.coded_table import row_ref
from polytheme.output.folder import write_csv
from polytheme.result.coded_rows import CodedRows
from polytheme.safe import inert


def write_check(path: Path, result: CodedRows, rows: Sequence[int], stamp: str) -> None:
    """Write each answer with its themes, and an empty cell in which to mark it as checked."""
    names = {theme.id: theme.name for theme in result.codeframe.themes}

    def cells(row: int) -> list[str]:
        themes = "; ".join(names[id] for id in result.labels[row])
        ref = row_ref(stamp, result.rows.places[row])
        return [inert(result.texts[row]), inert(themes), "", ref]

    write_csv(path, ["answer", "themes", "checked", REF], map(cells, rows))
