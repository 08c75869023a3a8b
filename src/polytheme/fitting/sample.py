"""The texts that themes are found on. Hashes choose them, so the order of rows cannot matter."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Bools, Ints, distinct_rows
from polytheme.clustering.points import Points
from polytheme.learning.text_bags import Bags
from polytheme.model.coder import Coder
from polytheme.model.coding import Coding
from polytheme.segments.base import Segments
from polytheme.settings import Settings

_MOST_SEGMENTS = 8000  # that codes are learnt on


class Tally(NamedTuple):
    """Sorted distinct texts, with their copies. They include all that a sample could take."""

    texts: Sequence[str]
    copies: Ints
    distinct: int  # of all the texts, listed here or not
    rows: int

    @classmethod
    def of(cls, texts: Sequence[str], copies: Ints) -> Tally:
        """Return the tally of texts that are all at hand."""
        return cls(texts, copies, len(texts), int(copies.sum()))


class ScoredSample(NamedTuple):
    """A sample, and a coder's scores for it."""

    segments: Segments
    copies: Ints
    coding: Coding
    threshold: float

    def shows(self, points: Points, columns: Sequence[int]) -> Bools:
        """Mark the sample's points that have one of some clusters, as a text or as its evidence."""
        coding, segments = self.coding.gather([columns]), self.segments
        texts = (coding.texts >= self.threshold).nonzero()[0]
        statements = coding.segment_evidence(segments).nonzero()[0]
        vectors = [points.vectors, segments.text_vectors[texts], segments.vectors[statements]]
        twins = distinct_rows(np.vstack(vectors))[1]
        return np.isin(twins[: len(points)], twins[len(points) :])


@dataclass(frozen=True)
class Sample:
    """Distinct texts that have been cut into segments, and how often each text occurs."""

    segments: Segments
    copies: Ints

    @cached_property
    def bags(self) -> Bags:
        """The texts as the learner sees them, thinned out to bound its time and memory."""
        bags = self.segments.bags()
        answers = np.flatnonzero(bags.sizes)[:: 1 + len(bags.vectors) // _MOST_SEGMENTS]
        return bags.only(answers, _MOST_SEGMENTS // 100)

    def points(self, settings: Settings) -> Points:
        """Return what the default method clusters."""
        return self.segments.points(self.copies, settings)

    def scored(self, coder: Coder) -> ScoredSample:
        """Score the sample once, for naming its clusters and for coding its rows."""
        coding = coder.score(self.segments)
        return ScoredSample(self.segments, self.copies, coding, coder.rule.threshold)


def draw(tally: Tally, settings: Settings) -> tuple[list[str], Ints]:
    """Return a sample's texts, still sorted, and their copies."""
    if settings.method == "auto":
        size = int(np.clip(tally.distinct / 5, *settings.sample_sizes))
    else:
        size = settings.rival_sample_sizes[settings.documents]
    characters = settings.sample_characters[settings.documents]
    chosen = mark_sample(tally.texts, tally.copies, settings.seed, size, characters)
    if settings.method == "auto" and not settings.documents and chosen.any():
        # One essay among short answers has enough statements to decide all their themes.
        rows = np.flatnonzero(chosen)
        lengths = np.array([len(tally.texts[row]) for row in rows.tolist()])
        chosen[rows] = lengths <= max(settings.outsized, 20 * np.quantile(lengths, 0.8))
    return [tally.texts[row] for row in np.flatnonzero(chosen).tolist()], tally.copies[chosen]


def draw_sample(coder: Coder, texts: Sequence[str], copies: Ints, settings: Settings) -> Sample:
    """Draw a sample of sorted distinct texts, and cut it into segments."""
    texts, copies = draw(Tally.of(texts, copies), settings)
    return Sample(coder.segment(texts), copies)


def sample_order(texts: Sequence[str], copies: Ints, seed: int) -> Ints:
    """Order sorted texts by their hashes. A text with many copies tends to come early."""
    draws = [zlib.crc32(f"{text}{seed}".encode(errors="replace")) for text in texts]
    return np.argsort(draws / copies, kind="stable")


def mark_sample(
    texts: Sequence[str],
    copies: Ints,
    seed: int,
    size: int,
    characters: int = Settings.sample_characters[0],
) -> Bools:
    """Mark the first texts in that order, up to a number of texts and of characters."""
    order = sample_order(texts, copies, seed)[:size]
    # One huge text must not crowd out all the others.
    lengths = np.minimum([len(texts[n]) for n in order.tolist()], characters // 20)
    chosen = np.zeros(len(texts), bool)
    chosen[order[np.cumsum(lengths) <= characters]] = True
    return chosen
