"""Parse and encode distinct sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from polytheme.arrays import Floats, unit
from polytheme.encoding import memory
from polytheme.encoding.bert import Bert
from polytheme.encoding.encoder import Encoder
from polytheme.language.clauses import cut_statements
from polytheme.language.non_answers import is_non_answer
from polytheme.language.parsed import Sentence, held, pack, unpack
from polytheme.language.parser import TAGS, mark_words, open_parser
from polytheme.language.remarks import open_remark_head, unjudged
from polytheme.language.sentences import Span
from polytheme.language.words import split_words
from polytheme.progress import Progress

_CHUNK = 4096
# Another encoder reads each statement alone, so the sentence's vector is added to the statement's
# with this weight, to give it context.
_CONTEXT = 0.5
_PAUSE = re.compile("[,;:，；：、،؛–—]")
_FEWEST_WORDS = 3


def read_sentences(distinct: set[str], encoder: Encoder, progress: Progress) -> list[Sentence]:
    """Return the sentences that have words, longest first."""
    # Sort by length, because the encoder's batches hold only sentences with equal token counts.
    texts = sorted(distinct, key=lambda text: (-len(text), text))
    total, done = sum(map(len, texts)), 0
    scope = b"sentence 3" + encoder.scope if memory.active() else b""
    sentences: list[Sentence] = []
    for start in range(0, len(texts), _CHUNK):
        chunk = texts[start : start + _CHUNK]
        kept = memory.recall(scope, chunk) if scope else held(chunk)
        done += sum(map(len, kept))
        new, fresh = [text for text in chunk if text not in kept], []
        for batch in _parse(new, encoder.reader) if encoder.english else [[*map(_unparsed, new)]]:
            fresh += batch
            done += sum(len(sentence.text) for sentence in batch)
            progress("Reading", done, total)
        if not (encoder.has_heads and encoder.english):
            fresh = _encode_again(fresh, encoder)
        if scope:
            memory.keep(scope, {sentence.text: pack(sentence) for sentence in fresh})
        read = {s.text: s for s in [*fresh, *(unpack(*item) for item in kept.items())]}
        sentences += [read[text] for text in chunk if text in read]
    return sentences


def _parse(texts: list[str], bert: Bert) -> Iterator[list[Sentence]]:
    """Parse sentences. A statement's vector is the mean of its tokens in the same pass."""
    parser, head = open_parser(bert.is_student), open_remark_head(bert.is_student)
    ids = bert.tokenizer.ids(texts)
    starts = bert.tokenizer.starts(texts, ids)

    def read(rows: list[int], states: Floats, syntax: Floats) -> list[Sentence]:
        marks = [mark_words(texts[r], split_words(texts[r]), starts[r]) for r in rows]
        trees = parser.parse(syntax, marks)
        sentences = []
        sums: list[Floats] = []
        stretches: list[tuple[int, int, int]] = []
        for n, (row, marked, tree, tokens) in enumerate(
            zip(rows, marks, trees, states, strict=True)
        ):
            if not marked.spans:
                continue
            # The parse is meaningless for a non-Latin script, so such a sentence is not cut.
            latin = len(texts[row].encode()) < 1.5 * len(texts[row])
            ranges = cut_statements(*tree.T.tolist()) if latin else [(0, len(tree))]
            sentence_sums, edges = [tokens.sum(axis=0)], [*marked.anchors, len(tokens) - 1]
            if len(ranges) > 1:
                ranges = _answering(texts[row], marked.spans, ranges)
                sentence_sums += [tokens[edges[a] : edges[b]].sum(axis=0) for a, b in ranges]
            spans = np.array(marked.spans, np.int16)
            places = slice(len(sums), len(sums) + len(sentence_sums))
            judged = slice(len(stretches), len(stretches) + len(ranges))
            sentences.append((texts[row], spans, tree, ranges, len(tokens), places, judged))
            sums += sentence_sums
            stretches += [(n, edges[a], edges[b]) for a, b in ranges]
        if not sentences:
            return []
        vectors, remarks = unit(np.array(sums)), head.judge(syntax, states, stretches)
        return [Sentence(*parts[:5], vectors[parts[5]], remarks[parts[6]]) for parts in sentences]

    return bert.run(ids, read)


def _unparsed(text: str) -> Sentence:
    """Cut a sentence of another language at its commas. Its words get no tags and no tree."""
    spans = split_words(text)
    cuts = [-1]
    for word, span in enumerate(spans):
        room = min(word - cuts[-1], len(spans) - word) > _FEWEST_WORDS
        if room and _PAUSE.fullmatch(text, *span):
            cuts.append(word)
    ranges = [(before + 1, after) for before, after in pairwise([*cuts, len(spans)])]
    tree = np.tile(np.array([TAGS.index("X"), -1, 0], np.int16), (len(spans), 1))
    vectors = np.empty((1 + len(ranges) * (len(ranges) > 1), 0), np.float32)
    words, remarks = np.array(spans, np.int16), unjudged(len(ranges))
    return Sentence(text, words, tree, ranges, len(spans) + 2, vectors, remarks)


def _answering(text: str, spans: list[Span], ranges: list[Span]) -> list[Span]:
    """Leave out the "I don't know" of "I don't know, probably the war"."""
    kept = [(a, b) for a, b in ranges if not is_non_answer(text[spans[a][0] : spans[b - 1][1]])]
    return kept or [(0, len(spans))]


def _encode_again(sentences: list[Sentence], encoder: Encoder) -> list[Sentence]:
    """Replace the vectors from the parser's encoder with those from the given one."""
    groups = [
        [s.text, *(s.text[slice(*s.span(*words))] for words in s.statements)][: len(s.vectors)]
        for s in sentences
    ]
    if not groups:
        return []
    vectors = encoder.encode_afresh([text for group in groups for text in group])
    blocks = np.split(vectors, np.cumsum([len(group) for group in groups])[:-1])
    return [
        sentence._replace(vectors=unit(block + _CONTEXT * block[0]))
        for sentence, block in zip(sentences, blocks, strict=True)
    ]
