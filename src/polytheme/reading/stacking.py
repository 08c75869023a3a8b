"""Join the tables of several files or sheets."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from polytheme.reading.packed import Packed
from polytheme.reading.table import About, Table, fold


class Part(NamedTuple):
    """A table, and the places of its columns to analyse."""

    table: Table
    questions: list[int]


def stack(parts: Sequence[Part], source: str) -> Part:
    """Join tables by column name.

    If every table has one question, those columns are joined even when their names differ.
    """
    if len(parts) == 1:
        return parts[0]
    single = all(len(part.questions) == 1 for part in parts)
    columns: list[str] = []
    questions: list[int] = []
    described: dict[int, About] = {}
    layouts = []
    for table, asked in parts:
        pinned = {}
        if single and questions and not table.find(columns[questions[0]]):
            pinned[asked[0]] = questions[0]
        places: list[int] = []
        for n, name in enumerate(table.columns):
            same = (p for p, other in enumerate(columns) if fold(other) == fold(name))
            free = (p for p in same if p not in places)
            places.append(pinned[n] if n in pinned else next(free, len(columns)))
            columns += [name] * (places[-1] == len(columns))
        questions += [places[n] for n in asked if places[n] not in questions]
        for n, about in table.described.items():
            described[places[n]] = _joined(described.get(places[n], about), about)
        layouts.append({place: n for n, place in enumerate(places)})

    def stacked(rows_of: Callable[[Table], Iterable[Sequence[object]]]) -> Packed:
        return Packed(
            [row[layout[place]] if place in layout else None for place in range(len(columns))]
            for (table, _), layout in zip(parts, layouts, strict=True)
            for row in rows_of(table)
        )

    codes = stacked(Table.code_rows) if any(table.codes for table, _ in parts) else None
    return Part(Table(source, columns, stacked(Table.rows), described, codes=codes), questions)


def _joined(first: About, later: About) -> About:
    """Return what two files say of one column. Where they differ, the first holds."""
    old, new = first.variable, later.variable
    return first._replace(
        codes={**later.codes, **first.codes},
        variable=old.joined(new) if old and new else old or new,
    )
