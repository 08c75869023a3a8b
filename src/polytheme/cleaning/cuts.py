"""Cut spans out of a text, and remember where the rest of it stood."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Ints

BREAK = "\n\n"  # left in place of a cut, so that the sentences on either side stay apart


class Cut(NamedTuple):
    """A span to take out, what kind of thing it is, and what to put in its place."""

    start: int
    end: int
    kind: str  # "" for a change that sets nothing aside
    replacement: str = BREAK


@dataclass(frozen=True, slots=True)
class OwnWords:
    """What a person wrote, as one text, and where that stands in the untouched source."""

    source: str
    text: str
    origins: Ints | None = None  # each character's (start, end) in the source, if anything was cut
    set_aside: tuple[tuple[str, str], ...] = ()  # the kind and the words of each cut

    def without(self, cuts: Iterable[Cut]) -> OwnWords:
        """Make some cuts. Those that overlap count as one."""
        if not (cuts := sorted(cuts)):
            return self
        origins = self.origins
        if origins is None:
            origins = np.arange(len(self.text), dtype=np.int32)[:, None] + np.array([0, 1], "i4")
        pieces, places, done = [], [], 0
        for start, end, _, replacement in cuts:
            if start >= done:
                pieces += [self.text[done:start], replacement]
                whole = np.array([[origins[start, 0], origins[end - 1, 1]]], np.int32)
                places += [origins[done:start], whole.repeat(len(replacement), axis=0)]
            done = max(done, end)
        text, origins = "".join(pieces) + self.text[done:], np.vstack([*places, origins[done:]])
        kept = slice(len(text) - len(text.lstrip()), len(text.rstrip()))
        removed = ((cut.kind, self.text[cut.start : cut.end]) for cut in cuts if cut.kind)
        return OwnWords(self.source, text[kept], origins[kept], (*self.set_aside, *removed))

    def in_source(self, start: int, end: int) -> tuple[int, int]:
        """Return where a span of the text stands in the source. An empty one stands for all."""
        if self.origins is None:
            return start, end
        if start >= end:
            return 0, len(self.source)
        return int(self.origins[start, 0]), int(self.origins[end - 1, 1])

    def in_text(self, place: int) -> int:
        """Return the first place in the text that is not before this one in the source."""
        return place if self.origins is None else int(np.searchsorted(self.origins[:, 0], place))
