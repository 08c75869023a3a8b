"""A document's concepts: its verbs and arguments, as phrases and as single words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from polytheme.encoding.bert import open_bert
from polytheme.language.analysis import batches, parse_texts
from polytheme.language.keywords import keywords
from polytheme.language.parsed import Sentence
from polytheme.language.sentences import clean, split_sentences
from polytheme.language.stop_words import STOP_WORDS
from polytheme.language.structures import find_structures
from polytheme.language.tree import Tree
from polytheme.progress import Progress, silent

_FUNCTION_TAGS = ("ADP", "AUX", "CCONJ", "DET", "INTJ", "PART", "PRON", "PUNCT", "SCONJ", "SYM")


class Counts(NamedTuple):
    """How a document uses a concept."""

    tf: int  # its occurrences
    ctf: float  # its occurrences in a sentence's structures, averaged over its sentences
    span: int  # the words of the shortest structure that holds it


class Term(NamedTuple):
    """A verb or an argument, without its stop words."""

    places: tuple[int, ...]
    lemmas: tuple[str, ...]


# A concept is its lemmas, with spaces between.
type Concepts = dict[str, Counts]
type Terms = list[list[Term]]  # the terms of one sentence, grouped by structure


def read_concepts(
    texts: Sequence[str], english: bool = True, progress: Progress = silent
) -> Iterator[Concepts]:
    """Yield each text's concepts, holding the parse of only a batch of texts."""
    for batch in batches(texts):
        progress("Reading", batch.start, len(texts))
        if english:
            knows = open_bert().tokenizer.knows
            for sentences in parse_texts(texts[batch]):
                yield count_concepts([find_terms(sentence, knows) for sentence in sentences])
        else:
            for text in map(clean, texts[batch]):
                yield count_concepts([_unparsed(text[a:b]) for a, b in split_sentences(text)])


def _unparsed(sentence: str) -> Terms:
    """Without a parse, a sentence is one structure, and its concepts are its words."""
    return [[Term((place,), (word,)) for place, word in enumerate(keywords(sentence))]]


def find_terms(sentence: Sentence, is_word: Callable[[str], bool]) -> Terms:
    """Return the terms of each of a sentence's structures."""
    tree = Tree(sentence, is_word)
    kept = [
        tag not in _FUNCTION_TAGS and base not in STOP_WORDS and is_telling(base)
        for tag, base in zip(tree.tags, tree.lemmas, strict=True)
    ]
    structures = []
    for verb, arguments in find_structures(tree):
        phrases = [[verb]] * (verb is not None) + [argument.words for argument in arguments]
        places = (tuple(w for w in words if w is not None and kept[w]) for words in phrases)
        structures.append(
            [
                Term(positions, tuple(tree.lemmas[w] for w in positions))
                for positions in places
                if positions
            ]
        )
    return structures


def is_telling(word: str) -> bool:
    """Leave out single letters and small numbers, but not the 404 of an error."""
    if word.isdecimal():
        return len(word) > 2
    return (len(word) > 1 or not word.isascii()) and any(map(str.isalpha, word))


def count_concepts(sentences: Sequence[Terms]) -> Concepts:
    """Count concepts. A phrase also occurs wherever a longer one contains it."""
    terms = {term.lemmas for sentence in sentences for group in sentence for term in group}
    beginnings = {lemmas[:end] for lemmas in terms for end in range(2, len(lemmas) + 1)}
    tf: Counter[tuple[str, ...]] = Counter()
    ctfs: dict[tuple[str, ...], list[int]] = defaultdict(list)
    spans: dict[tuple[str, ...], int] = {}

    def within(term: Term) -> Iterator[Term]:
        for start in range(len(term.lemmas)):
            for end in range(start + 1, len(term.lemmas) + 1):
                lemmas = term.lemmas[start:end]
                if end > start + 1 and lemmas not in beginnings:
                    break
                if end == start + 1 or lemmas in terms:
                    yield Term(term.places[start:end], lemmas)

    for sentence in sentences:
        found = []
        for structure in sentence:
            span = sum(len(term.lemmas) for term in structure)
            for part in (part for term in structure for part in within(term)):
                found.append(part)
                spans[part.lemmas] = min(span, spans.get(part.lemmas, span))
        tf.update(part.lemmas for part in set(found))
        for lemmas, ctf in Counter(part.lemmas for part in found).items():
            ctfs[lemmas].append(ctf)
    return {
        " ".join(lemmas): Counts(tf[lemmas], sum(sentence_ctfs) / len(sentence_ctfs), spans[lemmas])
        for lemmas, sentence_ctfs in sorted(ctfs.items())
    }


def inner_phrases(concept: str) -> Iterable[str]:
    """Return the shorter phrases, of two words or more, that a concept contains."""
    words = concept.split(" ")
    ends = range(len(words) + 1)
    return {" ".join(words[a:b]) for a in ends for b in ends[a + 2 :]} - {concept}
