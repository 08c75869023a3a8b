"""Describe clusters of documents by their concepts and their key sentences."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import unit
from polytheme.concepts.lexicon import Lexicon
from polytheme.concepts.passages import Passages
from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import analyse
from polytheme.language.keywords import stem
from polytheme.language.masking import mask
from polytheme.language.sentences import clean
from polytheme.language.word_runs import Phrase
from polytheme.progress import silent
from polytheme.themes.coding import Coding
from polytheme.themes.describe import Context, describe
from polytheme.themes.theme import Theme

_PASSAGES_IN_ALL, _FEWEST_PASSAGES = 800, 10
_AROUND = 1500  # characters on either side of a key sentence
_CONCEPTS = 40
_WORD = re.compile(r"\b[^\W\d_]{3,30}\b")


def describe_documents(
    texts: Sequence[str],
    passages: Passages,
    coding: Coding,
    encoder: Encoder,
    lexicon: Lexicon,
    taken: Sequence[str],
) -> tuple[Theme, ...]:
    """Return an uncounted theme per column. Only its typical passages' key sentences are parsed."""
    evidence, width = coding.evidence.tocsc(), len(encoder.signature)
    size = max(_PASSAGES_IN_ALL // max(evidence.shape[1], 1), _FEWEST_PASSAGES)
    quotes, concepts, columns, centres = [], [], [], []
    for column, cells in enumerate(pairwise(evidence.indptr)):
        rows = evidence.indices[slice(*cells)]
        # One passage for each document, so that a long one does not speak for all.
        rows = rows[np.argsort(-evidence.data[slice(*cells)], kind="stable")]
        rows = rows[np.unique(passages.owner[rows], return_index=True)[1]]
        vectors = passages.vectors[rows]
        middle = vectors.sum(axis=0)
        centres.append(unit(middle[:width]))
        # The very nearest are often one thread, so these are spread over the nearer two thirds.
        typical = rows[np.argsort(-(vectors @ unit(middle)), kind="stable")]
        step = max(2 * len(rows) // (3 * size), 1)
        for row in typical[::step][:size].tolist():
            text, (start, end) = texts[int(passages.owner[row])], passages.span[row].tolist()
            before = min(start, _AROUND)
            near = mask(clean(text[start - before : end + _AROUND]))
            quotes.append(" ".join(near[before : before + end - start].split()))
            concepts.append(_concepts(near, lexicon, encoder.english))
            columns.append(column)
    analysis = analyse(quotes, encoder, silent, every_sentence=True)
    table = csr_array(np.eye(evidence.shape[1])[columns])
    own = Coding(table, table[analysis.owner], analysis.owner, analysis.span)
    copies = np.ones(len(quotes), np.int64)
    return describe(analysis, own, copies, encoder, taken, Context(concepts, np.array(centres)))


def _concepts(text: str, lexicon: Lexicon, english: bool) -> set[Phrase]:
    """Return a passage's most telling words, as it spells them."""
    spellings: dict[str, list[str]] = {}
    for word in _WORD.findall(text):
        if base := stem(word.lower()):
            spellings.setdefault(base, []).append(
                word.lower() if word.isupper() and len(word) > 4 else word
            )
    weights = lexicon.importance({base: len(own) for base, own in spellings.items()})
    best = [base for base in sorted(weights, key=lambda base: -weights[base]) if weights[base]]
    # Lower case sorts last. Each foreign word is its own kind, so that none is joined with "and".
    return {
        Phrase(max(spellings[base]), frozenset([base]), "object" if english else base)
        for base in best[:_CONCEPTS]
    }
