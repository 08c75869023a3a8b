"""Give praise and complaints their due share of a few quotes or sentences."""

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.language.remarks import NEGATIVE, NEUTRAL, POSITIVE

_VOICE = 0.12  # a side with this share of the opinions is heard at least once


def turns(counts: Floats | Ints, size: int) -> list[int]:
    """Return the tone of each of `size` choices, given how often each tone occurs.

    The list is empty if most mentions are neutral, since there are then no sides to balance.
    """
    sides = {side: float(counts[side]) for side in (NEGATIVE, POSITIVE)}
    if (total := sum(sides.values())) <= counts[NEUTRAL]:
        return []
    order: list[int] = []
    for _ in range(size):
        # The Sainte-Laguë method: a side's claim falls with each turn that it has had.
        order.append(max(sides, key=lambda side: sides[side] / (1 + 2 * order.count(side))))
    smaller = min(sides, key=lambda side: (sides[side], side == order[0] if order else 0))
    if size > 1 and sides[smaller] >= _VOICE * total and smaller not in order[:3]:
        order.insert(min(size - 1, 2), smaller)
    return order[:size]


def tone_counts(tones: Floats, weights: Floats) -> Floats:
    """Return the weight of the rows whose likeliest tone is each of the three."""
    return np.asarray(np.bincount(tones.argmax(axis=1), weights * tones.any(axis=1), 3))
