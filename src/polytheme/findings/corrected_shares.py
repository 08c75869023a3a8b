"""Shares that allow for coding error, by prediction-powered inference.

The model's labels part the answers into those with a theme and those without. The audit says how
many of each part truly have it. This post-stratified estimate is right however poor the model is,
and is the more precise the better it is.
"""

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Bools, Floats
from polytheme.findings.audits import Audit
from polytheme.findings.estimates import Shares, overall_shares, shares, wilson
from polytheme.model.taught import FEWEST_CHECKED


def corrected_shares(
    audit: Audit, members: csr_array, weights: Floats, coded: Shares
) -> tuple[Shares, Bools]:
    """Correct the shares that have enough checks, and mark them. `members` is subjects x themes."""
    truth, sampled = audit.truth @ members.T > 0, weights[audit.rows, None]
    known = (~audit.known @ members.T == 0) & (sampled > 0)
    measured = known.sum(axis=0) >= FEWEST_CHECKED
    if not measured.any():
        return coded, measured

    predicted = (audit.predicted @ members.T).sign()
    labelled = predicted[audit.rows].toarray() > 0
    strata = np.array([known & labelled, known & ~labelled])
    sums = [
        [(cells * sampled**p).sum(axis=1) for p in range(3)] for cells in (strata & truth, strata)
    ]
    rates, total = shares(np.array(sums)), weights.sum()
    with_theme = overall_shares(predicted, weights).value[0]
    sizes, seen = np.array([with_theme, 1 - with_theme]), sums[1][1] / total
    unseen = np.maximum(sizes - seen, 0)
    # Few of a rare theme's answers are checked, so the precision of all themes counts as one more.
    precision = (rates.mentions[0].sum() + 1) / (rates.base[0].sum() + 1)
    usual, pull = np.array([[precision], [0]]), np.array([[1], [1e-9]])
    rate = (rates.value * rates.effective + usual * pull) / (rates.effective + pull)
    rate = rate.clip(rates.low, rates.high)
    value = (sums[0][1] / total + unseen * rate).sum(axis=0).clip(0, 1)

    # The errors of both strata and of the sample of respondents add up as squares (Newcombe).
    low, high = wilson(value, coded.effective[0])
    below = (sizes * unseen * (rate - rates.low) ** 2).sum(axis=0) + (value - low) ** 2
    above = (sizes * unseen * (rates.high - rate) ** 2).sum(axis=0) + (high - value) ** 2
    figures = value, (value - np.sqrt(below)).clip(0, 1), (value + np.sqrt(above)).clip(0, 1)
    plain = coded.value, coded.low, coded.high
    value, low, high = (np.where(measured, *pair) for pair in zip(figures, plain, strict=True))
    return coded._replace(value=value, low=low, high=high), measured
