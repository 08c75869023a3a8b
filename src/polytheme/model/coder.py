"""All that is needed to turn texts into memberships."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from polytheme.cleaning.boilerplate import Cleaner
from polytheme.clustering.scorer import Scorer
from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import batches
from polytheme.language.parsed import hold
from polytheme.model.coding import Coding, stack
from polytheme.model.corrected import Correction, WordRule, apply_corrections
from polytheme.model.layers import Layer
from polytheme.model.scoring import Rule, drafts
from polytheme.model.sheet import Sheet
from polytheme.model.steps import Learnt, Parts, guided, splits_in
from polytheme.model.tones import ToneLimit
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
    steps: tuple[Learnt | Parts, ...] = ()  # they revise what the layers make of whole texts
    word_rules: tuple[WordRule, ...] = ()
    tone_limits: tuple[ToneLimit, ...] = ()
    # The sentiment that a user gave a text in some clusters, by `text_key`.
    sentiments: Mapping[str, Mapping[int, str]] = field(default_factory=dict)
    cleaner: Cleaner = field(default_factory=Cleaner)
    by_llm: frozenset[str] = frozenset()  # the corrections that are a language model's

    @property
    def width(self) -> int:
        """The number of clusters."""
        return sum(layer.width for layer in self.layers)

    @property
    def reads_tone(self) -> bool:
        """Whether it can tell sentiment, which takes English statements."""
        return self.encoder.english and isinstance(self.segmenter, AnswerSegmenter)

    def with_layer(self, layer: Layer) -> Coder:
        """Return a coder with one more layer on top."""
        return replace(self, layers=(*self.layers, layer))

    def with_words(self, rule: WordRule) -> Coder:
        """Return a coder in which a rule replaces any others for its clusters."""
        others = [other for other in self.word_rules if {*other.columns}.isdisjoint(rule.columns)]
        return replace(self, word_rules=(*others, *[rule] * bool(rule.always or rule.never)))

    def with_limit(self, columns: tuple[int, ...], limit: str, inferred: bool = False) -> Coder:
        """Return a coder in which some clusters have a new limit on their tone, or with "" none."""
        others = (
            o._replace(columns=tuple(c for c in o.columns if c not in columns))
            for o in self.tone_limits
        )
        new = [ToneLimit(columns, limit, inferred)] * bool(limit)
        return replace(self, tone_limits=(*(other for other in others if other.columns), *new))

    def drafter(self) -> Coder:
        """Return a coder without all that checks taught it or that the user laid down."""
        return replace(
            self,
            steps=(*guided(self.steps), *splits_in(self.steps)),
            corrections={},
            word_rules=(),
            tone_limits=(),
        )

    def scores_like(self, other: Coder) -> bool:
        """Whether it is sure to give every text the same memberships as another coder."""
        mine, theirs = (
            (
                c.segmenter,
                c.layers,
                c.steps,
                {*c.word_rules},
                c.tone_limits,
                c.corrections,
                c.by_llm,
            )
            for c in (self, other)
        )
        return mine == theirs

    def segment(self, texts: Sequence[str], progress: Progress = silent) -> Segments:
        """Clean, cut and encode texts."""
        own = [self.cleaner.respelt(text, self.encoder) for text in texts]
        segments = self.segmenter.segment([words.text for words in own], self.encoder, progress)
        return replace(segments, own_words=own)

    def with_columns(self, count: int) -> Coder:
        """Return a coder with more clusters, which are empty until a step fills them."""
        vectors = self.segment([]).text_vectors
        return self.with_layer(Layer(Scorer(vectors, np.zeros((0, count), np.float32))))

    def score(self, segments: Segments) -> Coding:
        """Code texts. Fitted texts, new ones and those on workers all take this route."""
        coding = self.finish(drafts(segments, self.layers, self.rule))
        hold(coding.texts >= self.rule.threshold, segments.sentences_of)
        return coding

    def finish(self, sheets: Iterable[Sheet]) -> Coding:
        """Revise the layers' drafts by the steps, and overrule them as the user laid down."""
        codings = [Coding.empty(0, self.width)]
        for sheet in sheets:
            for step in self.steps:
                if isinstance(step, Parts):
                    self._overrule(sheet)  # the parts share out the theme as the user left it
                step.apply(sheet)
            self._overrule(sheet)
            codings.append(sheet.coding())
        return stack(codings)

    def _overrule(self, sheet: Sheet) -> None:
        by_llm, by_person = self._corrections_apart
        apply_corrections(sheet, by_llm, self.layers)  # first, so that a person overrules it
        for limit in self.tone_limits:
            limit.apply(sheet)
        for word_rule in self.word_rules:
            word_rule.apply(sheet)
        apply_corrections(sheet, by_person, self.layers)

    @cached_property
    def _corrections_apart(self) -> tuple[dict[str, Correction], dict[str, Correction]]:
        by_llm = {key: its for key, its in self.corrections.items() if key in self.by_llm}
        return by_llm, {key: its for key, its in self.corrections.items() if key not in by_llm}

    def without_llm(self, keys: Collection[str]) -> Coder:
        """Return a coder that lacks a language model's labels of some texts."""
        if not (gone := self.by_llm.intersection(keys)):
            return self
        corrections = {key: its for key, its in self.corrections.items() if key not in gone}
        return replace(self, corrections=corrections, by_llm=self.by_llm - gone)

    def code(self, texts: Sequence[str], progress: Progress = silent) -> Coding:
        """Segment and score texts in batches, so that only one batch's vectors are held."""

        def code_batch(batch: slice) -> Coding:
            def report(_: str, done: int, total: int) -> None:
                size = batch.stop - batch.start
                progress("Coding", batch.start + size * done // max(total, 1), len(texts))

            return self.score(self.segment(texts[batch], report))

        return stack([code_batch(batch) for batch in batches(texts)])
