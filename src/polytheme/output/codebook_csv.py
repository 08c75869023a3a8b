"""The codebook, as a table that users edit and pass back."""

import csv
from pathlib import Path

from polytheme.model.codeframe import Codeframe
from polytheme.model.corrected import words_of
from polytheme.model.tones import limit_of
from polytheme.safe import inert

_HEADER = [
    "id",
    "name",
    "parent",
    "action",
    "count",
    "examples",
    "description",
    "counter-examples",
    "always",
    "never",
    "tone",
]


def write_codebook(path: Path, codeframe: Codeframe) -> None:
    """Write a row for each theme. Its examples are the user's or, until they edit them, quotes."""
    parents = dict(codeframe.parents)
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_HEADER)
        for theme, columns in zip(codeframe.themes, codeframe.clusters, strict=True):
            brief, words = codeframe.brief(theme.id), words_of(codeframe.coder.word_rules, columns)
            examples = theme.examples if brief.examples is None else brief.examples
            lists = (
                examples,
                [brief.description],
                brief.counter_examples,
                words.always,
                words.never,
            )
            limit = limit_of(codeframe.coder.tone_limits, columns)
            name, parent = inert(theme.name), inert(parents.get(theme.id, ""))
            cells = (inert(" | ".join(items)) for items in lists)
            writer.writerow(
                [theme.id, name, parent, "", theme.count, *cells, limit.limit if limit else ""]
            )
