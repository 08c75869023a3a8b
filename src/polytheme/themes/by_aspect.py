"""Themes of one aspect: what people talk about, how they describe it, or what happens."""

from dataclasses import replace

import numpy as np

from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import Analysis
from polytheme.language.phrases import telling_terms
from polytheme.language.tree import Tree


def focus(analysis: Analysis, aspect: str | None, encoder: Encoder) -> Analysis:
    """Replace each statement with its words of one aspect, each read without its context."""
    if aspect is None:
        return analysis
    trees = [Tree(sentence, encoder.reader.knows) for sentence in analysis.sentences]
    rows, spans, lemmas = [], [], []
    table = zip(
        *(column.tolist() for column in (analysis.sentence, analysis.words, analysis.span)),
        strict=True,
    )
    for row, (sentence, (first, last), (start, _)) in enumerate(table):
        tree = trees[sentence]
        terms = [term for term in telling_terms(tree, first, last) if term.aspect == aspect]
        offset = start - tree.spans[first][0]
        # A statement without the aspect stays, with no vector, so that its text is still an answer.
        for word, lemma in [(term.word, term.lemma) for term in terms] or [(first, "")]:
            rows.append(row)
            spans.append([offset + edge for edge in tree.spans[word]])
            lemmas.append(lemma)
    words = sorted(set(lemmas) - {""})
    vectors = np.vstack([np.zeros_like(encoder.signature), encoder.encode_words(words)])
    place = {word: n for n, word in enumerate(["", *words])}
    return replace(
        analysis,
        owner=analysis.owner[rows],
        sentence=analysis.sentence[rows],
        words=analysis.words[rows],
        span=np.array(spans, np.int64).reshape(-1, 2),
        vectors=vectors[[place[lemma] for lemma in lemmas]],
        terms=lemmas,
    )
