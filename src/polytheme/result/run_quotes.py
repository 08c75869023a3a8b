"""Make sure that a theme's quotes are words of the rows at hand, and that those have the theme."""

import re
from collections.abc import Sequence

import numpy as np

from polytheme.arrays import Ints
from polytheme.cleaning.boilerplate import without_markup
from polytheme.fitting.quotes import QUOTES, quote_span
from polytheme.language.sentences import clean
from polytheme.model.codeframe import Codeframe
from polytheme.model.coding import Coding
from polytheme.model.tones import tone_of
from polytheme.privacy.mask import mask
from polytheme.selection.balance import turns

_TRIED = 50  # spans of a theme, of which many can be the same words


def run_quotes(codeframe: Codeframe, texts: Sequence[str], coding: Coding) -> list[tuple[str, ...]]:
    """Keep each of the model's quotes that these texts have, and replace the others.

    If praise or complaints are then unheard, the last quote gives way to one of that side.
    """
    evidence, lengths = coding.evidence.tocsc(), np.diff(coding.spans).ravel()
    # A good quote is sure, is long enough to read well, and shows only the one theme.
    flaws = np.maximum(30 - lengths, 0) / 60 + np.maximum(lengths - 120, 0) / 300
    flaws += 0.2 * np.diff(coding.evidence.indptr)
    tones, quotes = tone_of(coding.tones), []
    for column, theme in enumerate(codeframe.themes):
        cells = slice(*evidence.indptr[column : column + 2])
        spans, unwanted = evidence.indices[cells], codeframe.brief(theme.id).unwanted_quotes
        members, wanted = np.unique(coding.owners[spans]).tolist(), len(theme.examples) or QUOTES
        found = {q: find_quote(q, texts, members) for q in theme.examples if q not in unwanted}
        kept = {
            q: {*tones[spans[coding.owners[spans] == row]].tolist()}
            for q, row in found.items()
            if row is not None
        }
        best = spans[np.argsort(flaws[spans] - evidence.data[cells], kind="stable")]
        voices = np.unique(coding.owners[spans] * 3 + tones[spans]) % 3  # each text's tones, once
        sides = turns(np.bincount(voices, minlength=3), wanted)
        for side in [*sides[len(kept) :], *[None] * wanted][: wanted - len(kept)]:
            kept |= _another(best, side, [*kept, *unwanted], texts, coding)
        for side in {*sides}.difference(*kept.values()):
            if other := _another(best, side, [*kept, *unwanted], texts, coding):
                kept = dict([*kept.items()][: wanted - 1]) | other
        quotes.append((*kept,))
    return quotes


def find_quote(quote: str, texts: Sequence[str], rows: Sequence[int]) -> int | None:
    """Return the first of some rows whose text has a quote, which is masked and on one line."""
    # Masking is slow, so only the texts that have all the quote's words are compared.
    for word in sorted(re.findall(r"[^\W_]+", quote), key=len, reverse=True):
        rows = [row for row in rows if word in texts[row]]
    plain = (" ".join(mask(without_markup(clean(texts[row])).text).split()) for row in rows)
    return next((row for row, text in zip(rows, plain, strict=True) if quote in text), None)


def _another(
    spans: Ints, side: int | None, known: Sequence[str], texts: Sequence[str], coding: Coding
) -> dict[str, set[int]]:
    """Return the first new quote among some spans, with its tone. Those of a side come first."""
    tones, seen = tone_of(coding.tones[spans]), {quote.casefold() for quote in known}
    for n in np.argsort(tones != side, kind="stable")[:_TRIED].tolist():
        quote = quote_span(texts[coding.owners[spans[n]]], *coding.spans[spans[n]].tolist())
        if quote and quote.casefold() not in seen:
            return {quote: {int(tones[n])}}
    return {}
