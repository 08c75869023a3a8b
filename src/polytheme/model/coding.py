"""Texts' memberships in clusters, and the spans of text that are the evidence for them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from polytheme.arrays import Floats, Ints
from polytheme.segments.base import Segments


@dataclass(frozen=True)
class Coding:
    """A text's spans are its segments, and then any words or other spans that are evidence."""

    texts: csr_array  # texts x clusters
    evidence: csr_array  # spans x clusters, where the span shows a label of its text
    owners: Ints  # each span's text
    spans: Ints  # each span's offsets in its text
    tones: Floats  # each span's probabilities of the three tones, or zeros if they are unknown

    @classmethod
    def empty(cls, texts: int, clusters: int = 0) -> Coding:
        """Return the coding of texts that have not been read."""
        spans = np.zeros((0, 2), np.int64)
        tables = csr_array((texts, clusters)), csr_array((0, clusters))
        return cls(*tables, spans[:, 0], spans, np.zeros((0, 3), np.float16))

    def gather(self, groups: Sequence[Sequence[int]]) -> Coding:
        """Make one column of each group of clusters, holding their highest membership."""
        texts, evidence = _gather(self.texts, groups), _gather(self.evidence, groups)
        return Coding(texts, evidence, self.owners, self.spans, self.tones)

    def replacing(self, rows: Ints, new: Coding) -> Coding:
        """Replace some rows, given in rising order. The new coding may have more clusters."""
        if len(rows) == self.texts.shape[0]:
            return new
        places = np.arange(self.texts.shape[0])
        places[rows] = len(places) + np.arange(len(rows))
        texts, evidence = (
            csr_array((old.data, old.indices, old.indptr), (old.shape[0], new.texts.shape[1]))
            for old in (self.texts, self.evidence)
        )
        kept = np.flatnonzero(~np.isin(self.owners, rows))
        owners = np.concatenate([self.owners[kept], rows[new.owners]])
        order = np.argsort(owners, kind="stable")
        return Coding(
            vstack([texts, new.texts], format="csr")[places],
            vstack([evidence[kept], new.evidence], format="csr")[order],
            owners[order],
            np.vstack([self.spans[kept], new.spans])[order],
            np.vstack([self.tones[kept], new.tones])[order],
        )

    def segment_evidence(self, segments: Segments) -> csr_array:
        """Return segments x clusters of evidence, in which a word counts for its statement."""
        if len(self.owners) == len(segments.owner):
            return self.evidence
        # Text and offset in one number, so that one search finds the statement around each span.
        starts = segments.in_source(segments.owner, segments.span)[:, 0]
        segment_starts = (segments.owner << 32) + starts
        around = (
            np.searchsorted(segment_starts, (self.owners << 32) + self.spans[:, 0], "right") - 1
        )
        cells, shape = self.evidence.tocoo(), (len(segments.owner), self.evidence.shape[1])
        # A non-answer has no statement, but a user can give it a theme.
        kept = np.isin(self.owners, segments.owner)[cells.row]
        first = np.searchsorted(segments.owner, self.owners)
        indices = np.maximum(around, first)[cells.row[kept]], cells.col[kept]
        return csr_array((cells.data[kept], indices), shape).minimum(1)


def stack(codings: Sequence[Coding]) -> Coding:
    """Put the codings of successive batches together."""
    if len(codings) == 1:
        return codings[0]
    firsts = np.cumsum([0, *(coding.texts.shape[0] for coding in codings)])
    return Coding(
        vstack([coding.texts for coding in codings], format="csr"),
        vstack([coding.evidence for coding in codings], format="csr"),
        np.concatenate([coding.owners + firsts[n] for n, coding in enumerate(codings)]),
        np.concatenate([coding.spans for coding in codings]),
        np.vstack([coding.tones for coding in codings]),
    )


def _gather(table: csr_array, groups: Sequence[Sequence[int]]) -> csr_array:
    gathered = csr_array((table.shape[0], len(groups)))
    for depth in range(max(map(len, groups), default=0)):
        gathered = gathered.maximum(table[:, [group[depth % len(group)] for group in groups]])
    gathered.sort_indices()
    return gathered
