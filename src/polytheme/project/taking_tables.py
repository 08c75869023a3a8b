"""Take a table into a project: an exported one that was edited, or any list of coded answers."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from polytheme.errors import InputError
from polytheme.model.corrected import text_key
from polytheme.output.folder import CODED_SHEET, digest
from polytheme.plurals import plural
from polytheme.project.codebook_edits import Rows as Changes
from polytheme.project.exported import (
    Export,
    find_export,
    not_ours,
    possible_exports,
    read_ref,
    usual_stamp,
)
from polytheme.project.ledger import Ledger
from polytheme.project.table_decisions import as_decisions
from polytheme.project.table_edits import table_changes
from polytheme.project.table_layout import Layout, find_header, find_layout
from polytheme.project.table_rows import Line, match_answers
from polytheme.project.taken import Taken, commit, report_nothing_new
from polytheme.reading import files
from polytheme.reading.table import fold


class Grid(NamedTuple):
    """A table as a file holds it."""

    path: Path
    header: Sequence[str]
    lines: Sequence[Line]

    @property
    def stamp(self) -> str | None:
        """The export that most of its rows are from."""
        return usual_stamp(line.ref for line in self.lines)

    def without_refs(self) -> Grid:
        """Return it for an export that its refs are not from."""
        return self._replace(lines=[line._replace(ref="") for line in self.lines])


class Reading(NamedTuple):
    """How a table differs from an export."""

    export: Export
    changes: Changes
    keys: set[str]  # of the answers that it has
    notices: list[str]

    def distance(self) -> int:
        """Return how much the user must have done, if the table is from this export."""
        return sum(map(len, self.changes.values())) + len(self.notices)


def read_coded(path: Path, question: str) -> Grid:
    """Read a table of answers and their themes."""
    grid = files.read_grid(path, [question, "themes"], CODED_SHEET)
    top, refs = find_header(grid, question, path)
    width, rows = len(grid[top]), enumerate(grid[top + 1 :], top + 2)
    padded = ((n, [*row, *[""] * (width - len(row))]) for n, row in rows if any(row))
    return Grid(
        path, grid[top], [Line(n, row, "" if refs is None else row[refs]) for n, row in padded]
    )


def take_table(ledger: Ledger, path: Path, outside: bool = False) -> None:
    """Take what changed since a table's export, or else how one from `outside` differs from now."""
    history, content = ledger.history, digest(path)
    if outside and history.get("given", (ledger.start, content)):
        return report_nothing_new(ledger, path.name)
    table = read_coded(path, ledger.about.name)
    if history.get("export", usual := table.stamp):
        # Rows can be pasted together from several exports.
        groups: dict[str | None, list[Line]] = {}
        for line in table.lines:
            groups.setdefault(read_ref(line.ref)[0] or usual, []).append(line)
        for stamp, lines in groups.items():
            if export := find_export(ledger, stamp):
                _take(ledger, path, compare(ledger, table._replace(lines=lines), export))
            else:
                ledger.context.notice(
                    f"{path.name}: {plural(len(lines), 'row')} from another project not used"
                )
    elif (not outside or _is_bare_export(table)) and (nearest := _nearest(ledger, table)):
        _take(ledger, path, nearest)
    elif outside:
        _take_foreign(ledger, table.without_refs())
    else:
        ledger.context.notice(not_ours(path))
    return history.put("given", (ledger.start, content), True) if outside else None


def _is_bare_export(table: Grid) -> bool:
    """Whether it is a coded table whose refs have been deleted."""
    return table.stamp is None and {"status", "themes"} <= {*map(fold, table.header)}


def _nearest(ledger: Ledger, table: Grid) -> Reading | None:
    """Compare a table without refs with the export that it differs least from."""
    readings, errors = [], []
    for export in possible_exports(ledger, table.stamp):
        try:
            readings.append(compare(ledger, table.without_refs(), export))
        except InputError as error:  # it may name a theme that only another export had
            errors.append(error)
    if errors and not readings:
        raise errors[0]
    return min(readings, key=Reading.distance, default=None)


def compare(ledger: Ledger, table: Grid, export: Export, layout: Layout | None = None) -> Reading:
    """Find the cells in which a table differs from an export."""
    layout, notices = layout or find_layout(table.header, export, table.path), list[str]()
    matched = match_answers(table.lines, layout, export, ledger.held.rows.texts, notices.append)
    names = ledger.state().codeframe.names
    changes = table_changes(matched, layout, export, names, table.path, notices.append)
    return Reading(export, changes, {export.keys[answer] for _, answer in matched}, notices)


def _take(ledger: Ledger, path: Path, reading: Reading) -> None:
    taken = Taken(ledger, "table", reading.export)
    taken.report_missing(reading.changes, path.name, reading.keys)
    _decide(ledger, path, reading, taken.new(reading.changes, path.name), taken.ids, taken.save)


def _take_foreign(ledger: Ledger, table: Grid) -> None:
    """Compare a table with the coding as it is now.

    Rows that an earlier version of the file had are passed over. They would show the themes of
    that time, and so undo what the model has learnt since.
    """
    export, key = Export.of(ledger, ledger.result()), (ledger.start, str(table.path.resolve()))
    layout = find_layout(table.header, export, table.path)
    # No one need have read a row that agrees with the model, unless the file lists only some.
    is_list = not (
        layout.marks or layout.flags or layout.tones or "status" in map(fold, table.header)
    )
    layout = layout._replace(is_list=is_list and 2 * len(table.lines) < len(export.keys))
    # The other columns of a file that the user made are their own, such as ids and notes.
    layout = layout if layout.is_coded_table else layout._replace(others=[], strays=[])
    hashes, seen = (
        [text_key(repr(line.cells)) for line in table.lines],
        ledger.history.get("rows", key),
    )
    seen = {*(seen or ())}
    lines = [line for line, its in zip(table.lines, hashes, strict=True) if its not in seen]
    reading = compare(ledger, table._replace(lines=lines), export, layout)
    ids = {str(id): now for id, now in export.ids_now(ledger).items()}
    record = partial(ledger.history.put, "rows", key, hashes)
    _decide(ledger, table.path, reading, reading.changes, ids, record)


def _decide(
    ledger: Ledger,
    path: Path,
    reading: Reading,
    new: Changes,
    ids: dict[str, int | None],
    record: Callable[[], object],
) -> None:
    export, changes, _, notices = reading
    commit(
        ledger, as_decisions(new, changes, export, ids, ledger, notices.append), path.name, record
    )
    for line in notices:
        ledger.context.notice(f"{path.name}: {line}")
