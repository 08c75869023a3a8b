"""Read texts once: their sentences, parse, statements and vectors."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, Ints, group_sums, unit
from polytheme.encoding.bert import Bert
from polytheme.encoding.encoder import Encoder
from polytheme.language.non_answers import is_non_answer
from polytheme.language.parser import mark_words, open_parser
from polytheme.language.sentences import Span, split_sentences
from polytheme.language.statements import cut_statements
from polytheme.language.words import split_words
from polytheme.progress import Progress, silent

_CHUNK = 4096
_BATCH_CHARACTERS = 1_000_000
_SURROGATE = re.compile("[\ud800-\udfff]")
# How much of its sentence a statement keeps when another encoder reads it alone.
_CONTEXT = 0.5


class Sentence(NamedTuple):
    """A parsed sentence. Offsets count from its own first character."""

    text: str
    spans: Ints  # words x (start, end)
    tree: Ints  # words x (tag, head, relation)
    statements: list[tuple[int, int]]  # ranges of words
    tokens: int
    vectors: Floats  # the sentence's, then each statement's if there are several

    def span(self, first: int, last: int) -> tuple[int, int]:
        """Return the offsets of a range of words."""
        return int(self.spans[first, 0]), int(self.spans[last - 1, 1])


@dataclass(frozen=True)
class Analysis:
    """The statements of some texts, in text order. Non-answers have none."""

    texts: Sequence[str]
    sentences: list[Sentence]  # each distinct sentence once
    # One entry per statement:
    owner: Ints  # its text
    sentence: Ints
    words: Ints  # (first, past the last) in its sentence
    span: Ints  # (start, end) in its text
    vectors: Floats
    # One entry per text:
    text_vectors: Floats
    text_tokens: Ints
    # Where single words stand in for statements, their lemmas.
    terms: Sequence[str] = ()


def analyse(texts: Sequence[str], encoder: Encoder, progress: Progress) -> Analysis:
    """Analyse texts. What one text gets does not depend on the others."""
    places = [place for place in _find_sentences(texts) if not is_non_answer(place[2])]
    sentences = _read_sentences({sentence for _, _, sentence in places}, encoder, progress)
    numbers = {sentence.text: number for number, sentence in enumerate(sentences)}
    parts, statements, vectors = [], [], []
    for owner, offset, text in places:
        if (number := numbers.get(text)) is None:
            continue
        sentence = sentences[number]
        parts.append((owner, number, sentence.tokens))
        own_vectors = sentence.vectors[-len(sentence.statements) :]
        for (first, last), vector in zip(sentence.statements, own_vectors, strict=True):
            start, end = sentence.span(first, last)
            statements.append((owner, number, first, last, offset + start, offset + end))
            vectors.append(vector)
    width = len(encoder.signature)
    table = np.array(statements, np.int64).reshape(-1, 6)
    owners, used, tokens = np.array(parts, np.int64).reshape(-1, 3).T
    whole = np.array([sentences[n].vectors[0] for n in used], np.float32).reshape(-1, width)
    return Analysis(
        texts=texts,
        sentences=sentences,
        owner=table[:, 0],
        sentence=table[:, 1],
        words=table[:, 2:4],
        span=table[:, 4:6],
        vectors=np.array(vectors, np.float32).reshape(-1, width),
        text_vectors=unit(group_sums(whole, owners, tokens, len(texts))),
        text_tokens=np.bincount(owners, tokens, len(texts)).astype(np.int64),
    )


def batches(texts: Sequence[str]) -> Iterator[slice]:
    """Part texts into runs that are small enough to read at once, and at least one run."""
    start = size = 0
    for end, text in enumerate(texts):
        if end - start == _CHUNK or size > _BATCH_CHARACTERS:
            yield slice(start, end)
            start, size = end, 0
        size += len(text)
    yield slice(start, len(texts))


def parse_texts(texts: Sequence[str], encoder: Encoder) -> list[list[Sentence]]:
    """Return each text's parsed sentences, non-answers too."""
    places = list(_find_sentences(texts))
    read = _read_sentences({text for _, _, text in places}, Encoder(encoder.reader), silent)
    by_text = {sentence.text: sentence for sentence in read}
    parsed: list[list[Sentence]] = [[] for _ in texts]
    for owner, _, text in places:
        if text in by_text:
            parsed[owner].append(by_text[text])
    return parsed


def _find_sentences(texts: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Yield each sentence with its text's number and its offset there."""
    for owner, text in enumerate(texts):
        clean = _SURROGATE.sub("\ufffd", text)
        yield from ((owner, start, clean[start:end]) for start, end in split_sentences(clean))


def _read_sentences(distinct: set[str], encoder: Encoder, progress: Progress) -> list[Sentence]:
    # Sentences of like length fill the encoder's batches, and the short ones come last.
    texts = sorted(distinct, key=lambda text: (-len(text), text))
    total, done = sum(map(len, texts)), 0
    sentences: list[Sentence] = []
    for start in range(0, len(texts), _CHUNK):
        chunk: list[Sentence] = []
        for batch in _parse(texts[start : start + _CHUNK], encoder.reader):
            chunk += batch
            done += sum(len(sentence.text) for sentence in batch)
            progress("Reading", done, total)
        sentences += chunk if encoder.is_default else _encode_again(chunk, encoder)
    return sentences


def _parse(texts: list[str], bert: Bert) -> Iterator[list[Sentence]]:
    """Parse sentences. A statement's vector is the mean of its tokens in the same pass."""
    parser = open_parser()
    encodings = bert.tokenize(texts)

    def read(rows: list[int], states: Floats, syntax: Floats) -> list[Sentence]:
        marks = [mark_words(texts[r], split_words(texts[r]), encodings[r].offsets) for r in rows]
        trees = parser.parse(syntax, marks)
        sentences = []
        sums: list[Floats] = []
        for row, marked, tree, tokens in zip(rows, marks, trees, states, strict=True):
            if not marked.spans:
                continue
            # The parse of another script means nothing, so such a sentence stays whole.
            latin = len(texts[row].encode()) < 1.5 * len(texts[row])
            ranges = cut_statements(*tree.T.tolist()) if latin else [(0, len(tree))]
            own = [tokens.sum(axis=0)]
            if len(ranges) > 1:
                ranges = _answering(texts[row], marked.spans, ranges)
                edges = [*marked.anchors, len(tokens) - 1]
                own += [tokens[edges[a] : edges[b]].sum(axis=0) for a, b in ranges]
            spans = np.array(marked.spans, np.int16)
            places = slice(len(sums), len(sums) + len(own))
            sentences.append((texts[row], spans, tree, ranges, len(tokens), places))
            sums += own
        vectors = unit(np.array(sums))
        return [Sentence(*parts[:5], vectors[parts[5]]) for parts in sentences]

    return bert.run([encoding.ids for encoding in encodings], read)


def _answering(text: str, spans: list[Span], ranges: list[Span]) -> list[Span]:
    """Leave out the "I don't know" of "I don't know, probably the war"."""
    kept = [(a, b) for a, b in ranges if not is_non_answer(text[spans[a][0] : spans[b - 1][1]])]
    return kept or [(0, len(spans))]


def _encode_again(sentences: list[Sentence], encoder: Encoder) -> list[Sentence]:
    """Replace the vectors with those of a user's encoder."""
    groups = [
        [s.text, *(s.text[slice(*s.span(*words))] for words in s.statements)][: len(s.vectors)]
        for s in sentences
    ]
    if not groups:
        return []
    vectors = encoder.encode([text for group in groups for text in group])
    blocks = np.split(vectors, np.cumsum([len(group) for group in groups])[:-1])
    return [
        sentence._replace(vectors=unit(block + _CONTEXT * block[0]))
        for sentence, block in zip(sentences, blocks, strict=True)
    ]
