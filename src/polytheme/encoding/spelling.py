"""The encoder for other languages. Saved models depend on these vectors."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from polytheme.arrays import Floats, unit
from polytheme.encoding.bert import Bert

_WIDTH = 512
_SPELLING_WEIGHT = 0.35
_WORD = re.compile(r"[^\W\d_]{1,400}")
_FIRST_IDEOGRAPH = "\u2e80"


@dataclass(frozen=True)
class Spelled:
    """A multilingual model's vector, joined with hashed character n-grams of the text.

    Such a model gives similar vectors to words that mark different subjects. Their spelling still
    tells them apart.
    """

    bert: Bert

    def encode(self, texts: Sequence[str], /) -> Floats:
        """Return one vector per text."""
        runs = np.zeros((len(texts), _WIDTH), np.float32)
        for row, text in zip(runs, texts, strict=True):
            cells = [cell for word in _WORD.findall(text.lower()) for cell in _cells(word)]
            counts = np.bincount(np.array(cells, np.int64), minlength=2 * _WIDTH)
            row += counts[:_WIDTH] - counts[_WIDTH:]
        weights = np.sqrt([1 - _SPELLING_WEIGHT, _SPELLING_WEIGHT], dtype=np.float32)
        return np.hstack([weights[0] * self.bert.encode(texts), weights[1] * unit(runs)])


@lru_cache(maxsize=2**16)
def _cells(word: str) -> tuple[int, ...]:
    if word >= _FIRST_IDEOGRAPH:
        runs = [*word, *(word[n : n + 2] for n in range(len(word) - 1))]
    else:
        runs = [f" {word} "[n : n + 4] for n in range(len(word) - 1)]
    return tuple(zlib.crc32(run.encode()) % (2 * _WIDTH) for run in runs)
