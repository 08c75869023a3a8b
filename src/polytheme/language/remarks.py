"""What kind of remark a statement is, and its tone, from a small head on the encoder's states."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from polytheme.arrays import Floats
from polytheme.encoding.runtime import open_session

# The columns of the two tables of probabilities.
SUBJECT, GENERAL, NON_ANSWER, BACKGROUND, BOILERPLATE = range(5)
NEGATIVE, NEUTRAL, POSITIVE = range(3)
KINDS, TONES = slice(0, 5), slice(5, 8)
COLUMNS = 8
_GRID = 256


class RemarkHead:
    """The network, which works only on the states of the encoder that it learnt on."""

    def __init__(self, path: Path) -> None:
        # Without an arena, its wide buffers leave holes in the heap that add up to 200 MB.
        self._session = open_session(path, arena=True)

    def judge(self, syntax: Floats, last: Floats, spans: Sequence[tuple[int, int, int]]) -> Floats:
        """Return the probabilities of each kind, then of each tone, for some spans of tokens.

        A span is a sentence's row in the states, its first token, and the one after its last.
        """
        # Each token has a score for each column, and then its say in the kind and in the tone.
        tokens = self._session.run(None, {"syntax": syntax, "last": last})[0].astype(np.float64)
        says = np.exp(tokens[..., COLUMNS:].clip(-10, 10)).repeat([KINDS.stop, 3], axis=-1)
        running = np.cumsum([says * tokens[..., :COLUMNS], says], axis=2)
        rows, firsts, ends = np.array(spans).T
        sums, weights = running[:, rows, ends - 1] - running[:, rows, firsts - 1]
        odds = np.exp((sums / weights).clip(-30, 30))
        shares = [odds[:, part] / odds[:, part].sum(axis=1)[:, None] for part in (KINDS, TONES)]
        return np.asarray(np.rint(np.hstack(shares) * _GRID) / _GRID, np.float32)


def unjudged(count: int) -> Floats:
    """Return the table for statements that the head cannot read: each is a neutral subject."""
    table = np.zeros((count, COLUMNS), np.float32)
    table[:, [SUBJECT, TONES.start + NEUTRAL]] = 1
    return table


@cache
def open_remark_head(of_student: bool) -> RemarkHead:
    """Return the head of the student, or else that of MiniLM."""
    name = "student_remarks.onnx" if of_student else "remarks.onnx"
    return RemarkHead(Path(__file__).with_name(name))
