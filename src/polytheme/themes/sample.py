"""The texts that themes are found on, and how a layer that is fitted to them becomes themes."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from polytheme.arrays import Bools, Floats, Ints
from polytheme.concepts.passages import Passages
from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import Analysis
from polytheme.language.vocabulary import Vocabulary
from polytheme.progress import Progress, silent
from polytheme.themes.coder import Coder
from polytheme.themes.coding import Coding
from polytheme.themes.describe import describe
from polytheme.themes.describe_documents import describe_documents
from polytheme.themes.theme import Theme
from polytheme.themes.units import choose_units

# Themes are found on all texts up to the first size; past it, on a fifth, up to the second.
_FEWEST_TEXTS, MOST_TEXTS = 6_000, 20_000
# Statements take much memory, so a sample of long texts ends here.
_MOST_CHARACTERS = 3_000_000


@dataclass(frozen=True)
class Sample:
    """Distinct texts that have been read, and how often each occurs."""

    texts: Sequence[str]
    copies: Ints
    read: Analysis | Passages
    _codings: dict[Coder, Coding] = field(default_factory=dict)

    @property
    def answers(self) -> int:
        """The number of distinct texts that say something."""
        return len(np.unique(self.read.owner))

    def units(self, seed: int) -> tuple[Floats, Ints, Ints]:
        """Return the vectors to cluster, each one's sentence or text, and its number of copies."""
        read = self.read
        if isinstance(read, Passages):
            rows = np.unique(read.owner)
            return read.text_vectors[rows], rows, self.copies[rows]
        if read.terms:
            rows = np.flatnonzero(read.vectors.any(axis=1))
            return read.vectors[rows], rows, self.copies[read.owner[rows]]
        return choose_units(read, self.copies, seed)

    def vocabulary(self, encoder: Encoder) -> Vocabulary | None:
        """Return the common words, if the sample is of English statements."""
        if isinstance(self.read, Passages) or self.read.terms or not encoder.english:
            return None
        return Vocabulary(self.read, encoder)

    def scored(self, coder: Coder) -> Coding:
        """Return the sample's coding, which is worked out once for each coder."""
        if coder not in self._codings:
            self._codings[coder] = coder.score(self.texts, self.read)
        return self._codings[coder]

    def themes(self, coder: Coder, first: int, taken: Sequence[str] = ()) -> dict[int, Theme]:
        """Describe the columns from `first` on that some text has, largest first."""
        # A corrected text may have a theme that none of its statements shows.
        coding = self.scored(replace(coder, corrections={}) if coder.corrections else coder)
        counts = (coding.texts >= coder.rule.threshold).T @ self.copies
        columns = sorted(
            (c for c in range(first, coder.width) if counts[c]), key=lambda c: -counts[c]
        )
        own = coding.gather([[column] for column in columns]).by_statement(self.read)
        if isinstance(self.read, Analysis):
            themes = describe(self.read, own, self.copies, coder.encoder, taken)
        else:
            assert coder.reader is not None
            lexicon = coder.reader.lexicon
            themes = describe_documents(self.texts, self.read, own, coder.encoder, lexicon, taken)
        return dict(zip(columns, themes, strict=True))


def sample_size(distinct: int) -> int:
    """Return how many of so many distinct texts themes are found on."""
    return int(np.clip(distinct / 5, _FEWEST_TEXTS, MOST_TEXTS))


def sample_order(texts: Sequence[str], copies: Ints, seed: int) -> Ints:
    """Order sorted texts by their hashes. A text with many copies tends to come early."""
    draws = [zlib.crc32(f"{text}{seed}".encode(errors="replace")) for text in texts]
    return np.argsort(draws / copies, kind="stable")


def choose_sample(
    texts: Sequence[str], copies: Ints, seed: int, size: int, characters: int = _MOST_CHARACTERS
) -> Bools:
    """Mark the first texts in that order."""
    order = sample_order(texts, copies, seed)[:size]
    # One huge text must not crowd out all the others.
    lengths = np.minimum([len(texts[n]) for n in order.tolist()], characters // 20)
    chosen = np.zeros(len(texts), bool)
    chosen[order[np.cumsum(lengths) <= characters]] = True
    return chosen


def read_sample(
    coder: Coder, texts: Sequence[str], copies: Ints, chosen: Bools, progress: Progress = silent
) -> Sample:
    """Read the marked texts."""
    own = [texts[row] for row in np.flatnonzero(chosen).tolist()]
    return Sample(own, copies[chosen], coder.read(own, progress))


def draw_sample(coder: Coder, texts: Sequence[str], copies: Ints, seed: int) -> Sample:
    """Choose a sample of the usual size, and read it."""
    return read_sample(
        coder, texts, copies, choose_sample(texts, copies, seed, sample_size(len(texts)))
    )
