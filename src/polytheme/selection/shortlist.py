"""The sentences that a summary is likeliest to take, judged before any is encoded or parsed."""

from collections.abc import Sequence

import numpy as np

from polytheme.arrays import Floats
from polytheme.selection.cover import count_words
from polytheme.selection.phrasing import Phrasing
from polytheme.selection.standing import written_standing

# Several sentences are taken at each step, since the encoder may prefer a runner-up.
_STEPS = 25


def shortlist(texts: Sequence[str], phrasing: Phrasing, favour: Floats, size: int) -> list[int]:
    """Choose about `size` rows as `cover` would, with the parts of its rating that are cheap."""
    lengths = np.array([*map(count_words, texts)])
    merit, rows = written_standing(texts) * favour / (lengths + 1), []
    for _ in range(_STEPS):
        best = np.argsort(-phrasing.gains * merit, kind="stable")[: -(-size // _STEPS)]
        rows += best.tolist()
        merit[best], phrasing = -1, phrasing.after(int(best[0]))
    return rows
