"""The memberships of texts and their parts, and the rule that makes labels of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from polytheme.arrays import Ints
from polytheme.concepts.passages import Passages
from polytheme.language.analysis import Analysis
from polytheme.themes.units import LONG_TEXT


@dataclass(frozen=True)
class Rule:
    """How scores become labels. A model keeps its own, so a new default cannot change it."""

    threshold: float = 0.4  # a text has a theme at this membership or above
    margin: float = 0.15  # a statement that fits this much worse than its text counts half
    long_text: int = LONG_TEXT  # in tokens; only the statements of a longer text are scored
    by: str | None = None  # the aspect whose words are scored in place of statements


@dataclass(frozen=True)
class Coding:
    """Memberships in clusters. A text's parts are its statements, then any cues that count."""

    texts: csr_array  # texts x clusters
    evidence: csr_array  # parts x clusters, where the part shows a label of its text
    owners: Ints  # each part's text
    spans: Ints  # each part's offsets in its text

    @classmethod
    def empty(cls, texts: int, clusters: int = 0) -> "Coding":
        """Return the coding of texts that have not been read."""
        spans = np.zeros((0, 2), np.int64)
        return cls(csr_array((texts, clusters)), csr_array((0, clusters)), spans[:, 0], spans)

    def gather(self, groups: Sequence[Sequence[int]]) -> "Coding":
        """Make one column of each group of clusters, holding their highest membership."""
        texts, evidence = _gather(self.texts, groups), _gather(self.evidence, groups)
        return Coding(texts, evidence, self.owners, self.spans)

    def replacing(self, rows: Ints, new: "Coding") -> "Coding":
        """Put in a coding of some rows, in rising order, that may have more clusters."""
        if len(rows) == self.texts.shape[0]:
            return new
        places = np.arange(self.texts.shape[0])
        places[rows] = len(places) + np.arange(len(rows))
        texts, evidence = (
            csr_array((own.data, own.indices, own.indptr), (own.shape[0], new.texts.shape[1]))
            for own in (self.texts, self.evidence)
        )
        kept = np.flatnonzero(~np.isin(self.owners, rows))
        texts = vstack([texts, new.texts], format="csr")[places]
        rest = Coding(texts, evidence[kept], self.owners[kept], self.spans[kept])
        return rest.with_parts(new.evidence, rows[new.owners], new.spans)

    def with_parts(self, evidence: csr_array, owners: Ints, spans: Ints) -> "Coding":
        """Add parts, each after those that its text has."""
        owners = np.concatenate([self.owners, owners])
        order = np.argsort(owners, kind="stable")
        evidence = vstack([self.evidence, evidence], format="csr")[order]
        return Coding(self.texts, evidence, owners[order], np.vstack([self.spans, spans])[order])

    def by_statement(self, read: Analysis | Passages) -> "Coding":
        """Move the evidence of each cue to its statement."""
        if len(self.owners) == len(read.owner):
            return self
        starts = (read.owner << 32) + read.span[:, 0], (self.owners << 32) + self.spans[:, 0]
        statements, cells = np.searchsorted(*starts, side="right") - 1, self.evidence.tocoo()
        shape = len(read.owner), cells.shape[1]
        sums = csr_array((cells.data, (statements[cells.row], cells.col)), shape)
        return Coding(self.texts, sums.minimum(1), read.owner, read.span)


def stack(codings: Sequence[Coding]) -> Coding:
    """Put the codings of successive batches together."""
    firsts = np.cumsum([0, *(coding.texts.shape[0] for coding in codings)])
    return Coding(
        vstack([coding.texts for coding in codings], format="csr"),
        vstack([coding.evidence for coding in codings], format="csr"),
        np.concatenate([coding.owners + firsts[n] for n, coding in enumerate(codings)]),
        np.concatenate([coding.spans for coding in codings]),
    )


def _gather(table: csr_array, groups: Sequence[Sequence[int]]) -> csr_array:
    gathered = csr_array((table.shape[0], len(groups)))
    for depth in range(max(map(len, groups), default=0)):
        gathered = gathered.maximum(table[:, [group[depth % len(group)] for group in groups]])
    gathered.sort_indices()
    return gathered
