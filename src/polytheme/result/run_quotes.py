"""Make sure that a theme's quotes are words of the rows at hand, and that those have the theme."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from polytheme.fitting.quotes import QUOTES, quote_span
from polytheme.language.masking import mask
from polytheme.language.sentences import clean
from polytheme.model.codeframe import Codeframe
from polytheme.model.coding import Coding

_TRIED = 50  # spans of a theme, of which many can be the same words


def run_quotes(codeframe: Codeframe, texts: Sequence[str], coding: Coding) -> list[tuple[str, ...]]:
    """Keep each of the model's quotes that these texts have, and replace the others."""
    evidence, lengths = coding.evidence.tocsc(), np.diff(coding.spans).ravel()
    # A good quote is sure, is long enough to read well, and shows only the one theme.
    flaws = np.maximum(30 - lengths, 0) / 60 + np.maximum(lengths - 120, 0) / 300
    flaws += 0.2 * np.diff(coding.evidence.indptr)
    quotes = []
    for column, theme in enumerate(codeframe.themes):
        cells = slice(*evidence.indptr[column : column + 2])
        spans, unwanted = evidence.indices[cells], codeframe.brief(theme.id).unwanted_quotes
        members = [texts[row] for row in np.unique(coding.owners[spans]).tolist()]
        kept = [q for q in theme.examples if q not in unwanted and _occurs(q, members)]
        wanted = len(theme.examples) or QUOTES
        best = spans[np.argsort(flaws[spans] - evidence.data[cells], kind="stable")[:_TRIED]]
        others = (quote_span(texts[coding.owners[n]], *coding.spans[n].tolist()) for n in best)
        quotes.append((*kept, *islice(_new(others, [*kept, *unwanted]), wanted - len(kept))))
    return quotes


def _occurs(quote: str, texts: Sequence[str]) -> bool:
    # Masking is slow, so only the texts that have all the quote's words are compared.
    for word in sorted(re.findall(r"[^\W_]+", quote), key=len, reverse=True):
        texts = [text for text in texts if word in text]
    return any(quote in " ".join(mask(clean(text)).split()) for text in texts)


def _new(quotes: Iterator[str], known: Sequence[str]) -> Iterator[str]:
    seen = {quote.casefold() for quote in known}
    for quote in quotes:
        if quote and quote.casefold() not in seen:
            seen.add(quote.casefold())
            yield quote
