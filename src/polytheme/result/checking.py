"""Which answers a person should check next, and which of those checked form a random sample."""

import hashlib
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from polytheme.arrays import Bools, Floats, Ints
from polytheme.model.corrected import text_key
from polytheme.model.taught import BY_A_PERSON, Checks


def random_order(texts: Sequence[str], answered: Bools) -> Ints:
    """Order the rows that are answers by hashes, so that no model or order of rows changes it.

    Each copy of a text has a hash of its own, so a common answer comes up as often as it occurs.
    """
    rows, seen, digests = np.flatnonzero(answered), Counter[str](), []
    for text in (texts[row] for row in rows.tolist()):
        seen[text] += 1
        draw = f"{seen[text]} {text}".encode(errors="replace")
        digests.append(hashlib.blake2b(draw, digest_size=8).digest())
    return rows[np.argsort(np.frombuffer(b"".join(digests), "<u8"), kind="stable")]


def by_doubt(order: Ints, memberships: Floats, threshold: float) -> Ints:
    """Reorder rows by how near to the threshold their membership in one theme is."""
    return order[np.argsort(abs(memberships[order] - threshold).round(3), kind="stable")]


def checked_keys(checks: Checks | None, origins: Collection[int] = BY_A_PERSON) -> set[str]:
    """Return the keys of the answers that were checked for all their themes, in certain ways."""
    pairs = zip(checks.keys, checks.origins.tolist(), strict=True) if checks else ()
    return {key for key, origin in pairs if origin in origins}


def first_unchecked(texts: Sequence[str], order: Ints, checked: set[str], count: int) -> list[int]:
    """Return the first rows in an order that are not checked, with each text once."""
    rows: dict[str, int] = {}
    for row in order.tolist():
        if len(rows) == count:
            break
        if (key := text_key(texts[row])) not in checked:
            rows.setdefault(key, row)
    return [*rows.values()]


def random_sample(order: Ints, is_checked: Bools) -> Ints:
    """Return the checked rows at the start of the random order. One in ten may be skipped."""
    # A skipped row costs nine checked ones, and the sample ends where the balance is highest.
    balance = np.cumsum(np.where(is_checked[order], 1, -9))
    start = order[: np.argmax(np.concatenate([[0], balance]))]
    return start[is_checked[start]]
