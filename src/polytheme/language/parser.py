"""Tags and a dependency tree from a small head on the encoder's token states."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.encoding.runtime import open_session

# Universal Dependencies labels, in the order of the head's outputs.
TAGS = tuple(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)
RELATIONS = tuple(
    """root acl acl:relcl advcl advmod amod appos aux aux:pass case cc ccomp compound compound:prt
    conj cop csubj dep det discourse dislocated expl fixed flat goeswith iobj list mark nmod
    nmod:poss nsubj nsubj:pass nummod obj obl obl:agent orphan parataxis punct reparandum vocative
    xcomp""".split()  # noqa: SIM905
)
FLAG_COUNT = 3
_LOWER, _TITLE, _UPPER = 1, 2, 3
_FLAGS = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]], np.float32)


class Marked(NamedTuple):
    """A sentence's words, tied to the encoder's tokens."""

    spans: list[tuple[int, int]]
    anchors: list[int]  # each word's first token
    cases: list[int]  # per token: 0 where no word starts


def mark_words(text: str, spans: Sequence[tuple[int, int]], token_starts: Sequence[int]) -> Marked:
    """Tie each word to the first token that starts in it.

    A word without such a token is merged into the previous word if they touch, and is otherwise
    dropped.
    """
    starts = [0, *token_starts]  # the special token comes first
    marked = Marked([], [], [0] * (len(starts) + 1))
    for start, end in spans:
        token = bisect_left(starts, start, 1)
        if token < len(starts) and starts[token] < end:
            marked.spans.append((start, end))
            marked.anchors.append(token)
            capital = text[start].isupper()
            shout = capital and end - start > 1 and text[start:end].isupper()
            marked.cases[token] = _UPPER if shout else _TITLE if capital else _LOWER
        elif marked.spans and marked.spans[-1][1] == start:
            marked.spans[-1] = (marked.spans[-1][0], end)
    return marked


def case_flags(batch: Sequence[Marked]) -> Floats:
    """Per token: whether it starts a word, a capitalised one, and one all in capitals."""
    return _FLAGS.take([marked.cases for marked in batch], axis=0)


def decode_tree(scores: Floats) -> Ints:
    """Return each node's head, given dependent x head scores. Node 0 is the root's head.

    Every node takes its best head, then each cycle is opened where that costs least.
    """
    scores = scores.copy()
    root = 1 + np.argmax(scores[1:, 0] - scores[1:, 1:].max(axis=1))
    scores[:, 0] = -np.inf
    heads: Ints = scores.argmax(axis=1)
    heads[0] = heads[root] = 0
    while (ends := _climb(heads)).any():
        looped, rooted = np.unique(ends[ends > 0]), np.flatnonzero(ends == 0)
        gains = scores[np.ix_(looped, rooted)] - scores[looped, heads[looped], None]
        node, head = np.unravel_index(gains.argmax(), gains.shape)
        heads[looped[node]] = rooted[head]
    return heads


def _climb(heads: Ints) -> Ints:
    """Follow heads until each node is at 0 or inside a cycle."""
    for _ in range(heads.shape[-1].bit_length()):
        heads = np.take_along_axis(heads, heads, axis=-1)
    return heads


class Parser:
    """The parser's network head, which works only on the states of the encoder it learnt on."""

    def __init__(self, path: Path) -> None:
        self._session = open_session(path)

    def parse(self, states: Floats, batch: Sequence[Marked]) -> list[Ints]:
        """Return a words x (tag, head, relation) table per sentence. The root's head is -1."""
        flags = case_flags(batch)
        tags, scores, relations = self._session.run(None, {"syntax": states, "flags": flags})
        is_word = flags[..., 0] > 0
        heads = scores.argmax(axis=-1) * is_word
        roots = ((heads == 0) & is_word).sum(axis=1)
        for row in np.flatnonzero((roots > 1) | _climb(heads).any(axis=1)).tolist():
            nodes = np.array([0, *batch[row].anchors])
            heads[row, nodes] = nodes[decode_tree(scores[row][np.ix_(nodes, nodes)])]
        # A word labelled "root" that has a head after decoding is treated as a clause beside the
        # main one.
        relations[relations == 0] = RELATIONS.index("parataxis")
        relations[heads == 0] = 0
        head_words = np.take_along_axis(is_word.cumsum(axis=1) - 1, heads, axis=1)
        table = np.stack([tags, head_words, relations], axis=-1).astype(np.int16)
        return [rows[words] for rows, words in zip(table, is_word, strict=True)]


@cache
def open_parser(of_student: bool) -> Parser:
    """Return the parser of the student, or else that of MiniLM."""
    return Parser(Path(__file__).with_name("student_parser.onnx" if of_student else "parser.onnx"))
