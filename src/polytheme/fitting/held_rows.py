"""Rows that are coded again and again while their model is edited."""

from collections import deque

from polytheme.fitting.sample import Sample, draw_sample
from polytheme.language.analysis import batches
from polytheme.model.coder import Coder
from polytheme.model.coding import Coding
from polytheme.model.scoring import drafts
from polytheme.model.sheet import Draft
from polytheme.progress import Progress, silent
from polytheme.reading.values import Rows
from polytheme.segments.base import Segments
from polytheme.settings import Settings

_CODINGS = 3
_MOST_HELD = 12_000_000  # characters; their segments take about 200 bytes for each


class HeldRows:
    """Keeps the latest codings, so that an edit which changes no score costs no time.

    With `in_memory` it also keeps the segments, so that any other edit need not read the texts.
    """

    def __init__(self, rows: Rows, progress: Progress = silent, in_memory: bool = False) -> None:
        self.rows, self._progress = rows, progress
        self.in_memory = in_memory and sum(map(len, rows.distinct)) <= _MOST_HELD
        self._codings = deque[tuple[Coder, Coding]](maxlen=_CODINGS if in_memory else 1)
        self._reader: object = None
        self._segments: list[Segments] = []
        self._drafts: tuple[object, list[Draft]] = None, []
        self._samples: dict[int, Sample] = {}

    def coding(self, coder: Coder) -> Coding:
        """Return the coding of the distinct texts, with a column for each cluster."""
        for known, coding in self._codings:
            if known.scores_like(coder):
                return coding
        if self.in_memory:
            coding = coder.finish(draft.sheet(coder.width) for draft in self._drafted(coder))
        else:
            coding = coder.code(self.rows.distinct, self._progress)
        self._codings.append((coder, coding))
        return coding

    def prepare(self, coder: Coder, seed: int) -> None:
        """Do now what the first check or new theme would otherwise have to wait for."""
        if self.in_memory and not self._samples:
            self.sample(coder, seed).bags  # noqa: B018
            for draft in self._drafted(coder):
                draft.sheet(coder.width).bags  # noqa: B018

    def _drafted(self, coder: Coder) -> list[Draft]:
        """Return the layers' drafts. The layers that edits add are empty, and change nothing."""
        segments, layers = self.segments(coder), coder.layers
        while len(layers) > 1 and not len(layers[-1].scorer.prototypes):
            layers = layers[:-1]
        if self._drafts[0] != layers:
            sheets = (sheet for batch in segments for sheet in drafts(batch, layers, coder.rule))
            self._drafts = layers, [*map(Draft, sheets)]
        return self._drafts[1]

    def segments(self, coder: Coder) -> list[Segments]:
        """Return the segments of the distinct texts in batches, or none if they are not held."""
        self._read_with(coder)
        if self.in_memory and not self._segments:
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
        if self.in_memory:
            self._samples[seed] = sample
        return sample

    def _read_with(self, coder: Coder) -> None:
        """Forget the segments if this coder would cut the texts in another way."""
        if self._reader != (reader := (coder.encoder, coder.segmenter, coder.cleaner)):
            self._reader, self._segments, self._samples = reader, [], {}
            self._drafts = None, []
