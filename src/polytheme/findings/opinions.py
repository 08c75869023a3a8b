"""Count praise and complaints, and link the complaints to a score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from polytheme.arrays import Floats
from polytheme.findings.estimates import Z
from polytheme.findings.outcomes import Driver, Subject
from polytheme.language.remarks import NEGATIVE, POSITIVE
from polytheme.model.tones import MIXED
from polytheme.result.coded_rows import CodedRows

_FEWEST_COMPLAINTS = 5
_ANSWERS_PER_TERM = 5  # with fewer, a regression fits the noise


class Sides(NamedTuple):
    """Rows x subjects: 1 where the row praises the subject, and 1 where it complains of it."""

    praise: csr_array
    complaints: csr_array


def find_sides(result: CodedRows, members: csr_array) -> Sides:
    """Mark praise and complaints. `members` is subjects x themes, so a net has all of its own."""
    table = result.mentions.table(members.shape[1])[result.rows.places]
    marked = (((table == side + 1) + (table == MIXED + 1)) for side in (POSITIVE, NEGATIVE))
    return Sides(*(csr_array(marks.astype(np.float64) @ members.T).sign() for marks in marked))


def find_drivers(
    sides: Sides,
    subjects: Sequence[Subject],
    themes: Sequence[int],
    weights: Floats,
    scores: Floats,
) -> tuple[Driver, ...]:
    """Regress the score on the praise and the complaints of the subjects at some places.

    Errors are robust to unequal variances (HC1), since scores bunch at the ends of their scale.
    """
    used = np.flatnonzero((weights > 0) & np.isfinite(scores))
    praise, complaints = (side[used][:, themes] for side in sides)
    terms = hstack([complaints, praise, np.ones((len(used), 1))], format="csr")
    counts, w, y = terms.sum(axis=0), weights[used], scores[used]
    kept = np.flatnonzero(np.minimum(counts, len(used) - counts) >= _FEWEST_COMPLAINTS)
    terms = terms[:, [*kept, len(counts) - 1]]
    if len(used) < _ANSWERS_PER_TERM * terms.shape[1] or not np.ptp(y):
        return ()
    inverse = np.linalg.pinv((terms.T @ diags_array(w) @ terms).toarray(), hermitian=True)
    effects = inverse @ (terms.T @ (w * y))
    spread = (terms.T @ diags_array(np.square(w * (y - terms @ effects))) @ terms).toarray()
    variances = np.diag(inverse @ spread @ inverse) * len(used) / (len(used) - terms.shape[1])
    halves, shares = Z * np.sqrt(variances.clip(0)), terms.T @ w / w.sum()
    # On some scales 1 is best. Complaints as a whole show which way this one runs.
    net = complaints.sum(axis=1) - praise.sum(axis=1)
    worse = 1 if (w * net) @ (y - np.average(y, weights=w)) > 0 else -1
    figures = zip(kept.tolist(), effects.tolist(), halves.tolist(), shares.tolist(), strict=False)
    drivers = (
        Driver(subjects[themes[n]], int(counts[n]), b, b - half, b + half, worse * b * share)
        for n, b, half, share in figures
        if n < len(themes)
    )
    return tuple(sorted(drivers, key=lambda driver: -driver.cost))
