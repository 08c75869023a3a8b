"""Weighted shares and means, with 95% intervals and two-sided tests. Arrays in, arrays out."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Bools, Floats, Ints

FALSE_DISCOVERIES = 0.05
_FEWEST_MENTIONS = 5
_UPPER = 0.975
Z = NormalDist().inv_cdf(_UPPER)


class Shares(NamedTuple):
    """Each field has a row for each part of the sample and a column for each subject."""

    mentions: Floats  # unweighted, like the base
    base: Floats
    value: Floats
    effective: Floats  # the size of a simple random sample that is as precise
    low: Floats
    high: Floats


class Gaps(NamedTuple):
    """Pairs of figures, with the interval and the p-value of each difference."""

    value: Floats
    base: Floats
    other: Floats
    other_base: Floats
    low: Floats
    high: Floats
    p: Floats


def effective_size(weights: Floats) -> float:
    """Return Kish's effective sample size."""
    return float(_ratio(weights.sum() ** 2, np.square(weights).sum()))


def tally(marks: csr_array, weights: Floats, parts: Ints, count: int) -> Floats:
    """Sum weights to the powers 0, 1 and 2, over the rows with a subject and over all rows.

    The shape is 2 x 3 x parts x subjects, so tallies of parts can be added and subtracted.
    A row of weight 0 or of part -1 is left out.
    """
    rows = np.flatnonzero((weights > 0) & (parts >= 0))
    sums = np.zeros((2, 3, count, marks.shape[1]))
    for power in range(3):
        picker = csr_array((weights[rows] ** power, (parts[rows], rows)), (count, len(parts)))
        sums[0, power] = (picker @ marks).toarray()
        sums[1, power] = picker.sum(axis=1)[:, None]
    return sums


def shares(sums: Floats) -> Shares:
    """Return the shares of a tally, with Wilson's interval on the effective size."""
    (count, hit, hit_squares), (base, total, squares) = sums
    value = np.where(count == base, base > 0, np.clip(_ratio(hit, total), 0, 1) * (count > 0))
    kish = _ratio(total**2, squares)
    # Kish's effective size alone would count one heavily weighted answer as several mentions. So
    # the size is capped at the one implied by the share's variance (Korn and Graubard).
    variance = _ratio(hit_squares * (1 - value) ** 2 + (squares - hit_squares) * value**2, total**2)
    size = np.where(variance > 0, np.minimum(kish, _ratio(value * (1 - value), variance)), kish)
    return Shares(count, base, value, size, *wilson(value, size))


def overall_shares(marks: csr_array, weights: Floats) -> Shares:
    """Return the shares of all rows, as one part."""
    return shares(tally(marks, weights, np.zeros(len(weights), np.int64), 1))


def wilson(share: Floats, size: Floats) -> tuple[Floats, Floats]:
    """Return the ends of Wilson's interval."""
    centre = (share * size + Z**2 / 2) / (size + Z**2)
    half = Z * np.sqrt(size * share * (1 - share) + Z**2 / 4) / (size + Z**2)
    return np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)


def plain_shares(counts: Floats, base: int) -> Shares:
    """Return the shares of unweighted counts, as one part."""
    return shares(np.array([[[counts]] * 3, [[np.full_like(counts, base)]] * 3]))


def share_gaps(a: Shares, b: Shares) -> Gaps:
    """Compare independent shares: Newcombe's interval, and a G-test with Yates's correction.

    A z-test would give p-values that are too small for rare themes. It is least accurate far out in
    the tail, which is where the threshold lies after correcting for many tests.
    """
    from scipy.special import ndtr, rel_entr  # slow to import, and most runs test nothing

    gap = a.value - b.value
    low = gap - np.hypot(a.value - a.low, b.high - b.value)
    high = gap + np.hypot(a.high - a.value, b.value - b.low)
    pooled = _ratio(a.value * a.effective + b.value * b.effective, a.effective + b.effective)
    g = np.zeros_like(gap)
    for side in (a, b):
        expected = pooled * side.effective
        excess = side.value * side.effective - expected
        seen = expected + np.sign(excess) * np.maximum(np.abs(excess) - 0.5, 0)
        g += 2 * rel_entr(seen, expected)
        g += 2 * rel_entr(side.effective - seen, side.effective - expected)
    # Require enough unweighted answers with the subject on the higher side, and without it on the
    # lower side. Otherwise one or two heavily weighted answers could make a finding.
    mentions = np.where(gap > 0, a.mentions, b.mentions)
    silent = np.where(gap > 0, b.base - b.mentions, a.base - a.mentions)
    g *= np.minimum(mentions, silent) >= _FEWEST_MENTIONS
    return Gaps(a.value, a.base, b.value, b.base, low, high, 2 * ndtr(-np.sqrt(np.maximum(g, 0))))


def mean_gaps(marks: csr_array, weights: Floats, scores: Floats) -> Gaps:
    """Compare the mean score of the rows with each subject and without it, by Welch's test."""
    from scipy.special import stdtr, stdtrit

    used = (weights > 0) & np.isfinite(scores)
    centre = np.median(scores[used]) if used.any() else 0.0
    w, y = weights[used], scores[used] - centre
    terms = np.column_stack([w**0, w, w * y, w * y**2, w**2, w**2 * y, w**2 * y**2])
    inside = (marks[used].T @ terms).T
    count, total, first, second, squares, heavy_first, heavy_second = np.stack(
        [inside, terms.sum(axis=0)[:, None] - inside], axis=1
    )
    mean, size = _ratio(first, total), _ratio(total**2, squares)
    freedom = np.maximum(size - 1, 1)
    side_variance = _ratio(heavy_second - 2 * mean * heavy_first + mean**2 * squares, total**2)
    pooled = _ratio((second - mean * first).sum(axis=0), total.sum(axis=0))
    # Each side's variance is at least the pooled variance. Otherwise a small group whose scores
    # happen to agree, such as ten five-star answers, would look perfectly certain.
    variance = np.maximum(np.maximum(side_variance * size, pooled), 0) / freedom
    error, gap = np.sqrt(variance.sum(axis=0)), mean[0] - mean[1]
    degrees = np.maximum(_ratio(error**4, (variance**2 / freedom).sum(axis=0)), 1)
    half = stdtrit(degrees, _UPPER) * error
    p = np.where(error > 0, 2 * stdtr(degrees, -_ratio(np.abs(gap), error)), gap == 0)
    return Gaps(mean[0] + centre, count[0], mean[1] + centre, count[1], gap - half, gap + half, p)


def discoveries(p: Floats) -> Bools:
    """Say which tests stand when false discoveries are controlled (Benjamini and Yekutieli).

    The tests share their rows, and this procedure holds however they depend on each other.
    """
    if not (p <= FALSE_DISCOVERIES).any():
        return np.zeros(len(p), bool)
    # Slow to import, and most runs test nothing.
    from scipy.stats import false_discovery_control

    return np.asarray(false_discovery_control(p, method="by") <= FALSE_DISCOVERIES)


def _ratio(top: Floats | np.floating, bottom: Floats | np.floating) -> Floats:
    return np.asarray(np.where(bottom > 0, top, 0) / np.where(bottom > 0, bottom, 1))
