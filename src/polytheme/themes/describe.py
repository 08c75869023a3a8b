"""Describe fitted themes by their statements: name, aspects and examples."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, Ints, unit
from polytheme.encoding.encoder import Encoder
from polytheme.language.analysis import Analysis
from polytheme.language.masking import mask
from polytheme.language.parsing import Sentence
from polytheme.language.phrases import content_lemmas, find_phrases, telling_terms
from polytheme.language.sentences import clean
from polytheme.language.tree import Tree
from polytheme.language.word_runs import Phrase, find_word_runs
from polytheme.options import ASPECTS
from polytheme.themes.coding import Coding, Rule
from polytheme.themes.naming import OF_DOCUMENTS, OF_STATEMENTS, OF_WORDS, Mention, choose_names
from polytheme.themes.theme import Theme

# Statements read for each theme: many for a few themes, fewer where there are many.
_READ_IN_ALL, _READ_EACH = 3000, (30, 100)
_ASPECT_WORDS = 8
_EXAMPLES = 3
_SHORT_SENTENCE = 100
_LONGEST_ADDRESS = 100
_OUTER_MARKS = re.compile(r"^(?:[/\\|>#\s]|•(?=\s))+|(?:[/\\|\s]|(?<=\s)•){1,20}$")


class Context(NamedTuple):
    """What the documents behind some key sentences add to their names."""

    concepts: Sequence[set[Phrase]]  # for each text
    centres: Floats  # for each theme


def describe(
    analysis: Analysis,
    coding: Coding,
    copies: Ints,
    encoder: Encoder,
    taken: Sequence[str],
    context: Context | None = None,
) -> tuple[Theme, ...]:
    """Return an uncounted theme per column, with a name that is not taken.

    `copies` says how often each text occurs.
    """
    count = coding.texts.shape[1]
    if not count:
        return ()
    tree = cache(lambda number: Tree(_masked(analysis.sentences[number]), encoder.reader.knows))
    evidence = coding.evidence.tocsc()
    shown = (coding.texts >= Rule().threshold).sum(axis=1)
    size = int(np.clip(_READ_IN_ALL / count, *_READ_EACH))
    mentions, centres, examples, aspects = [], [], [], []
    for column in range(count):
        cells = slice(*evidence.indptr[column : column + 2])
        rows = evidence.indices[cells]
        rows, weights = _sample(rows, evidence.data[cells], copies[analysis.owner[rows]], size)
        middle = unit((analysis.vectors[rows] * weights[:, None]).sum(axis=0))
        centres.append(context.centres[column] if context else middle)
        chosen = _examples(analysis, rows, centres[-1])
        quotes = (_quote(analysis, row, shown[analysis.owner[row]] == 1) for row in chosen)
        examples.append(tuple(dict.fromkeys(quotes)))
        mentions.append(list[Mention]())
        bags = {aspect: Counter[str]() for aspect in ASPECTS}
        for row, weight in zip(rows, weights.tolist(), strict=True):
            parse, (first, last) = tree(analysis.sentence[row]), analysis.words[row].tolist()
            times = int(copies[analysis.owner[row]])
            if analysis.terms:
                lemmas = frozenset([term := analysis.terms[row]])
                phrases = {Phrase(term, lemmas, "term")}
            else:
                find = find_phrases if encoder.english else find_word_runs
                phrases = set(find(parse, first, last))
                phrases |= context.concepts[analysis.owner[row]] if context else set()
                lemmas = content_lemmas(parse, list(range(first, last)))
                lemmas = lemmas.union(*(phrase.lemmas for phrase in phrases))
            mentions[-1].append(Mention(weight, times, phrases, lemmas))
            for aspect, lemma in dict.fromkeys(
                (t.aspect, t.lemma) for t in telling_terms(parse, first, last)
            ):
                bags[aspect][lemma] += times
        aspects.append([_shared_words(bag) for bag in bags.values()])
    encode = encoder.encode_words if analysis.terms else encoder.encode
    style = OF_WORDS if analysis.terms else OF_DOCUMENTS if context else OF_STATEMENTS
    firsts = [own[0] for own in examples]
    names = choose_names(mentions, np.array(centres), firsts, encode, style, taken)
    return tuple(
        Theme(n, names[n], 0, objects, properties, behaviours, examples[n])
        for n, (objects, properties, behaviours) in enumerate(aspects)
    )


def _masked(sentence: Sentence) -> Sentence:
    return sentence._replace(text=mask(sentence.text))


def _sample(rows: Ints, scores: Floats, copies: Ints, size: int) -> tuple[Ints, Floats]:
    """Draw evenly from a theme's statements, by score and copies. Return them with weights."""
    weights = np.sqrt(copies)
    if len(rows) <= size:
        return rows, weights
    mass = np.cumsum(weights * np.square(scores))
    marks = (np.arange(size) + 0.5) * mass[-1] / size
    drawn, times = np.unique(np.searchsorted(mass, marks), return_counts=True)
    return rows[drawn], times.astype(np.float64)


def _shared_words(bag: Counter[str]) -> tuple[str, ...]:
    """Return the commonest words. One that a single statement uses stays out of the model."""
    words = [word for word, uses in bag.most_common() if uses > 1]
    return tuple(words[:_ASPECT_WORDS])


def _examples(analysis: Analysis, rows: Ints, middle: Floats) -> list[int]:
    """Pick statements that are central, long enough to read well, and unlike each other."""
    vectors = analysis.vectors[rows]
    lengths = np.diff(analysis.words[rows]).ravel()
    merit = (
        vectors @ middle - 0.05 * np.maximum(5 - lengths, 0) - 0.01 * np.maximum(lengths - 16, 0)
    )
    likeness = np.zeros(len(rows))
    chosen: list[int] = []
    while len(chosen) < _EXAMPLES and (likeness < 0.95).any():
        best = np.where(likeness < 0.95, merit - 0.7 * likeness, -np.inf).argmax()
        chosen.append(rows[best])
        likeness = np.maximum(likeness, vectors @ vectors[best])
        likeness[analysis.owner[rows] == analysis.owner[rows[best]]] = 1
    return chosen


def _quote(analysis: Analysis, statement: int, only_theme: bool) -> str:
    """Return a statement, or its sentence if that is short and has no other theme."""
    sentence = analysis.sentences[int(analysis.sentence[statement])]
    start, end = analysis.span[statement].tolist()
    if only_theme and len(sentence.text) <= _SHORT_SENTENCE:
        start -= sentence.span(*analysis.words[statement])[0]
        end = start + len(sentence.text)
    # An address can run across the cut between two sentences.
    before = min(start, _LONGEST_ADDRESS)
    around = analysis.texts[int(analysis.owner[statement])][start - before : end + _LONGEST_ADDRESS]
    quote = mask(clean(around))[before : before + end - start]
    return _OUTER_MARKS.sub("", " ".join(quote.split())) or quote
