"""The one type that fitting and scoring work on, whatever the texts were cut into."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csc_array, csr_array

from polytheme.arrays import Bools, Floats, Ints, group_max
from polytheme.cleaning.cuts import OwnWords
from polytheme.clustering.points import STATEMENT_SPACE, Points
from polytheme.encoding.encoder import Encoder
from polytheme.language.parsed import Sentence
from polytheme.language.vocabulary import Use, Vocabulary
from polytheme.learning.text_bags import Bags
from polytheme.segments.excerpts import Excerpts
from polytheme.settings import Settings


@dataclass(frozen=True, eq=False)
class Segments(ABC):
    """The segments of some texts, in text order. A text that says nothing has none."""

    texts: Sequence[str]  # without their boilerplate
    owner: Ints  # each segment's text
    span: Ints  # each segment's (start, end) in its text
    vectors: Floats  # one for each segment
    text_vectors: Floats  # one for each text
    encoder: Encoder
    own_words: Sequence[OwnWords] = field(default=(), kw_only=True)  # if the texts were cleaned

    space = STATEMENT_SPACE

    @property
    def sources(self) -> Sequence[str]:
        """The untouched texts."""
        return [words.source for words in self.own_words] or self.texts

    @property
    def tones(self) -> Floats | None:
        """Each segment's probabilities of the three tones, or None where they cannot be told."""
        return None

    def in_source(self, owners: Ints, spans: Ints) -> Ints:
        """Turn offsets in some of the texts into offsets in their sources."""
        moved = spans.copy()
        for row, owner in enumerate(owners.tolist() if self.own_words else ()):
            if (words := self.own_words[owner]).origins is not None:
                moved[row] = words.in_source(*spans[row].tolist())
        return moved

    @property
    def answered(self) -> Ints:
        """The texts that have a segment."""
        return np.unique(self.owner)

    def whole_texts(self, copies: Ints) -> Points:
        """Return a point for each text that has a segment. `copies` counts each text's rows."""
        rows = self.answered
        return Points(self.text_vectors[rows], rows, copies[rows], self.space)

    @abstractmethod
    def points(self, copies: Ints, settings: Settings) -> Points:
        """Return what the default method clusters."""

    @abstractmethod
    def is_short(self, tokens: int) -> Bools:
        """Mark the texts whose vector as a whole is worth scoring, given a limit on length."""

    def pool(self, scores: Floats, rows: slice, owner: Ints, texts: int) -> Floats:
        """Make texts' scores from those of the segments in `rows`. Any one segment is enough."""
        return group_max(scores, np.arange(len(owner)), np.bincount(owner, minlength=texts))

    def sentences_of(self, texts: Bools) -> Iterable[Sentence]:
        """Return the parsed sentences of some of the texts, where there are any."""
        return ()

    def vocabulary(self) -> Vocabulary | None:
        """Return the common words, where single words can name a theme."""
        return None

    def word_uses(self, rows: slice) -> Iterable[Use]:
        """Return the content words of some segments with their places, for a model with cues."""
        return ()

    def content_words(self, rows: slice) -> list[list[str]]:
        """Return each segment's distinct content words, where they add to its vector."""
        return [[] for _ in self.owner[rows]]

    def bags(self, texts: slice = slice(None)) -> Bags:
        """Return a run of the texts as the learner sees them."""
        start, stop, _ = texts.indices(len(self.texts))
        rows = slice(*np.searchsorted(self.owner, [start, stop]).tolist())
        words: dict[str, int] = {}
        listed = self.content_words(rows)
        indices = [words.setdefault(word, len(words)) for segment in listed for word in segment]
        cells = np.ones(len(indices), bool), indices, np.cumsum([0, *map(len, listed)])
        uses = csr_array(cells, (len(listed), len(words)))
        sizes = np.bincount(self.owner[rows] - start, minlength=stop - start)
        word_vectors = self.encoder.recall_words([*words])
        return Bags(self.text_vectors[texts], self.vectors[rows], sizes, word_vectors, uses)

    @abstractmethod
    def excerpts(self, evidence: csc_array, copies: Ints, labels: Ints) -> Excerpts:
        """Return the statements to name clusters by.

        `evidence` is segments x clusters, and `labels` counts each text's clusters.
        """
