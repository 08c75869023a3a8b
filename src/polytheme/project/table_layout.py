"""Tell what each column of an edited table is."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from polytheme.choices import REF
from polytheme.errors import InputError
from polytheme.project.exported import Export
from polytheme.reading.table import fold
from polytheme.result.sentiments import sentiment_heading
from polytheme.safe import as_typed

_TITLE_ROWS = 20


class Layout(NamedTuple):
    """The places of a table's columns."""

    header: list[str]
    text: int | None
    themes: int | None
    marks: list[int]
    flags: dict[int, int]  # by the theme's id
    tones: dict[int, int]
    nets: dict[int, Sequence[int]]  # each net's themes, by its column
    others: list[int]  # the columns that the user added beside ours
    strays: list[int]  # and those that they added among their own
    is_coded_table: bool
    is_list: bool = False  # whether a row counts as checked just by being there


def find_header(grid: Sequence[Sequence[str]], question: str, path: Path) -> tuple[int, int | None]:
    """Return the row of the header, and the place of the refs in it."""
    headers = [[fold(as_typed(cell)) for cell in row] for row in grid[:_TITLE_ROWS]]
    for top, header in enumerate(headers):
        if refs := [n for n, heading in enumerate(header) if heading.startswith(REF)]:
            return top, refs[-1]
    for top, header in enumerate(headers):
        if not {fold(question), "text", "answer"}.isdisjoint(header):
            return top, None
    raise InputError(
        f"{path} has no column called {question!r}. Put the answers under that heading."
    )


def find_layout(cells: Sequence[str], export: Export, path: Path) -> Layout:
    """Match a header with an export's. Each column is claimed once, so no name is read twice."""
    header = [" ".join(as_typed(cell).split()) for cell in cells]
    free = {n: fold(heading) for n, heading in enumerate(header)}

    def claim(*headings: str) -> int | None:
        found = (n for heading in headings for n, its in free.items() if its == fold(heading))
        free.pop(place := next(found, -1), None)
        return place if place >= 0 else None

    status, themes, *rest, checked, _ = export.added
    count, question = len(export.ids), export.own[export.place]
    flags, nets = rest[:count], rest[count : count + len(export.nets)]
    tones = rest[count + len(nets) :]
    names = [*export.names.values()]
    # In a coded table a heading has one meaning. In a list, "Staff" stands for "Staff (coded)" too.
    is_coded_table = {fold(status), fold(themes)} <= {*free.values()} or (
        fold(flags[0]) in free.values() and len(header) > len(export.own) + 2 if flags else False
    )
    own = [*map(claim, export.own)] if is_coded_table else []
    text = own[export.place] if own else claim(question, "text", "answer")
    listed = claim(themes) if own else claim(themes, "themes")
    marks = [] if own else [claim(checked, "checked")]
    flagged = [claim(h) if own else claim(h, name) for h, name in zip(flags, names, strict=True)]
    netted = [*map(claim, nets)]
    judged = [*map(claim, tones or map(sentiment_heading, names))]
    for heading in (status, *(h for h in free.copy().values() if h.startswith(REF))):
        claim(heading)
    marks += [claim(checked), *iter(lambda: claim("checked"), None)]
    text = claim("text", "answer") if text is None else text
    theirs = [n for n in (*own, text, *map(claim, () if own else export.own)) if n is not None]
    # In a table whose columns were reordered, there is no telling the two kinds apart.
    ours = [n for n in (listed, *flagged) if n is not None]
    edge = last if (last := max(theirs, default=-1)) < min(ours, default=0) else -1
    added = [n for n, heading in free.items() if heading]
    layout = Layout(
        header,
        text,
        listed,
        [n for n in marks if n is not None],
        {id: n for id, n in zip(export.ids, flagged, strict=True) if n is not None},
        {id: n for id, n in zip(export.ids, judged, strict=True) if n is not None},
        {n: ids for ids, n in zip(export.nets, netted, strict=True) if n is not None},
        [n for n in added if n > edge],
        [n for n in added if n < edge],
        is_coded_table,
    )
    if listed is None and not (layout.flags or layout.tones):
        raise InputError(f"{path} has no column called 'themes'. Add one, with ';' between names.")
    return layout
