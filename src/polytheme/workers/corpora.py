"""Corpora that workers code. They give the same samples and labels as one in a single process."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import getitem
from typing import Any, Self

import numpy as np

from polytheme.arrays import Ints
from polytheme.fitting.corpus import LocalCorpus
from polytheme.fitting.sample import ScoredSample, Tally, sample_order
from polytheme.language.analysis import batches
from polytheme.language.english import judged
from polytheme.model.coder import Coder
from polytheme.model.coding import Coding, stack
from polytheme.progress import Progress
from polytheme.reading.values import Rows
from polytheme.settings import Settings
from polytheme.workers.client import share, wait_for

_MOST_BUCKETS = 64


@dataclass(frozen=True)
class ClientCorpus(LocalCorpus):
    """Rows in this process, which are sent to the workers in batches."""

    client: Any = None

    def _code(self, coder: Coder, texts: Sequence[str], progress: Progress) -> Coding:
        shared = share(self.client, coder)
        parts = [self.client.submit(Coder.code, shared, texts[batch]) for batch in batches(texts)]
        return stack(self.client.gather(wait_for(parts, "Coding", progress)))


@dataclass(frozen=True)
class SpreadCorpus:
    """A Dask future of a LocalCorpus for each file. Dask recomputes those of a dead worker."""

    client: Any
    parts: Sequence[Any]

    def tally(self, settings: Settings) -> Tally:
        """Count the texts on the workers, and return only the candidates for the sample.

        Texts are hashed into buckets, so all copies of a text are counted in one place. Each bucket
        sends back only the texts that could be drawn for the sample or the language check.
        """
        count, submit = min(len(self.parts), _MOST_BUCKETS), self.client.submit
        dealt = [submit(_deal, part, count, settings) for part in self.parts]
        buckets = [[submit(getitem, part, n) for part in dealt] for n in range(count)]
        tallies = self.client.gather([submit(_shortlist, bucket, settings) for bucket in buckets])
        copies = {t: n for part in tallies for t, n in zip(part.texts, part.copies, strict=True)}
        totals = sum(part.distinct for part in tallies), sum(part.rows for part in tallies)
        return _sorted(copies)._replace(distinct=totals[0], rows=totals[1])

    def coded(self, coder: Coder, progress: Progress, known: ScoredSample | None = None) -> Self:
        shared = share(self.client, coder)
        parts = [self.client.submit(LocalCorpus.coded, part, shared) for part in self.parts]
        return type(self)(self.client, wait_for(parts, "Coding", progress))

    def counts(self) -> Ints:
        return np.asarray(sum(self.client.gather(self.client.map(LocalCorpus.counts, self.parts))))


def corpus_of(rows: Rows, client: Any) -> LocalCorpus:
    """Return rows that a client's workers will code, or this process if the client is None."""
    return LocalCorpus(rows) if client is None else ClientCorpus(rows, client=client)


def _deal(part: LocalCorpus, count: int, settings: Settings) -> list[dict[str, int]]:
    texts, copies, _, _ = part.tally(settings)
    buckets: list[dict[str, int]] = [{} for _ in range(count)]
    for text, times in zip(texts, copies.tolist(), strict=True):
        buckets[zlib.adler32(text.encode(errors="replace")) % count][text] = times
    return buckets


def _shortlist(pieces: Sequence[dict[str, int]], settings: Settings) -> Tally:
    copies = Counter[str]()
    for piece in pieces:
        copies.update(piece)
    whole = _sorted(copies)
    drawn = sample_order(whole.texts, whole.copies, settings.seed)[
        : settings.sample_sizes[1]
    ].tolist()
    kept = {*(whole.texts[n] for n in drawn), *judged(whole.texts)}
    best = _sorted({text: copies[text] for text in kept})
    return whole._replace(texts=best.texts, copies=best.copies)


def _sorted(copies: dict[str, int]) -> Tally:
    texts = sorted(copies)
    return Tally.of(texts, np.array([copies[text] for text in texts], np.int64))
