"""Rows that are coded again and again while their model is edited."""

from collections import deque

from polytheme.fitting.sample import Sample, draw_sample
from polytheme.language.analysis import batches
from polytheme.model.coder import Coder
from polytheme.model.coding import Coding, stack
from polytheme.progress import Progress, silent
from polytheme.reading.values import Rows
from polytheme.segments.base import Segments
from polytheme.settings import Settings

_CODINGS = 3
_MOST_HELD = 40_000_000  # characters; their segments take about 60 bytes for each


class HeldRows:
    """Keeps the latest codings, so that an edit which changes no score costs no time.

    With `in_memory` it also keeps the segments, so that any other edit need not read the texts.
    """

    def __init__(self, rows: Rows, progress: Progress = silent, in_memory: bool = False) -> None:
        self.rows, self._progress = rows, progress
        self._in_memory = in_memory and sum(map(len, rows.distinct)) <= _MOST_HELD
        self._codings = deque[tuple[Coder, Coding]](maxlen=_CODINGS if in_memory else 1)
        self._reader: object = None
        self._segments: list[Segments] = []
        self._samples: dict[int, Sample] = {}

    def coding(self, coder: Coder) -> Coding:
        """Return the coding of the distinct texts, with a column for each cluster."""
        for known, coding in self._codings:
            if known.scores_like(coder):
                return coding
        if not self._in_memory:
            return self.keep(coder, coder.code(self.rows.distinct, self._progress))
        return self.keep(coder, stack([*map(coder.score, self.segments(coder))]))

    def keep(self, coder: Coder, coding: Coding) -> Coding:
        """Remember a coding that was worked out elsewhere."""
        self._codings.append((coder, coding))
        return coding

    def segments(self, coder: Coder) -> list[Segments]:
        """Return the segments of the distinct texts in batches, or none if they are not held."""
        self._read_with(coder)
        if self._in_memory and not self._segments:
            texts, segments = self.rows.distinct, []
            for batch in batches(texts):
                self._progress("Reading", batch.start, len(texts))
                segments.append(coder.segment(texts[batch]))
            self._segments = segments
        return self._segments

    def sample(self, coder: Coder, seed: int) -> Sample:
        """Return the sample that codes are learnt on."""
        self._read_with(coder)
        sample = self._samples.get(seed)
        sample = sample or draw_sample(coder, self.rows.distinct, self.rows.copies, Settings(seed))
        if self._in_memory:
            self._samples[seed] = sample
        return sample

    def _read_with(self, coder: Coder) -> None:
        """Forget the segments if this coder would cut the texts in another way."""
        if self._reader != (reader := (coder.encoder, coder.segmenter, coder.cleaner)):
            self._reader, self._segments, self._samples = reader, [], {}
