"""The columns that a report breaks its themes down by."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from polytheme.findings import Column
from polytheme.findings.studies import Heading
from polytheme.findings.variables import check_weights
from polytheme.reading.columns import read_dates, read_groups, read_numbers
from polytheme.reading.inputs import Input
from polytheme.reading.table import Table


@dataclass(frozen=True)
class Breakdowns:
    """The names of the columns to break themes down by, and what else the report is to show."""

    group: Sequence[str] = ()
    date: str | None = None
    score: str | None = None
    weight: str | None = None
    id: str | None = None
    title: str | None = None

    @property
    def names(self) -> list[str]:
        """The names of all the columns that were given."""
        return [name for name in (*self.group, self.date, self.score, self.weight, self.id) if name]

    def read(self, given: Input) -> dict[str, Any]:
        """Return the columns as arguments of `study`."""
        table = given.table
        rows = table.texts(table.place(self.id)) if self.id else given.rows
        return {
            "groups": [_column(table, name, read_groups) for name in dict.fromkeys(self.group)],
            "date": _column(table, self.date, read_dates),
            "score": _numbers(table, self.score),
            "weight": self.weights(given),
            "heading": Heading(self.title, given.name, rows, bool(self.id)),
        }

    def weights(self, given: Input) -> Column[float] | None:
        """Return the column of survey weights, if one was named."""
        weight = _numbers(given.table, self.weight)
        return weight and check_weights(weight)


def _numbers(table: Table, name: str | None) -> Column[float] | None:
    notes: list[str] = []
    column = _column(table, name, partial(read_numbers, notice=notes.append))
    return column and replace(column, note="".join(notes))


def _column(table: Table, name: str | None, reader: Any) -> Column[Any] | None:
    return Column(table.columns[table.place(name)], reader(table, name)) if name else None
