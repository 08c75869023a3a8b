"""Choose among the sheets of a workbook, or the lists of a JSON file."""

import re
from collections.abc import Mapping, Sequence

from polytheme.errors import InputError
from polytheme.reading.guards import no_records
from polytheme.reading.joining import has_column
from polytheme.reading.questions import Request, Textiness, rate_columns
from polytheme.reading.table import Table, fold, listed

_ABOUT_THE_DATA = re.compile(
    r"read ?me|notes?|about|info(?:rmation)?|cover|contents|instructions|summary|legend|key|meta.*"
    r"|code ?book|(?:data )?(?:dictionary|map)|variables|questions|themes|evidence|errors|links"
)
_NOTE_ROWS = 5


def sheet_named(names: Sequence[str], name: str, source: str) -> str:
    """Return the one of `names` that the user means."""
    for candidate in names:
        if fold(candidate) == fold(name):
            return candidate
    raise InputError(f"{source} has no sheet called {name!r}. Its sheets are {listed(names)}.")


def choose_sheets(tables: Mapping[str, Table], request: Request, source: str) -> list[str]:
    """Return the names of the tables that hold the answers. Their headers agree."""
    if request.sheet is not None and list(tables) != [""]:
        tables = {(name := sheet_named(list(tables), request.sheet, source)): tables[name]}
    names = [name for name, table in tables.items() if table.size]
    if not names:
        raise no_records(source)
    if len(names) == 1:
        return names
    headers = {name: sorted(map(fold, tables[name].columns)) for name in names}
    best = [name for name in names if _has_named(tables[name], request)]
    if not best:
        ratings = {name: max(rate_columns(tables[name], request.others)) for name in names}
        best = [name for name in names if ratings[name] > Textiness.NONE]
        best = [name for name in best if not _ABOUT_THE_DATA.fullmatch(fold(name))] or best
        best = [name for name in best if ratings[name] > Textiness.WORDS] or best
        best = [name for name in best if not _is_note(tables[name])] or best
    if not best and len(set(map(tuple, headers.values()))) > 1:
        raise InputError(
            f"{source} has no free text in its sheets {listed(names)}. "
            "Choose one with --sheet, and its column with --text."
        )
    best = best or names
    if any(headers[name] != headers[best[0]] for name in best):
        raise InputError(
            f"{source} has free text in several places whose columns differ: {listed(best)}. "
            "Choose one with --sheet."
        )
    return [name for name in names if headers[name] == headers[best[0]]]


def _has_named(table: Table, request: Request) -> bool:
    return bool(request.names) and all(has_column(table, name) for name in request.names)


def _is_note(table: Table) -> bool:
    return len(table.columns) == 1 and table.size <= _NOTE_ROWS
