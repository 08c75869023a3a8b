"""The rows that themes are found in. They are in this process, or else on Dask's workers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from polytheme.arrays import Ints
from polytheme.fitting.sample import ScoredSample, Tally
from polytheme.model.coder import Coder
from polytheme.model.coding import Coding
from polytheme.progress import Progress, silent
from polytheme.reading.values import Rows
from polytheme.settings import Settings


class Corpus(Protocol):
    """What a fit needs of the rows. A text is pending until it is coded and has a label."""

    def tally(self, settings: Settings) -> Tally:
        """Count the pending texts."""

    def coded(self, coder: Coder, progress: Progress, known: ScoredSample | None = None) -> Self:
        """Code the pending texts. Those of `known` need not be read again."""

    def counts(self) -> Ints:
        """Return the number of rows in each cluster."""


@dataclass(frozen=True)
class LocalCorpus:
    """Rows in this process."""

    rows: Rows
    coding: Coding | None = None  # of the distinct texts
    threshold: float = 1

    def tally(self, settings: Settings) -> Tally:
        pending = self._pending()
        texts = [self.rows.distinct[n] for n in pending.tolist()]
        return Tally.of(texts, self.rows.copies[pending])

    def coded(
        self, coder: Coder, progress: Progress = silent, known: ScoredSample | None = None
    ) -> Self:
        pending, distinct = self._pending(), self.rows.distinct
        coding = self.coding or Coding.empty(len(distinct))
        if known is not None:
            texts = set(known.segments.sources)
            is_known = np.array([distinct[n] in texts for n in pending.tolist()], bool)
            coding, pending = coding.replacing(pending[is_known], known.coding), pending[~is_known]
        rest = self._code(coder, [distinct[n] for n in pending.tolist()], progress)
        return replace(self, coding=coding.replacing(pending, rest), threshold=coder.rule.threshold)

    def counts(self) -> Ints:
        assert self.coding is not None
        return np.asarray((self.coding.texts >= self.threshold).T @ self.rows.copies)

    def _pending(self) -> Ints:
        """Return the places of the pending texts among the distinct ones."""
        if self.coding is None:
            return np.arange(len(self.rows.distinct))
        labelled = (self.coding.texts >= self.threshold).sum(axis=1) > 0
        return np.unique(self.coding.owners[~labelled[self.coding.owners]])

    def _code(self, coder: Coder, texts: Sequence[str], progress: Progress) -> Coding:
        return coder.code(texts, progress)
