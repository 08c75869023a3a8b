"""A question's model at one point of its history."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from polytheme.model.codeframe import Codeframe
from polytheme.model.steps import with_parts


class Known(NamedTuple):
    """A theme as it last was."""

    name: str
    columns: Sequence[int]


class State(NamedTuple):
    """A model, and every theme that it has had. A decision can be on one that has since gone."""

    codeframe: Codeframe
    known: Mapping[int, Known]

    @classmethod
    def of(cls, codeframe: Codeframe, earlier: Mapping[int, Known]) -> State:
        """Return the state of a model that had some themes earlier."""
        pairs = zip(codeframe.themes, codeframe.clusters, strict=True)
        return cls(codeframe, {**earlier, **{t.id: Known(t.name, columns) for t, columns in pairs}})

    @property
    def names(self) -> dict[int, str]:
        """Each theme's last name, by its id."""
        return {id: theme.name for id, theme in self.known.items()}

    def heirs(self, id: int | None) -> list[int]:
        """Return the themes that stand for one today: itself, its merger or its parts, or none."""
        columns = self.known[id].columns if id is not None and id in self.known else ()
        found = with_parts(self.codeframe.coder.steps, columns)
        return [id for id, its in self.codeframe.columns.items() if not found.isdisjoint(its)]
