"""The user's own table, with the themes beside it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from polytheme.choices import REF
from polytheme.findings import Study
from polytheme.model.tones import LABELS
from polytheme.output.folder import write_csv
from polytheme.reading.table import Table, cell_text
from polytheme.result.coded_rows import CodedRows
from polytheme.result.frames import added_names
from polytheme.result.sentiments import sentiment_heading
from polytheme.safe import inert


class CodedRow(NamedTuple):
    """A row's three groups of cells."""

    cells: list[object]  # the input's, then the status and the themes
    flags: list[int]  # 0 or 1 for each theme and net
    notes: list[str]  # each theme's sentiment unless that is left out, then the mark and the ref


def added_headings(columns: Sequence[str], result: CodedRows, nets: Iterable[str]) -> list[str]:
    """Return the headings that follow the user's own columns. No two columns share one."""
    themes = result.codeframe.names
    wanted = ["status", "themes", *themes, *nets]
    wanted += [sentiment_heading(name) for name in themes if result.has_sentiment]
    return added_names(columns, [*wanted, "checked", REF])


def coded_header(table: Table, study: Study) -> list[str]:
    """Return all headings."""
    nets = (net.name for net in study.nets)
    return [*table.columns, *added_headings(table.columns, study.result, nets)]


def row_ref(stamp: str, text: int) -> str:
    """Return the cell by which an edited row is known: its export, and its answer's number."""
    return stamp and f"{stamp}-{text}"


def coded_rows(table: Table, study: Study, stamp: str) -> Iterator[CodedRow]:
    """Yield each input row with its coding."""
    result, subjects = study.result, study.subjects
    names = {theme.id: theme.name for theme in result.themes}
    places = {id: [n for n, subject in enumerate(subjects) if id in subject.themes] for id in names}
    edges, themes, tones = (part.tolist() for part in result.mentions[:3])
    marks = ["x" * checked for checked in result.checked.tolist()]
    rows = zip(table.rows(), result.status, result.labels, result.rows.places.tolist(), strict=True)
    for cells, status, labels, text in rows:
        flags, sentiments = [0] * len(subjects), [""] * len(names) * result.has_sentiment
        for place in (place for id in labels for place in places[id]):
            flags[place] = 1
        for mention in range(edges[text], edges[text + 1]) if sentiments else ():
            sentiments[themes[mention]] = LABELS[tones[mention]]
        listed = "; ".join(names[id] for id in labels)
        notes = [*sentiments, marks[text], row_ref(stamp, text)]
        yield CodedRow([*cells, status, listed], flags, notes)


def write_coded(path: Path, table: Table, study: Study, stamp: str = "") -> None:
    """Write every input row and column, and then its coding."""
    rows = (
        [*(inert(cell_text(cell)) for cell in cells), *flags, *notes]
        for cells, flags, notes in coded_rows(table, study, stamp)
    )
    write_csv(path, map(inert, coded_header(table, study)), rows)
