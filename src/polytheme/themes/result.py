"""What coding a set of rows returns."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from polytheme.arrays import Ints
from polytheme.clustering.partition import Partition
from polytheme.reading.values import Rows
from polytheme.themes.coding import Coding
from polytheme.themes.frames import to_frame
from polytheme.themes.summary import SUMMARY_WORDS, summarise_themes
from polytheme.themes.theme import Net, Theme, count_rows

if TYPE_CHECKING:
    from polytheme.themes.model import Model

Status = Literal["coded", "uncoded", "non-answer", "blank"]


class Evidence(NamedTuple):
    """The words `text[start:end]` show the theme with this id."""

    theme: int
    start: int
    end: int
    score: float


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The themes of each input row, in input order."""

    model: "Model"
    _rows: Rows
    _coding: Coding  # of the distinct texts
    partition: Partition | None = None  # the clustering that was fitted, for `evaluate`

    @property
    def texts(self) -> tuple[str, ...]:
        """The rows as text, with "" for a missing value."""
        return self._rows.texts

    @cached_property
    def themes(self) -> tuple[Theme, ...]:
        """The model's themes, counted on these rows."""
        counts = (self._coding.texts >= self.model.coder.rule.threshold)[self._rows.places].sum(
            axis=0
        )
        pairs = zip(self.model.themes, counts.tolist(), strict=True)
        return tuple(replace(theme, count=count) for theme, count in pairs)

    @cached_property
    def nets(self) -> tuple[Net, ...]:
        """The model's parents of themes, counted on these rows."""
        rows = Counter(self.labels).items()
        return tuple(
            replace(net, count=count_rows(tuple(rows), net.themes)) for net in self.model.nets
        )

    @property
    def memberships(self) -> csr_matrix:
        """Rows x themes: how surely the row mentions the theme, from 0 to 1."""
        return csr_matrix(self._coding.texts[self._rows.places])

    @cached_property
    def labels(self) -> tuple[tuple[int, ...], ...]:
        """Per row, the ids of the themes whose membership is 0.4 or more, strongest first."""
        cells = self._coding.texts.tocoo()
        kept = cells.data >= self.model.coder.rule.threshold
        texts, ids = cells.row[kept], self._ids[cells.col[kept]]
        ids = ids[np.lexsort((ids, -cells.data[kept], texts))].tolist()
        edges = np.searchsorted(texts, np.arange(cells.shape[0] + 1)).tolist()
        shared: dict[tuple[int, ...], tuple[int, ...]] = {}
        labels = (tuple(ids[start:end]) for start, end in pairwise(edges))
        distinct = [shared.setdefault(own, own) for own in labels]
        return tuple(distinct[text] for text in self._rows.places.tolist())

    @property
    def _ids(self) -> Ints:
        return np.array([theme.id for theme in self.model.themes], np.int64)

    @cached_property
    def status(self) -> tuple[Status, ...]:
        """Per row: "coded", "uncoded" (an answer with no theme), "non-answer" or "blank"."""
        answered = np.isin(self._rows.places, self._coding.owners).tolist()
        return tuple(
            "coded"
            if labels
            else "uncoded"
            if answer
            else "non-answer"
            if text.strip()
            else "blank"
            for labels, answer, text in zip(self.labels, answered, self.texts, strict=True)
        )

    @cached_property
    def answers(self) -> int:
        """The number of rows that are neither blank nor non-answers: the base of shares."""
        return self.status.count("coded") + self.status.count("uncoded")

    def evidence(self, row: int) -> tuple[Evidence, ...]:
        """Return the words behind each of a row's labels, strongest first."""
        edges, items = self._evidence
        text = self._rows.places[row]
        return tuple(map(Evidence._make, items[edges[text] : edges[text + 1]].tolist()))

    @cached_property
    def _evidence(self) -> tuple[Ints, Any]:
        """Where each distinct text's items start, and a record array of all the items."""
        coding = self._coding
        cells = coding.evidence.tocoo()
        texts, ids = coding.owners[cells.row], self._ids[cells.col]
        starts, ends = coding.spans[cells.row].T
        items = np.rec.fromarrays([ids, starts, ends, cells.data]).view(np.ndarray)
        edges = np.searchsorted(texts, np.arange(coding.texts.shape[0] + 1))
        return edges, items[np.lexsort((starts, ids, -cells.data, texts))]

    def summary(self, id: int, words: int = SUMMARY_WORDS) -> str:
        """Return a theme's own short summary, in sentences of the rows that have it."""
        return self._summaries([self.model.place(id)], words)[0]

    def summaries(self, words: int = SUMMARY_WORDS) -> dict[int, str]:
        """Return every theme's summary, by id."""
        own = self._summaries(range(len(self.themes)), words)
        return {theme.id: summary for theme, summary in zip(self.themes, own, strict=True)}

    def _summaries(self, columns: Sequence[int], words: int) -> list[str]:
        return summarise_themes(self._rows, self._coding, columns, words, self.model.coder.encoder)

    def flags(self) -> list[tuple[str, Ints]]:
        """Return the name of each theme and then of each net, with 0 or 1 for each row."""
        groups = [Net(theme.name, (theme.id,), 0) for theme in self.themes] + [*self.model.nets]
        labelled = self.memberships.tocsc() >= self.model.coder.rule.threshold
        columns = (labelled[:, [*map(self.model.place, own.themes)]] for own in groups)
        values = (own.toarray().any(axis=1).astype(np.int8) for own in columns)
        return list(zip((own.name for own in groups), values, strict=True))

    def to_frame(self, data: Any = None) -> Any:
        """Return `data`, or else the texts' column, with status, themes and 0 or 1 per theme."""
        names = {theme.id: theme.name for theme in self.themes}
        listed = ["; ".join(names[id] for id in labels) for labels in self.labels]
        columns = [("status", list(self.status)), ("themes", listed), *self.flags()]
        return to_frame(self._rows.column if data is None else data, self.texts, columns)

    def refitted(self) -> "Result":
        """Make these rows the ones that the model is counted on, and later waves compared with."""
        result = copy(self)  # keeps what has been worked out
        object.__setattr__(result, "model", self.model.counted(Counter(self.labels), self.answers))
        return result

    def _repr_html_(self) -> str:
        from polytheme.output.pages import notebook_html  # notebooks look for it on the result

        return notebook_html(self)

    def __repr__(self) -> str:
        names = ", ".join(repr(theme.name) for theme in self.themes[:5])
        more = ", ..." * (len(self.themes) > 5)
        return f"<Result: {len(self.texts)} rows, {len(self.themes)} themes [{names}{more}]>"
