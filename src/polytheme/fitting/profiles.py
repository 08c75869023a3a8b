"""What each cluster is about: its centre, its words, and its subject in the catalogue."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.segments.excerpts import Excerpts
from polytheme.subjects.catalogue import Fit, Subject, Usage, usage_of

# A confident wrong name is worse than a plain one, so a subject must fit at least this well.
# Requests and news are parted more finely than the catalogue is, so outside the subject space it
# must fit better.
_LEAST_FIT = {True: 1.04, False: 1.2}
_LIKELY = 0.18  # a subject that falls short by less than this still says where a cluster belongs
_TIE = 0.1
_WHOLE = 0.05


class Profile(NamedTuple):
    """What a cluster is about."""

    centre: Floats
    usage: Usage
    fit: Fit | None  # its subject, if there is strong evidence for one
    likely: list[Subject]  # its subject on weaker evidence, and then any that fit nearly as well


def draw_statements(excerpts: Excerpts, cluster: int, size: int) -> tuple[Ints, Floats]:
    """Draw evenly from a cluster's statements, by score and copies. Return them with weights."""
    cells = slice(*excerpts.evidence.indptr[cluster : cluster + 2])
    rows, scores = excerpts.evidence.indices[cells], excerpts.evidence.data[cells]
    weights = np.sqrt(excerpts.copies[excerpts.analysis.owner[rows]])
    if len(rows) <= size:
        return rows, weights
    mass = np.cumsum(weights * np.square(scores))
    marks = (np.arange(size) + 0.5) * mass[-1] / size
    drawn, times = np.unique(np.searchsorted(mass, marks), return_counts=True)
    return rows[drawn], times.astype(np.float64)


def whole_nouns(general: Usage) -> set[str]:
    """Return the nouns of general remarks that stand for the whole thing, such as "hotel"."""
    least = max(_WHOLE, max(general.nouns.values(), default=0) / 2)
    return {noun for noun, share in general.nouns.items() if share >= least}


def profile_clusters(
    excerpts: Excerpts, drawn: Sequence[tuple[Ints, Floats]], general: int | None
) -> list[Profile]:
    """Profile each cluster from the statements that were drawn for it. One may be the `general`."""
    centres = np.array([excerpts.centre(n, *statements) for n, statements in enumerate(drawn)])
    usages = [usage_of(excerpts.analysis, *statements) for statements in drawn]
    # In reviews of a phone, "phone" is no evidence for the subject "Phone contact".
    wholes = set() if general is None else whole_nouns(usages[general])
    usages = [usage._replace(roots=[said - wholes for said in usage.roots]) for usage in usages]
    profiles = []
    for centre, usage, fits in zip(
        centres, usages, excerpts.subjects(centres, usages), strict=True
    ):
        margin = fits[0].score - _LEAST_FIT[excerpts.focused] if fits else -1
        likely = [f.subject for f in fits if margin >= -_LIKELY and f.score >= fits[0].score - _TIE]
        profiles.append(Profile(centre, usage, fits[0] if margin >= 0 else None, likely))
    return profiles
