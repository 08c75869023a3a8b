"""A block of texts while it is being coded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Floats, Ints, group_max
from polytheme.learning.text_bags import Bags
from polytheme.model.coding import Coding
from polytheme.segments.base import Segments

_MOST_KEPT = 200
SMALLEST = 0.02  # lower memberships count as 0, which keeps the tables sparse


@dataclass(eq=False)
class Sheet:
    """Dense tables of memberships and evidence, which each step of a coder changes in place."""

    segments: Segments
    text_rows: slice  # the block's part of the segments' texts
    segment_rows: slice
    threshold: float
    memberships: Floats  # texts x clusters
    evidence: Floats  # spans x clusters; the first spans are the segments
    # For each span: its text, its offsets there, and the segment that it lies in or else -1.
    owners: Ints
    spans: Ints
    within: Ints
    # What has been worked out from the texts. A block that is scored again brings `kept` along.
    kept: dict[object, Any] = field(default_factory=dict)
    passing: dict[object, Any] = field(default_factory=dict)

    @property
    def texts(self) -> Sequence[str]:
        """The block's texts, without their boilerplate."""
        return self.segments.texts[self.text_rows]

    @property
    def bags(self) -> Bags:
        """The block's texts as the learner sees them."""
        return self.once("bags", lambda: self.segments.bags(self.text_rows))

    def once[T](self, key: object, compute: Callable[[], T], keep: bool = True) -> T:
        """Compute something that depends only on the texts and the key, unless that was done."""
        known = self.kept if keep else self.passing
        known[key] = value = known.pop(key) if key in known else compute()
        if len(known) > _MOST_KEPT:
            del known[next(iter(known))]  # the one that has gone unused for longest
        return cast(T, value)

    def add(self, evidence: Floats, owners: Ints, spans: Ints, within: Ints | int = -1) -> None:
        """Add the spans that are evidence for something."""
        kept = evidence.any(axis=1)
        self.evidence = np.vstack([self.evidence, evidence[kept]])
        self.owners = np.concatenate([self.owners, owners[kept]])
        self.spans = np.vstack([self.spans, spans[kept]])
        self.within = np.concatenate([self.within, np.broadcast_to(within, len(owners))[kept]])

    def tones(self) -> Floats:
        """Return each span's tones: those of its statement, or the mean of those that it meets."""
        tones = np.zeros((len(self.owners), 3), np.float32)
        if (known := self.segments.tones) is None:
            return tones
        known, inside = known[self.segment_rows], self.within >= 0
        tones[inside] = known[self.within[inside]]
        owners, (starts, ends) = self.owners[: len(known)], self.spans[: len(known)].T
        for span in np.flatnonzero(~inside).tolist():
            rows, (start, end) = (
                slice(*np.searchsorted(owners, self.owners[span] + np.arange(2))),
                self.spans[span],
            )
            if (meets := (starts[rows] < end) & (ends[rows] > start)).any():
                tones[span] = known[rows][meets].mean(axis=0)
        return tones

    def coding(self) -> Coding:
        """Return the sparse tables, with the spans in text order."""
        count = self.segment_rows.stop - self.segment_rows.start
        kept = np.flatnonzero((np.arange(len(self.owners)) < count) | self.evidence.any(axis=1))
        order = kept[np.argsort(self.owners[kept], kind="stable")]
        tables = csr_array(self.memberships), csr_array(self.evidence)[order]
        owners = self.owners[order]
        spans = self.segments.in_source(owners + self.text_rows.start, self.spans[order])
        return Coding(*tables, owners, spans, self.tones()[order].astype(np.float16))


class Draft:
    """What the layers made of a block, in little memory, for scoring it again after an edit."""

    def __init__(self, sheet: Sheet) -> None:
        self._tables, nothing = (
            (csr_array(sheet.memberships), csr_array(sheet.evidence)),
            np.empty(0),
        )
        self._rest = replace(sheet, memberships=nothing, evidence=nothing)

    def sheet(self, width: int) -> Sheet:
        """Return a new sheet, in which any clusters that were added since are empty."""
        memberships, evidence = (
            csr_array((t.data, t.indices, t.indptr), (t.shape[0], width)).toarray()
            for t in self._tables
        )
        return replace(self._rest, memberships=memberships, evidence=evidence, passing={})


def best_evidence(memberships: Floats, of_spans: Floats, owner: Ints, threshold: float) -> Floats:
    """A label's best span gets the text's score. Other spans count if they reach the threshold."""
    best = highest(of_spans, owner, len(memberships))
    passing = of_spans * (of_spans >= threshold)
    scores = np.where(of_spans == best[owner], memberships[owner], passing)
    return np.asarray(scores * (memberships[owner] >= threshold))


def highest(of_spans: Floats, owners: Ints, count: int) -> Floats:
    """Return each text's highest values among its spans, or zeros if it has none."""
    order = np.argsort(owners, kind="stable")
    return group_max(of_spans, order, np.bincount(owners, minlength=count))
