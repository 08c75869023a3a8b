"""All that is needed to turn texts into memberships."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import batches
from polytheme.model.coding import Coding, stack
from polytheme.model.corrected import Correction, overrule
from polytheme.model.layers import Layer
from polytheme.model.scoring import Rule, score_texts
from polytheme.progress import Progress, silent
from polytheme.segments.answer_segmenter import AnswerSegmenter
from polytheme.segments.base import Segments
from polytheme.segments.passage_segmenter import PassageSegmenter


@dataclass(frozen=True, eq=False)
class Coder:
    """Cuts texts into segments and scores them. It knows clusters by column, and has no names."""

    encoder: Encoder
    segmenter: AnswerSegmenter | PassageSegmenter = field(default_factory=AnswerSegmenter)
    layers: tuple[Layer, ...] = ()
    rule: Rule = field(default_factory=Rule)
    corrections: Mapping[str, Correction] = field(default_factory=dict)  # by `text_key`

    @property
    def width(self) -> int:
        """The number of clusters."""
        return sum(layer.width for layer in self.layers)

    def with_layer(self, layer: Layer) -> "Coder":
        """Return a coder with one more layer on top."""
        return replace(self, layers=(*self.layers, layer))

    def segment(self, texts: Sequence[str], progress: Progress = silent) -> Segments:
        """Cut and encode texts."""
        return self.segmenter.segment(texts, self.encoder, progress)

    def score(self, segments: Segments) -> Coding:
        """Return what the layers make of some texts, before any correction."""
        return score_texts(segments, self.layers, self.rule)

    def corrected(self, texts: Sequence[str], coding: Coding) -> Coding:
        """Apply the user's corrections to what `score` returned."""
        if not self.corrections:
            return coding
        return overrule(coding, texts, self.corrections, self.layers, self.rule.threshold)

    def code(self, texts: Sequence[str], progress: Progress = silent) -> Coding:
        """Do all three steps, in batches, so that only one batch's vectors are held."""

        def code_batch(batch: slice) -> Coding:
            def report(_: str, done: int, total: int) -> None:
                size = batch.stop - batch.start
                progress("Coding", batch.start + size * done // max(total, 1), len(texts))

            return self.corrected(texts[batch], self.score(self.segment(texts[batch], report)))

        return stack([code_batch(batch) for batch in batches(texts)])
