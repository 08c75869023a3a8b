"""The rows that themes are found in. They are all here, or in partitions on Dask's workers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from polytheme.arrays import Ints
from polytheme.progress import Progress, silent
from polytheme.reading.values import Rows
from polytheme.themes.coder import Coder
from polytheme.themes.coding import Coding
from polytheme.themes.sample import Sample


class Tally(NamedTuple):
    """Sorted distinct texts, with their copies. They include all that a sample could take."""

    texts: Sequence[str]
    copies: Ints
    distinct: int  # of all the texts, listed here or not
    rows: int


class Corpus(Protocol):
    """What finding themes needs of the rows. Once coded, they are "open" if they have no label."""

    def tally(self, seed: int) -> Tally:
        """Count the open texts."""

    def coded(self, coder: Coder, sample: Sample, progress: Progress) -> Self:
        """Code the open texts. The sample's have been read already."""

    def counts(self) -> Ints:
        """Return the number of rows in each cluster."""


@dataclass(frozen=True)
class LocalCorpus:
    """Rows in this process."""

    rows: Rows
    client: Any = None
    coding: Coding | None = None  # of the distinct texts
    threshold: float = 1

    def open_rows(self) -> Ints:
        """Return the places of the open texts among the distinct ones."""
        if self.coding is None:
            return np.arange(len(self.rows.distinct))
        labelled = (self.coding.texts >= self.threshold).sum(axis=1) > 0
        return np.unique(self.coding.owners[~labelled[self.coding.owners]])

    def tally(self, seed: int) -> Tally:
        places = self.open_rows()
        texts, copies = [self.rows.distinct[n] for n in places.tolist()], self.rows.copies[places]
        return Tally(texts, copies, len(texts), int(copies.sum()))

    def coded(self, coder: Coder, sample: Sample | None, progress: Progress = silent) -> Self:
        places, distinct = self.open_rows(), self.rows.distinct
        coding = self.coding or Coding.empty(len(distinct))
        if sample is not None:
            known = set(sample.texts)
            read = np.array([distinct[n] in known for n in places.tolist()], bool)
            coding = coding.replacing(places[read], sample.scored(coder))
            places = places[~read]
        rest = coder.code([distinct[n] for n in places.tolist()], progress, self.client)
        return replace(self, coding=coding.replacing(places, rest), threshold=coder.rule.threshold)

    def counts(self) -> Ints:
        assert self.coding is not None
        return np.asarray((self.coding.texts >= self.threshold).T @ self.rows.copies)
