"""Short texts as statements: the clauses that each make one point."""

from collections.abc import Iterable
from dataclasses import dataclass

from scipy.sparse import csc_array

from polytheme.arrays import Bools, Ints
from polytheme.clustering.points import Points
from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import Analysis
from polytheme.language.keywords import content_words
from polytheme.language.vocabulary import Use, Vocabulary, find_uses
from polytheme.segments.base import Segments
from polytheme.segments.excerpts import Excerpts
from polytheme.segments.splitting import choose_points
from polytheme.settings import Settings


@dataclass(frozen=True, eq=False)
class Statements(Segments):
    """The statements of some texts, with their parse."""

    analysis: Analysis

    @classmethod
    def of(cls, analysis: Analysis, encoder: Encoder) -> "Statements":
        """Return the statements that an analysis found."""
        arrays = analysis.owner, analysis.span, analysis.vectors, analysis.text_vectors
        return cls(analysis.texts, *arrays, encoder, analysis)

    def points(self, copies: Ints, settings: Settings) -> Points:
        return choose_points(self.analysis, copies, settings)

    def is_short(self, tokens: int) -> Bools:
        return self.analysis.text_tokens <= tokens

    def vocabulary(self) -> Vocabulary | None:
        return Vocabulary(self.analysis, self.encoder) if self.encoder.english else None

    def word_uses(self, rows: slice) -> Iterable[Use]:
        return find_uses(self.analysis, rows)

    def content_words(self, rows: slice) -> list[list[str]]:
        spans = zip(self.owner[rows].tolist(), self.span[rows].tolist(), strict=True)
        return [content_words(self.texts[text][start:end]) for text, (start, end) in spans]

    def excerpts(self, evidence: csc_array, copies: Ints, labels: Ints) -> Excerpts:
        return Excerpts(self.analysis, self.encoder, evidence, copies, labels)
