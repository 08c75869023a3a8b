"""A parsed and encoded sentence, and the bytes in which it is kept."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Bools, Floats, Ints, from_grid, to_grid
from polytheme.encoding import memory
from polytheme.language.remarks import COLUMNS

# Marks the texts that will be read again, given texts x clusters of labels.
type Wanted = Callable[[csr_array], Bools]

_MIDDLE = 128  # with this added, a small number of either sign has a high byte of 0
_WINDOW = -9  # zlib's smallest, with no header, which is the quickest to set up
_MOST_HELD = 100_000  # about 100 MB
_held: ContextVar[tuple[Wanted, dict[str, bytes]] | None] = ContextVar("held", default=None)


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
def holding(wanted: Wanted) -> Iterator[None]:
    """Within this block, which must use one encoder, hold some coded texts' sentences."""
    token = _held.set((wanted, {}))
    try:
        yield
    finally:
        _held.reset(token)


def hold(labels: csr_array, sentences_of: Callable[[Bools], Iterable[Sentence]]) -> None:
    """Hold the sentences of the texts that an open block wants, if it has room.

    None is held while vectors are remembered in a folder, since that has them all.
    """
    wanted, kept = _held.get() or (None, {})
    if wanted and len(kept) < _MOST_HELD and not memory.active():
        kept |= {s.text: pack(s) for s in sentences_of(wanted(labels)) if s.text not in kept}


def held(texts: Sequence[str]) -> dict[str, bytes]:
    """Return those of some sentences that are held, packed."""
    _, kept = _held.get() or (None, {})
    return {text: kept[text] for text in texts if text in kept}


def pack(sentence: Sentence) -> bytes:
    """Return all but a sentence's text, without loss."""
    _, spans, tree, statements, tokens, vectors, remarks = sentence
    head = [len(spans), len(statements), len(vectors), tokens, *(n for s in statements for n in s)]
    parse = np.array(head, np.int16).tobytes() + spans.tobytes() + tree.tobytes()
    return _compressed(parse + to_grid(remarks) + to_grid(vectors))


def unpack(text: str, data: bytes) -> Sentence:
    """Undo `pack`."""
    numbers = _decompressed(data)
    words, statements, vectors, tokens = numbers[:4].tolist()
    spans = 4 + 2 * statements
    tree, end = spans + 2 * words, spans + 5 * words
    edges, table = numbers[4:spans].tolist(), numbers[:end].copy()
    values = from_grid(numbers[end:].tobytes())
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


def _compressed(numbers: bytes) -> bytes:
    """Shrink int16 numbers, of which most are near 0. Only their high bytes repay compression."""
    low, high = (np.frombuffer(numbers, np.int16) + _MIDDLE).view(np.uint8).reshape(-1, 2).T
    deflate = zlib.compressobj(wbits=_WINDOW, memLevel=4, strategy=zlib.Z_HUFFMAN_ONLY)
    return deflate.compress(high.tobytes()) + deflate.flush() + low.tobytes()


def _decompressed(data: bytes) -> Ints:
    inflate = zlib.decompressobj(_WINDOW)
    high = np.frombuffer(inflate.decompress(data), np.int8).astype(np.int16)
    return np.asarray((high << 8) + np.frombuffer(inflate.unused_data, np.uint8) - _MIDDLE)
