"""What summaries and mining return."""

from dataclasses import dataclass

from polytheme.model.theme import Theme
from polytheme.selection.cover import join


@dataclass(frozen=True)
class Citation:
    """A sentence, and where it stands: `documents[document][start:end]`."""

    document: int
    start: int
    end: int
    text: str  # the slice, on one line and without HTML
    themes: tuple[int, ...] = ()


@dataclass(frozen=True)
class Summary:
    """Whole sentences of the documents, in reading order."""

    sentences: tuple[Citation, ...]
    covered: tuple[Theme, ...]  # largest first; a count is of sentences
    omitted: tuple[Theme, ...]

    @property
    def text(self) -> str:
        """The sentences, joined."""
        return join([sentence.text for sentence in self.sentences])


@dataclass(frozen=True)
class Lead(Theme):
    """A theme of the documents that a query found. Its count is of sentences."""

    score: float
    sentences: tuple[Citation, ...]  # most typical first


@dataclass(frozen=True)
class Mined:
    """What a collection says about a query. Each list has its best first."""

    query: str
    documents: tuple[tuple[int, float], ...]  # each one found, with its relevance
    related: tuple[Lead, ...]  # themes that restate the query
    novel: tuple[Lead, ...]  # themes that add to it
    known: tuple[Lead, ...] = ()  # themes that the user has read already
