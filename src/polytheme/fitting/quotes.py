"""Choose the quotes that stand for a theme."""

import re

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.cleaning.boilerplate import without_markup
from polytheme.language.analysis import Analysis
from polytheme.language.sentences import clean
from polytheme.privacy.mask import mask
from polytheme.segments.excerpts import Excerpts
from polytheme.selection.balance import tone_counts, turns

QUOTES = 3
_SHORT_SENTENCE = 100
_OUTER_MARKS = re.compile(r"^(?:[/\\|>#\s]|•(?=\s))+|(?:[/\\|\s]|(?<=\s)•){1,20}$")


def choose_quotes(excerpts: Excerpts, rows: Ints, centre: Floats) -> tuple[str, ...]:
    """Return masked quotes from some of a theme's statements."""
    analysis = excerpts.analysis
    quotes = (
        _quote(excerpts, row, only_theme=excerpts.labels[analysis.owner[row]] == 1)
        for row in _examples(analysis, rows, centre)
    )
    return tuple(dict.fromkeys(quotes))


def _examples(analysis: Analysis, rows: Ints, centre: Floats) -> list[int]:
    """Pick central statements that read well, differ from each other, and show both sides."""
    vectors = analysis.vectors[rows]
    lengths = np.diff(analysis.words[rows]).ravel()
    merit = (
        vectors @ centre - 0.05 * np.maximum(5 - lengths, 0) - 0.01 * np.maximum(lengths - 16, 0)
    )
    likeness = np.zeros(len(rows))
    tones, chosen = analysis.tones[rows].argmax(axis=1), list[int]()
    sides = turns(tone_counts(analysis.tones[rows], np.ones(len(rows))), QUOTES)
    while len(chosen) < QUOTES and (likeness < 0.95).any():
        in_turn = (
            analysis.tones[rows, sides[len(chosen)]] * (tones == sides[len(chosen)]) if sides else 0
        )
        best = np.where(
            likeness < 0.95, merit - 0.7 * likeness + np.minimum(in_turn, 0.8), -np.inf
        ).argmax()
        chosen.append(rows[best])
        likeness = np.maximum(likeness, vectors @ vectors[best])
        likeness[analysis.owner[rows] == analysis.owner[rows[best]]] = 1
    return chosen


def _quote(excerpts: Excerpts, statement: int, only_theme: bool) -> str:
    """Return a statement, or its sentence if that is short and has no other theme."""
    analysis = excerpts.analysis
    sentence = analysis.sentences[int(analysis.sentence[statement])]
    start, end = analysis.span[statement].tolist()
    if only_theme and len(sentence.text) <= _SHORT_SENTENCE:
        start, end = excerpts.sentence_span(statement)
    return quote_span(*excerpts.source(int(analysis.owner[statement]), start, end))


def quote_span(text: str, start: int, end: int) -> str:
    """Return a span of a text, masked and on one line. A very long one is cut short."""
    quote = masked_span(text, start, end)[: 4 * _SHORT_SENTENCE]
    return _OUTER_MARKS.sub("", " ".join(quote.split())) or quote


def masked_span(text: str, start: int, end: int) -> str:
    """Return a span of a text without its markup, masked as it is within the whole text."""
    words = without_markup(text)
    return mask(clean(words.text))[words.in_text(start) : words.in_text(end)]
