"""The result of coding a set of rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, csr_matrix

from polytheme.arrays import Bools, Ints
from polytheme.clustering.points import Partition
from polytheme.errors import check_count
from polytheme.fitting.corpus import LocalCorpus
from polytheme.model.codeframe import Codeframe, ThemeKey
from polytheme.model.coding import Coding
from polytheme.model.corrected import text_key
from polytheme.model.theme import Net, Theme, count_rows
from polytheme.model.tones import LABELS
from polytheme.reading.values import Rows
from polytheme.result.checking import by_doubt, checked_keys, first_unchecked, random_order
from polytheme.result.frames import to_frame
from polytheme.result.run_quotes import run_quotes
from polytheme.result.sentiments import (
    Mentions,
    Sentiment,
    count_opinions,
    find_mentions,
    sentiment_heading,
    worth_showing,
)
from polytheme.result.theme_summaries import SUMMARY_WORDS, summarise_themes

Status = Literal["coded", "uncoded", "non-answer", "blank"]


class Evidence(NamedTuple):
    """The words `text[start:end]` show the theme with this id."""

    theme: int
    start: int
    end: int
    score: float


@dataclass(frozen=True, eq=False, repr=False)
class CodedRows:
    """The themes of each input row, in input order."""

    codeframe: Codeframe
    rows: Rows
    coding: Coding  # of the distinct texts, with a column for each theme
    partition: Partition | None = None  # the clustering that was fitted, for `evaluate`

    @classmethod
    def of(
        cls, codeframe: Codeframe, corpus: LocalCorpus, partition: Partition | None = None
    ) -> Self:
        """Return the rows of a corpus that the codeframe's coder has coded."""
        assert corpus.coding is not None
        return cls(codeframe, corpus.rows, corpus.coding.gather(codeframe.clusters), partition)

    @property
    def texts(self) -> tuple[str, ...]:
        """The rows as text, with "" for a missing value."""
        return self.rows.texts

    @cached_property
    def themes(self) -> tuple[Theme, ...]:
        """The model's themes, counted on these rows and with quotes from them."""
        counts = self.labelled.sum(axis=0).tolist()
        quotes = run_quotes(self.codeframe, self.rows.distinct, self.coding)
        figures = zip(self.codeframe.themes, counts, quotes, strict=True)
        return tuple(replace(t, count=count, examples=examples) for t, count, examples in figures)

    @property
    def labelled(self) -> csr_array:
        """Rows x themes: whether the row has the theme."""
        return (self.coding.texts >= self.codeframe.coder.rule.threshold)[self.rows.places]

    @property
    def answered(self) -> Bools:
        """Mark the rows that are neither blank nor non-answers."""
        return np.isin(self.rows.places, self.coding.owners)

    @cached_property
    def nets(self) -> tuple[Net, ...]:
        """The model's nets (named groups of themes), counted on these rows."""
        rows = Counter(self.labels).items()
        return tuple(
            replace(net, count=count_rows(tuple(rows), net.themes)) for net in self.codeframe.nets
        )

    @property
    def memberships(self) -> csr_matrix:
        """Rows x themes: how surely the row mentions the theme, from 0 to 1."""
        return csr_matrix(self.coding.texts[self.rows.places])

    @cached_property
    def labels(self) -> tuple[tuple[int, ...], ...]:
        """Per row, the ids of the themes whose membership is 0.4 or more, strongest first."""
        cells = self.coding.texts.tocoo()
        kept = cells.data >= self.codeframe.coder.rule.threshold
        texts, ids = cells.row[kept], self._ids[cells.col[kept]]
        ids = ids[np.lexsort((ids, -cells.data[kept], texts))].tolist()
        edges = np.searchsorted(texts, np.arange(cells.shape[0] + 1)).tolist()
        shared: dict[tuple[int, ...], tuple[int, ...]] = {}
        labels = (tuple(ids[start:end]) for start, end in pairwise(edges))
        distinct = [shared.setdefault(same, same) for same in labels]
        return tuple(distinct[text] for text in self.rows.places.tolist())

    @cached_property
    def _ids(self) -> Ints:
        return np.array([theme.id for theme in self.codeframe.themes], np.int64)

    @cached_property
    def status(self) -> tuple[Status, ...]:
        """Per row: "coded", "uncoded" (an answer with no theme), "non-answer" or "blank"."""
        answered = self.answered.tolist()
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
        text = self.rows.places[row]
        return tuple(map(Evidence._make, items[edges[text] : edges[text + 1]].tolist()))

    @cached_property
    def _evidence(self) -> tuple[Ints, Any]:
        """Where each distinct text's items start, and a record array of all the items."""
        coding = self.coding
        cells = coding.evidence.tocoo()
        texts, ids = coding.owners[cells.row], self._ids[cells.col]
        starts, ends = coding.spans[cells.row].T
        items = np.rec.fromarrays([ids, starts, ends, cells.data]).view(np.ndarray)
        edges = np.searchsorted(texts, np.arange(coding.texts.shape[0] + 1))
        return edges, items[np.lexsort((starts, ids, -cells.data, texts))]

    def sentiment(self, row: int) -> dict[int, Sentiment]:
        """Return how a row speaks of each of its themes, by id.

        It is empty for documents and for other languages than English, where nothing is guessed.
        """
        if not self.codeframe.coder.reads_tone:
            return {}
        (edges, themes, labels, scores), text = self.mentions, self.rows.places[row]
        cells = slice(*edges[text : text + 2])
        judged = zip(labels[cells].tolist(), scores[cells].tolist(), strict=True)
        found = {
            id: Sentiment._make((LABELS[label], score))
            for id, (label, score) in zip(self._ids[themes[cells]].tolist(), judged, strict=True)
        }
        return {id: found[id] for id in self.labels[row]}

    @cached_property
    def mentions(self) -> Mentions:
        """The sentiment of every label of the distinct texts."""
        return find_mentions(self.codeframe, self.rows.distinct, self.coding)

    @cached_property
    def has_sentiment(self) -> bool:
        """Whether outputs show sentiment: the texts are English answers, and not mostly neutral."""
        return worth_showing(*count_opinions(self.mentions, self.rows.copies))

    def sentiment_columns(self) -> list[tuple[str, list[str | None]]]:
        """Return a heading for each theme, and each row's sentiment on it or else None."""
        table, words = self.mentions.table(len(self._ids)).tocsc(), np.array([None, *LABELS])
        return [
            (
                sentiment_heading(theme.name),
                words[table[:, [n]].toarray()[self.rows.places, 0]].tolist(),
            )
            for n, theme in enumerate(self.codeframe.themes)
        ]

    def summary(self, id: ThemeKey, words: int = SUMMARY_WORDS) -> str:
        """Return a theme's short summary, in sentences of the rows that have it."""
        return self._summaries([self.codeframe.place(id)], words)[0]

    def summaries(self, words: int = SUMMARY_WORDS) -> dict[int, str]:
        """Return every theme's summary, by id."""
        texts = self._summaries(range(len(self.themes)), words)
        return {theme.id: summary for theme, summary in zip(self.themes, texts, strict=True)}

    def _summaries(self, columns: Sequence[int], words: int) -> list[str]:
        return summarise_themes(self.rows, self.coding, columns, words, self.codeframe.coder)

    @cached_property
    def checked(self) -> Bools:
        """Mark the distinct texts that a person has checked."""
        keys = checked_keys(self.codeframe.checks)
        return np.array([bool(keys) and text_key(t) in keys for t in self.rows.distinct], bool)

    @cached_property
    def random_order(self) -> Ints:
        """The rows that are answers, in the order in which a random sample takes them."""
        return random_order(self.texts, self.answered)

    def to_check(self, count: int = 100, theme: ThemeKey | None = None) -> list[int]:
        """Return the rows to check next: a random sample, or a theme's most doubtful answers.

        Answers that are checked already are left out, and so are further copies of one.
        """
        check_count("The number of answers to check", count, 0)
        order, codeframe = self.random_order, self.codeframe
        if theme is not None:
            memberships = self.coding.texts[:, [codeframe.place(theme)]].toarray()[
                self.rows.places, 0
            ]
            order = by_doubt(order, memberships, codeframe.coder.rule.threshold)
        return first_unchecked(self.texts, order, checked_keys(codeframe.checks), count)

    def flags(self) -> list[tuple[str, Ints]]:
        """Return the name of each theme and then of each net, with 0 or 1 for each row."""
        groups = [Net(theme.name, (theme.id,), 0) for theme in self.themes] + [*self.codeframe.nets]
        labelled = self.labelled.tocsc()
        tables = (labelled[:, [*map(self.codeframe.place, group.themes)]] for group in groups)
        values = (table.toarray().any(axis=1).astype(np.int8) for table in tables)
        return list(zip((group.name for group in groups), values, strict=True))

    def to_frame(self, data: Any = None) -> Any:
        """Return `data`, or else the texts' column, with status, themes, flags and sentiment."""
        names = {theme.id: theme.name for theme in self.themes}
        listed = ["; ".join(names[id] for id in labels) for labels in self.labels]
        columns: list[tuple[str, Any]] = [
            ("status", list(self.status)),
            ("themes", listed),
            *self.flags(),
        ]
        columns += self.sentiment_columns() if self.has_sentiment else []
        return to_frame(self.rows.column if data is None else data, self.texts, columns)

    def refitted(self) -> Self:
        """Recount the model on these rows, so that later waves are compared with them."""
        counts = self.codeframe.count(self.coding, self.rows.copies)
        codeframe = replace(self.codeframe, themes=self.themes)
        return replace(self, codeframe=codeframe.counted([counts]))
