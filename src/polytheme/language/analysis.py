"""Read texts once: their sentences, parse, statements and vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from polytheme.arrays import Floats, Ints, group_means, group_sums, unit
from polytheme.encoding.encoder import Encoder, open_encoder
from polytheme.language.non_answers import is_non_answer
from polytheme.language.parsed import Sentence
from polytheme.language.parsing import read_sentences
from polytheme.language.remarks import BOILERPLATE, COLUMNS, KINDS, NON_ANSWER, TONES
from polytheme.language.sentences import clean, split_sentences
from polytheme.progress import Progress, silent

_BATCH_TEXTS, _BATCH_CHARACTERS = 4096, 1_000_000
# The probabilities from which a sentence is left unread, as a non-answer and as boilerplate.
_DECLINES, _FRAMES = 0.7, 0.85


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
    kinds: Floats  # the probability of each kind of remark
    tones: Floats
    # One entry per text:
    text_vectors: Floats
    text_tokens: Ints

    @property
    def text_tones(self) -> Floats:
        """For each text, the mean tones of its statements."""
        return group_means(self.tones, self.owner, len(self.texts))


def analyse(
    texts: Sequence[str], encoder: Encoder, progress: Progress, every_sentence: bool = False
) -> Analysis:
    """Analyse texts. The result for each text does not depend on the others."""
    places = [p for p in _find_sentences(texts) if every_sentence or not is_non_answer(p[2])]
    sentences = read_sentences({sentence for _, _, sentence in places}, encoder, progress)
    numbers = {sentence.text: number for number, sentence in enumerate(sentences)}
    read = [(owner, offset, numbers[text]) for owner, offset, text in places if text in numbers]
    parts, statements, vectors = [], [], []
    remarks: list[Floats] = [np.zeros((0, COLUMNS), np.float32)]
    for owner, offset, number in read if every_sentence else _saying_something(read, sentences):
        sentence = sentences[number]
        remarks.append(sentence.remarks)
        parts.append((owner, number, sentence.tokens))
        statement_vectors = sentence.vectors[-len(sentence.statements) :]
        for (first, last), vector in zip(sentence.statements, statement_vectors, strict=True):
            start, end = sentence.span(first, last)
            statements.append((owner, number, first, last, offset + start, offset + end))
            vectors.append(vector)
    width = len(encoder.signature)
    table = np.array(statements, np.int64).reshape(-1, 6)
    owners, used, tokens = np.array(parts, np.int64).reshape(-1, 3).T
    whole = np.array([sentences[n].vectors[0] for n in used], np.float32).reshape(-1, width)
    judged = np.vstack(remarks)
    return Analysis(
        texts=texts,
        sentences=sentences,
        owner=table[:, 0],
        sentence=table[:, 1],
        words=table[:, 2:4],
        span=table[:, 4:6],
        vectors=np.array(vectors, np.float32).reshape(-1, width),
        kinds=judged[:, KINDS],
        tones=judged[:, TONES],
        text_vectors=unit(group_sums(whole, owners, tokens, len(texts))),
        text_tokens=np.bincount(owners, tokens, len(texts)).astype(np.int64),
    )


def _saying_something(
    places: Sequence[tuple[int, int, int]], sentences: Sequence[Sentence]
) -> list[tuple[int, int, int]]:
    """Leave out the sentences that mean "no comment", and boilerplate beside other sentences."""
    sizes = np.array([len(sentence.remarks) for sentence in sentences], np.int64)
    if not len(sizes):
        return []
    lowest = np.minimum.reduceat(np.vstack([s.remarks for s in sentences]), sizes.cumsum() - sizes)
    declines = (lowest[:, NON_ANSWER] >= _DECLINES).tolist()
    frames = (lowest[:, BOILERPLATE] >= _FRAMES).tolist()
    # The head cannot tell a name under a letter from one in a list of answers, so it must be long.
    frames = [sure and len(s.spans) > 4 for sure, s in zip(frames, sentences, strict=True)]
    speakers = {owner for owner, _, number in places if not frames[number]}
    return [p for p in places if not (declines[p[2]] or (frames[p[2]] and p[0] in speakers))]


def batches(texts: Sequence[str]) -> Iterator[slice]:
    """Split texts into batches small enough to read at once. There is always at least one."""
    start = size = 0
    for end, text in enumerate(texts):
        if end - start == _BATCH_TEXTS or size > _BATCH_CHARACTERS:
            yield slice(start, end)
            start, size = end, 0
        size += len(text)
    yield slice(start, len(texts))


def parse_texts(texts: Sequence[str]) -> list[list[Sentence]]:
    """Return each text's parsed sentences, including non-answers."""
    places = list(_find_sentences(texts))
    read = read_sentences({text for _, _, text in places}, open_encoder(None), silent)
    by_text = {sentence.text: sentence for sentence in read}
    parsed: list[list[Sentence]] = [[] for _ in texts]
    for owner, _, text in places:
        if text in by_text:
            parsed[owner].append(by_text[text])
    return parsed


def _find_sentences(texts: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Yield each sentence with its text's number and its offset there."""
    for owner, text in enumerate(map(clean, texts)):
        yield from ((owner, start, text[start:end]) for start, end in split_sentences(text))
