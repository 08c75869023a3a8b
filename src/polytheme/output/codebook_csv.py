"""The codebook, as a table that users edit and pass back."""

from pathlib import Path

from polytheme.choices import REF
from polytheme.editing.matching import as_entries
from polytheme.model.codeframe import Codeframe
from polytheme.output.folder import write_csv
from polytheme.safe import inert

_HEADER = ["id", "name", "parent", "action", "count", "examples", "description"]
_HEADER += ["counter-examples", "always", "never", "tone", REF]


def write_codebook(path: Path, codeframe: Codeframe, stamp: str = "") -> None:
    """Write a row for each theme. The `stamp` says which export this is."""
    rows = []
    for theme, row in zip(codeframe.themes, as_entries(codeframe), strict=True):
        examples, *lists = (
            " | ".join(items or ())
            for items in (row.examples, row.counter_examples, row.always, row.never)
        )
        cells = [row.name, row.parent, "", theme.count, examples, row.description, *lists]
        rows.append([row.id, *(inert(str(cell)) for cell in cells), row.tone, stamp])
    write_csv(path, _HEADER, rows)
