"""Cut short texts, such as survey answers and reviews, into segments."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from polytheme.clustering.points import STATEMENT_SPACE, SUBJECT_SPACE, Space
from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import analyse
from polytheme.progress import Progress
from polytheme.segments.aspect_words import aspect_words
from polytheme.segments.base import Segments
from polytheme.segments.statements import Statements


@dataclass(frozen=True)
class AnswerSegmenter:
    """Cuts texts into statements or, given an aspect, into their words of that aspect."""

    noun: ClassVar[str] = "answer"
    by: str | None = None
    focused: bool = False  # whether statements are compared in the subject space

    @property
    def space(self) -> Space:
        """What the cosines of its vectors mean."""
        return SUBJECT_SPACE if self.focused else STATEMENT_SPACE

    def segment(self, texts: Sequence[str], encoder: Encoder, progress: Progress) -> Segments:
        """Parse and encode texts."""
        analysis = analyse(texts, encoder, progress)
        if self.by is None:
            statements = Statements.of(analysis, encoder)
            return statements.in_subject_space() if self.focused else statements
        return aspect_words(analysis, self.by, encoder)
