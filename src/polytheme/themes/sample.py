"""The texts that themes are found on, and how a layer that is fitted to them becomes themes."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polytheme.arrays import Bools, Floats, Ints
from polytheme.concepts.passages import Passages
from polytheme.language.analysis import Analysis
from polytheme.themes.coder import Coder
from polytheme.themes.coding import Coding
from polytheme.themes.describe import describe
from polytheme.themes.describe_documents import describe_documents
from polytheme.themes.theme import Theme
from polytheme.themes.units import choose_units

# Themes are found on all texts up to the first size; past it, on a fifth, up to the second.
_TEXTS = (6_000, 20_000)
# Statements take much memory, so a sample of long texts ends here.
MOST_CHARACTERS = 3_000_000


@dataclass(frozen=True)
class Sample:
    """Distinct texts that have been read, and how often each occurs."""

    texts: Sequence[str]
    copies: Ints
    read: Analysis | Passages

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

    def themes(
        self, coder: Coder, coding: Coding, first: int, taken: Sequence[str] = ()
    ) -> dict[int, Theme]:
        """Describe the columns from `first` on that some text has, largest first."""
        counts = (coding.texts >= coder.rule.threshold).T @ self.copies
        columns = sorted(
            (c for c in range(first, coder.width) if counts[c]), key=lambda c: -counts[c]
        )
        own = coding.gather([[column] for column in columns])
        if isinstance(self.read, Analysis):
            themes = describe(self.read, own, self.copies, coder.encoder, taken)
        else:
            assert coder.reader is not None
            lexicon = coder.reader.lexicon
            themes = describe_documents(self.texts, self.read, own, coder.encoder, lexicon, taken)
        return dict(zip(columns, themes, strict=True))


def choose_sample(
    texts: Sequence[str],
    copies: Ints,
    seed: int,
    most: int | None = None,
    characters: int = MOST_CHARACTERS,
) -> Bools:
    """Mark the texts of a sample, by their hashes. A text with many copies is likelier."""
    draws = [zlib.crc32(f"{text}{seed}".encode(errors="replace")) for text in texts]
    order = np.argsort(draws / copies, kind="stable")
    order = order[: most or int(np.clip(len(texts) / 5, *_TEXTS))]
    # One huge text must not crowd out all the others.
    lengths = np.minimum([len(texts[n]) for n in order.tolist()], characters // 20)
    chosen = np.zeros(len(texts), bool)
    chosen[order[np.cumsum(lengths) <= characters]] = True
    return chosen


def draw_sample(coder: Coder, texts: Sequence[str], copies: Ints, seed: int) -> Sample:
    """Read a sample of distinct texts."""
    rows = np.flatnonzero(choose_sample(texts, copies, seed))
    chosen = [texts[row] for row in rows.tolist()]
    return Sample(chosen, copies[rows], coder.read(chosen))
