"""The user's own table, with the themes beside it."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from polytheme.findings import Study
from polytheme.model.tones import LABELS
from polytheme.reading.table import Table, cell_text
from polytheme.result.frames import added_names
from polytheme.result.sentiments import sentiment_heading
from polytheme.safe import inert


class CodedRow(NamedTuple):
    """A row's three groups of cells."""

    cells: list[object]  # the input's, then the status and the themes
    flags: list[int]  # 0 or 1 for each theme and net
    sentiments: list[str]  # for each theme, unless sentiment is left out


def coded_header(table: Table, study: Study) -> list[str]:
    """Return the table's columns, "status", "themes", the themes and nets, and their sentiment."""
    wanted = ["status", "themes", *(subject.name for subject in study.subjects)]
    wanted += [sentiment_heading(theme.name) for theme in study.themes if study.opinions]
    return [*table.columns, *added_names(table.columns, wanted)]


def coded_rows(table: Table, study: Study) -> Iterator[CodedRow]:
    """Yield each input row with its coding."""
    result, subjects = study.result, study.subjects
    names = {theme.id: theme.name for theme in result.themes}
    places = {id: [n for n, subject in enumerate(subjects) if id in subject.themes] for id in names}
    edges, themes, tones = (part.tolist() for part in result.mentions[:3])
    rows = zip(table.rows(), result.status, result.labels, result.rows.places.tolist(), strict=True)
    for cells, status, labels, text in rows:
        flags, sentiments = [0] * len(subjects), [""] * len(names) * bool(study.opinions)
        for place in (place for id in labels for place in places[id]):
            flags[place] = 1
        for mention in range(edges[text], edges[text + 1]) if sentiments else ():
            sentiments[themes[mention]] = LABELS[tones[mention]]
        yield CodedRow([*cells, status, "; ".join(names[id] for id in labels)], flags, sentiments)


def write_coded(path: Path, table: Table, study: Study) -> None:
    """Write every input row and column, and then its coding."""
    # Excel reads UTF-8 only after a byte order mark.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, coded_header(table, study)))
        for cells, flags, sentiments in coded_rows(table, study):
            writer.writerow([*(inert(cell_text(cell)) for cell in cells), *flags, *sentiments])
