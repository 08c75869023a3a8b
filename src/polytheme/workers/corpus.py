"""A corpus whose rows stay on the workers. It gives the same samples as one in a single process."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import getitem
from typing import Any, Self

import numpy as np

from polytheme.arrays import Ints
from polytheme.language.english import judged
from polytheme.progress import Progress
from polytheme.themes.coder import Coder
from polytheme.themes.corpus import LocalCorpus, Tally
from polytheme.themes.sample import MOST_TEXTS, Sample, sample_order
from polytheme.themes.spreading import share, wait_for

_MOST_BUCKETS = 64


@dataclass(frozen=True)
class SpreadCorpus:
    """A future LocalCorpus for each file. Dask computes again what a dead worker held."""

    client: Any
    parts: Sequence[Any]

    def tally(self, seed: int) -> Tally:
        """All copies of a text meet in one bucket, and each bucket sends only its best draws."""
        count, submit = min(len(self.parts), _MOST_BUCKETS), self.client.submit
        dealt = [submit(_deal, part, count) for part in self.parts]
        buckets = [[submit(getitem, own, n) for own in dealt] for n in range(count)]
        tallies = self.client.gather([submit(_shortlist, bucket, seed) for bucket in buckets])
        copies = {t: n for own in tallies for t, n in zip(own.texts, own.copies, strict=True)}
        totals = sum(own.distinct for own in tallies), sum(own.rows for own in tallies)
        return _sorted(copies)._replace(distinct=totals[0], rows=totals[1])

    def coded(self, coder: Coder, sample: Sample | None, progress: Progress) -> Self:
        shared = share(self.client, coder)
        parts = [self.client.submit(LocalCorpus.coded, part, shared, None) for part in self.parts]
        return type(self)(self.client, wait_for(parts, "Coding", progress))

    def counts(self) -> Ints:
        return np.asarray(sum(self.client.gather(self.client.map(LocalCorpus.counts, self.parts))))


def _deal(part: LocalCorpus, count: int) -> list[dict[str, int]]:
    texts, copies, _, _ = part.tally(0)
    buckets: list[dict[str, int]] = [{} for _ in range(count)]
    for text, times in zip(texts, copies.tolist(), strict=True):
        buckets[zlib.adler32(text.encode(errors="replace")) % count][text] = times
    return buckets


def _shortlist(pieces: Sequence[dict[str, int]], seed: int) -> Tally:
    copies = Counter[str]()
    for piece in pieces:
        copies.update(piece)
    whole = _sorted(copies)
    drawn = sample_order(whole.texts, whole.copies, seed)[:MOST_TEXTS].tolist()
    kept = {*(whole.texts[n] for n in drawn), *judged(whole.texts)}
    best = _sorted({text: copies[text] for text in kept})
    return whole._replace(texts=best.texts, copies=best.copies)


def _sorted(copies: dict[str, int]) -> Tally:
    texts = sorted(copies)
    counts = np.array([copies[text] for text in texts], np.int64)
    return Tally(texts, counts, len(texts), int(counts.sum()))
