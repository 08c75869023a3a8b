"""The codebook, as a table that users edit and pass back."""

import csv
from pathlib import Path

from polytheme.model.codeframe import Codeframe
from polytheme.safe import inert


def write_codebook(path: Path, codeframe: Codeframe) -> None:
    """Write a row for each theme. Its examples share a cell, with bars between them."""
    parents = dict(codeframe.parents)
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "name", "parent", "action", "count", "examples"])
        for theme in codeframe.themes:
            name, parent = inert(theme.name), inert(parents.get(theme.id, ""))
            examples = inert(" | ".join(theme.examples))
            writer.writerow([theme.id, name, parent, "", theme.count, examples])
