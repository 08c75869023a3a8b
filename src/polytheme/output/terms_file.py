"""The terms that a results folder masks: a list with one on each line, which users can edit."""

from pathlib import Path

from polytheme.output.folder import as_writer
from polytheme.privacy.terms import active_terms, tidy_terms
from polytheme.reading.files import load, read_lines
from polytheme.writing import write_whole

TERMS = "mask.txt"


def read_terms(folder: Path) -> list[str]:
    """Return a folder's terms."""
    path = folder / TERMS
    return tidy_terms(read_lines(load(path), str(path), []).values()) if path.is_file() else []


def keep_terms(folder: Path) -> list[str]:
    """Add the terms in force to a folder's, so that no later run shows them. Return all."""
    kept = read_terms(folder)
    if new := sorted(active_terms().difference(kept)):
        write_whole({folder / TERMS: as_writer(f"{term}\n" for term in (*kept, *new))})
    return [*kept, *new]
