"""A table of records, and the choice of its text column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from polytheme.errors import InputError

_TEXT_NAME = re.compile(
    r"(?:\w+[ _])?(?:text|answer|response|comment|review|feedback|verbatim|message|body)s?"
)
_NOT_PROSE = re.compile(
    r"[\W\d_]*|\S+@\S+|\w+://\S+|\S*\d\S*|[\d\W]+[a-z]{1,9}[\d\W]+\w{0,4}", re.I
)
_NOT_AN_ANSWER = re.compile(r"(?:\w+[ _]?)?name|(?:\w+ )?address|labels?|developer reply.*")
_ROWS_JUDGED = 2000


@dataclass(frozen=True)
class Table:
    """Records as read from a file. A cell is text, or for JSON any value."""

    source: str
    columns: list[str]
    rows: Sequence[Sequence[object]]

    def column(self, place: int) -> list[object]:
        """Return a column's cells."""
        return [row[place] for row in self.rows]

    def find(self, name: str) -> list[int]:
        """Return the places of the columns with this name, or else with it in another case."""
        exact = [n for n, own in enumerate(self.columns) if own == name]
        return exact or [n for n, own in enumerate(self.columns) if fold(own) == fold(name)]


def fold(name: str) -> str:
    """Return a column's name without regard to case and spacing."""
    return " ".join(name.casefold().split())


def is_text_name(name: str) -> bool:
    """Whether a column's name announces free text."""
    return bool(_TEXT_NAME.fullmatch(fold(name)))


def _named(table: Table, name: str) -> int:
    places = table.find(name)
    if len(places) != 1:
        problem = f"{len(places)} columns" if places else "no column"
        raise InputError(
            f"{table.source} has {problem} called {name!r}. "
            f"Its columns are {_listed(table.columns)}."
        )
    return places[0]


def read_codes(table: Table, name: str) -> list[list[str]]:
    """Return each row's labels: a JSON list, or a cell with ";" between them."""
    codes = []
    for cell in table.column(_named(table, name)):
        parts = cell if isinstance(cell, list) else [] if cell is None else str(cell).split(";")
        codes.append(list(dict.fromkeys(filter(None, (fold(str(part)) for part in parts)))))
    return codes


def text_column(
    table: Table, wanted: str | None, usual: str | None = None, labels: str | None = None
) -> int:
    """Return the place of the `wanted` column, else the `usual` one, else the free text."""
    if wanted is not None:
        return _named(table, wanted)
    if usual is not None and len(places := table.find(usual)) == 1:
        return places[0]
    if len(table.columns) == 1:
        return 0
    ratings = [_free_text(name, table.column(n)) for n, name in enumerate(table.columns)]
    if labels is not None:
        ratings[_named(table, labels)] = 0
    places = [n for n, rating in enumerate(ratings) if rating == max(ratings) > 0]
    if len(places) == 1:
        return places[0]
    problem = "several columns of free text:" if places else "no column of free text among"
    names = [table.columns[n] for n in places] or table.columns
    raise InputError(f"{table.source} has {problem} {_listed(names)}. Choose one with --text.")


def _free_text(name: str, cells: Sequence[object]) -> int:
    """Rate a column: 2 for open answers, 1 for varied short words, and 0 for the rest."""
    if any(isinstance(cell, list | dict) for cell in cells):
        return 0
    # Sorting makes the judgement independent of row order.
    filled = sorted(cell.strip() for cell in cells if isinstance(cell, str) and cell.strip())
    filled = filled[:: 1 + len(filled) // _ROWS_JUDGED]
    prose = [cell for cell in filled if not _NOT_PROSE.fullmatch(cell[:200])]
    if not prose or len(prose) < len(filled) / 2 or _NOT_AN_ANSWER.fullmatch(fold(name)):
        return 0
    distinct = {cell.casefold() for cell in prose}
    # A multiple-choice question has few distinct answers, however long they are.
    varied = len(distinct) >= min(20, len(prose) / 2)
    # Three bytes are about one character in scripts without spaces.
    wordy = sum(
        len(cell.split()) >= 3 or len(cell.encode(errors="replace")) >= len(cell) + 10
        for cell in distinct
    )
    if is_text_name(name) and wordy:
        return 2
    return 2 if varied and wordy >= len(distinct) / 3 else int(varied or is_text_name(name))


def _listed(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:80]) for name in names[:20])
    return shown + f" and {len(names) - 20} more" * (len(names) > 20)


def stack(tables: Sequence[tuple[Table, int]]) -> tuple[Table, int]:
    """Join tables, matching columns by name and each one's text column to the first's."""
    first, text = tables[0]
    if len(tables) == 1:
        return first, text
    columns, records = list(first.columns), []
    for table, own_text in tables:
        places: list[int] = []
        for n, name in enumerate(table.columns):
            same = (p for p, other in enumerate(columns) if fold(other) == fold(name))
            free = (p for p in same if p != text and p not in places)
            places.append(text if n == own_text else next(free, len(columns)))
            columns += [name] * (places[-1] == len(columns))
        records += [dict(zip(places, row, strict=True)) for row in table.rows]
    rows = [[record.get(place) for place in range(len(columns))] for record in records]
    return Table(", ".join(table.source for table, _ in tables), columns, rows), text
