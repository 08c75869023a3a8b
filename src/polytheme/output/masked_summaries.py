"""A summary, or what a query found, as it is sent on. `texts` are the documents."""

from collections.abc import Container, Sequence
from dataclasses import replace

from polytheme.choices import ASPECTS
from polytheme.fitting.quotes import masked_span
from polytheme.model.theme import Theme
from polytheme.privacy.mask import mask_words, private_words
from polytheme.summaries.results import Citation, Mined, Summary


def masked_summary(summary: Summary, texts: Sequence[str]) -> Summary:
    """Mask a summary's sentences and themes."""
    private = private_words(texts)
    covered, omitted = (
        tuple(_theme(theme, private) for theme in themes)
        for themes in (summary.covered, summary.omitted)
    )
    sentences = _sentences(summary.sentences, texts)
    return replace(summary, sentences=sentences, covered=covered, omitted=omitted)


def masked_mining(mined: Mined, texts: Sequence[str]) -> Mined:
    """Mask the themes of a query, and their sentences."""
    private = private_words([texts[document] for document, _ in mined.documents])
    related, novel, known = (
        tuple(replace(_theme(t, private), sentences=_sentences(t.sentences, texts)) for t in leads)
        for leads in (mined.related, mined.novel, mined.known)
    )
    return replace(mined, related=related, novel=novel, known=known)


def _theme[T: Theme](theme: T, private: Container[str]) -> T:
    """Mask a theme's name, and drop private words from its aspects.

    It was described from single sentences, which may not show that a word is a name.
    """
    objects, properties, behaviours = (
        tuple(word for word in getattr(theme, aspect) if word not in private) for aspect in ASPECTS
    )
    name = mask_words(theme.name, private)
    return replace(theme, name=name, objects=objects, properties=properties, behaviours=behaviours)


def _sentences(citations: Sequence[Citation], texts: Sequence[str]) -> tuple[Citation, ...]:
    return tuple(
        replace(c, text=" ".join(masked_span(texts[c.document], c.start, c.end).split()))
        for c in citations
    )
