"""A parsed and encoded sentence, and the bytes in which it is kept."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, Ints, from_grid, to_grid
from polytheme.language.remarks import COLUMNS

_MOST_HELD = 100_000  # about 120 MB
_held: ContextVar[dict[str, bytes] | None] = ContextVar("held", default=None)


class Sentence(NamedTuple):
    """A parsed sentence. Offsets count from its own first character."""

    text: str
    spans: Ints  # words x (start, end)
    tree: Ints  # words x (tag, head, relation)
    statements: list[tuple[int, int]]  # ranges of words
    tokens: int
    vectors: Floats  # the sentence's, then each statement's if there are several
    remarks: Floats  # for each statement, the probabilities of its kinds and of its tones

    def span(self, first: int, last: int) -> tuple[int, int]:
        """Return the offsets of a range of words."""
        return int(self.spans[first, 0]), int(self.spans[last - 1, 1])


@contextmanager
def holding() -> Iterator[None]:
    """Within this block, which must use one encoder, sentences can be held to be read again."""
    token = _held.set({})
    try:
        yield
    finally:
        _held.reset(token)


def is_holding() -> bool:
    """Whether such a block is open."""
    return _held.get() is not None


def hold(sentences: Iterable[Sentence]) -> None:
    """Hold sentences, if a block is open and has room."""
    if (kept := _held.get()) is not None and len(kept) < _MOST_HELD:
        kept |= {s.text: pack(s) for s in sentences if s.text not in kept}


def held(texts: Sequence[str]) -> dict[str, bytes]:
    """Return those of some sentences that are held, packed."""
    kept = _held.get()
    return {text: kept[text] for text in texts if text in kept} if kept else {}


def pack(sentence: Sentence) -> bytes:
    """Return all but a sentence's text, without loss."""
    _, spans, tree, statements, tokens, vectors, remarks = sentence
    head = [len(spans), len(statements), len(vectors), tokens, *(n for s in statements for n in s)]
    parse = np.array(head, np.int16).tobytes() + spans.tobytes() + tree.tobytes()
    return parse + to_grid(remarks) + to_grid(vectors)


def unpack(text: str, data: bytes) -> Sentence:
    """Undo `pack`."""
    numbers = np.frombuffer(data, np.int16)
    words, statements, vectors, tokens = numbers[:4].tolist()
    spans = 4 + 2 * statements
    tree, end = spans + 2 * words, spans + 5 * words
    edges, table = numbers[4:spans].tolist(), numbers[:end].copy()
    values = from_grid(data[2 * end :])
    remarks, encoded = values[: statements * COLUMNS], values[statements * COLUMNS :]
    return Sentence(
        text,
        table[spans:tree].reshape(-1, 2),
        table[tree:].reshape(-1, 3),
        list(zip(edges[::2], edges[1::2], strict=True)),
        tokens,
        encoded.reshape(vectors, -1),
        remarks.reshape(statements, COLUMNS),
    )
