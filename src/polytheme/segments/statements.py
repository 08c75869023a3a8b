"""Short texts as statements: the clauses that each make one point."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csc_array

from polytheme.arrays import Bools, Floats, Ints, distinct_rows
from polytheme.clustering.points import SUBJECT_SPACE, Points
from polytheme.encoding.encoder import Encoder
from polytheme.encoding.published import STUDENT_NAME
from polytheme.language.analysis import Analysis
from polytheme.language.keywords import content_words
from polytheme.language.parsed import Sentence
from polytheme.language.remarks import NEUTRAL
from polytheme.language.vocabulary import Use, Vocabulary, find_uses
from polytheme.segments.base import Segments
from polytheme.segments.excerpts import Excerpts
from polytheme.segments.splitting import choose_points
from polytheme.settings import Settings
from polytheme.subjects.subject_space import focus


@dataclass(frozen=True, eq=False)
class Statements(Segments):
    """The statements of some texts, with their parse."""

    analysis: Analysis
    focused: bool = False  # whether the vectors are in the subject space

    @classmethod
    def of(cls, analysis: Analysis, encoder: Encoder) -> Statements:
        """Return the statements that an analysis found."""
        arrays = analysis.owner, analysis.span, analysis.vectors, analysis.text_vectors
        return cls(analysis.texts, *arrays, encoder, analysis)

    @property
    def tones(self) -> Floats | None:
        return self.analysis.tones if self.encoder.english else None

    def in_subject_space(self) -> Statements:
        """Return the same statements with other vectors."""
        moved = Statements.of(focus(self.analysis), self.encoder)
        return replace(moved, own_words=self.own_words, focused=True)

    def are_feedback(self, settings: Settings) -> bool:
        """Whether they mostly praise or complain, and the subject space can read them."""
        if not (len(self.owner) and self.encoder.has_heads and self.encoder.english):
            return False
        first = distinct_rows(self.vectors)[0]
        return bool(1 - np.mean(self.analysis.tones[first, NEUTRAL]) >= settings.opinion_share)

    def points(self, copies: Ints, settings: Settings) -> Points:
        space = SUBJECT_SPACE if self.focused else self.space
        if self.encoder.origin == {"name": STUDENT_NAME}:
            space = space.raised(settings.student_excess)
        return choose_points(self.analysis, copies, space, settings)

    def is_short(self, tokens: int) -> Bools:
        return self.analysis.text_tokens <= tokens

    def sentences_of(self, texts: Bools) -> Iterable[Sentence]:
        numbers = self.analysis.sentence[texts[self.owner]]
        return map(self.analysis.sentences.__getitem__, numbers.tolist())

    def vocabulary(self) -> Vocabulary | None:
        return Vocabulary(self.analysis, self.encoder) if self.encoder.english else None

    def word_uses(self, rows: slice) -> Iterable[Use]:
        return find_uses(self.analysis, rows)

    def content_words(self, rows: slice) -> list[list[str]]:
        spans = zip(self.owner[rows].tolist(), self.span[rows].tolist(), strict=True)
        return [content_words(self.texts[text][start:end]) for text, (start, end) in spans]

    def excerpts(self, evidence: csc_array, copies: Ints, labels: Ints) -> Excerpts:
        return Excerpts(
            self.analysis,
            self.encoder,
            evidence,
            copies,
            labels,
            own_words=self.own_words,
            focused=self.focused,
        )
