"""Texts as the words of one aspect: their objects, their properties or their behaviours."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csc_array

from polytheme.arrays import Bools, Floats, Ints
from polytheme.clustering.points import Points
from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import Analysis
from polytheme.language.phrases import telling_terms
from polytheme.language.tree import Tree
from polytheme.language.word_runs import Phrase
from polytheme.privacy.mask import mask
from polytheme.segments.base import Segments
from polytheme.segments.excerpts import Excerpts
from polytheme.settings import Settings
from polytheme.subjects.catalogue import Fit, Usage


@dataclass(frozen=True, eq=False)
class AspectWords(Segments):
    """Single words, each encoded without its context."""

    analysis: Analysis  # has a copy of each word's statement, with the word's span and vector
    lemmas: Sequence[str]

    @property
    def tones(self) -> Floats:
        return self.analysis.tones

    def points(self, copies: Ints, settings: Settings) -> Points:
        rows = np.flatnonzero(self.vectors.any(axis=1))
        return Points(self.vectors[rows], rows, copies[self.owner[rows]])

    def is_short(self, tokens: int) -> Bools:
        # A whole text's vector holds all three aspects, so it is never scored.
        return np.zeros(len(self.texts), bool)

    def excerpts(self, evidence: csc_array, copies: Ints, labels: Ints) -> Excerpts:
        return _WordExcerpts(
            self.analysis,
            self.encoder,
            evidence,
            copies,
            labels,
            self.lemmas,
            own_words=self.own_words,
        )


@dataclass(frozen=True, eq=False)
class _WordExcerpts(Excerpts):
    words: Sequence[str]

    # A theme of single words is named by a common one, however central a rare one is.
    candidates = 3

    def phrases(self, statement: int) -> set[Phrase]:
        return {Phrase(word, frozenset([word]), "term") for word in self.lemmas(statement)}

    def lemmas(self, statement: int) -> frozenset[str]:
        text = self._text(statement)
        place = slice(*self.analysis.span[statement].tolist())
        return frozenset([self.words[statement]] if mask(text)[place] == text[place] else [])

    def encode(self, names: Collection[str]) -> dict[str, Floats]:
        return dict(zip(sorted(names), self.encoder.encode_words(sorted(names)), strict=True))

    def subjects(self, centres: Floats, usages: Sequence[Usage]) -> list[list[Fit]]:
        # Such a theme is a set of words, and only one of those can name it.
        return [[] for _ in usages]


def aspect_words(analysis: Analysis, aspect: str, encoder: Encoder) -> AspectWords:
    """Replace each statement with its words of one aspect."""
    trees = [Tree(sentence, encoder.reader.tokenizer.knows) for sentence in analysis.sentences]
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
    analysis = replace(
        analysis,
        owner=analysis.owner[rows],
        sentence=analysis.sentence[rows],
        words=analysis.words[rows],
        kinds=analysis.kinds[rows],
        tones=analysis.tones[rows],
        span=np.array(spans, np.int64).reshape(-1, 2),
        vectors=vectors[[place[lemma] for lemma in lemmas]],
    )
    arrays = analysis.owner, analysis.span, analysis.vectors, analysis.text_vectors
    return AspectWords(analysis.texts, *arrays, encoder, analysis, lemmas)
