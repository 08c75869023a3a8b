"""The codebook, as a table that users edit and pass back."""

import csv
from pathlib import Path

from polytheme.choices import REF
from polytheme.editing.matching import as_entries
from polytheme.model.codeframe import Codeframe
from polytheme.safe import inert

_HEADER = ["id", "name", "parent", "action", "count", "examples", "description"]
_HEADER += ["counter-examples", "always", "never", "tone", REF]


def write_codebook(path: Path, codeframe: Codeframe, stamp: str = "") -> None:
    """Write a row for each theme. The `stamp` says which export this is."""
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_HEADER)
        for theme, row in zip(codeframe.themes, as_entries(codeframe), strict=True):
            examples, *lists = (
                " | ".join(items or ())
                for items in (row.examples, row.counter_examples, row.always, row.never)
            )
            cells = [row.name, row.parent, "", theme.count, examples, row.description, *lists]
            writer.writerow([row.id, *(inert(str(cell)) for cell in cells), row.tone, stamp])
