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


def profile_clusters(excerpts: Excerpts, drawn: Sequence[tuple[Ints, Floats]]) -> list[Profile]:
    """Profile each cluster, from the statements that were drawn for it."""
    centres = np.array([excerpts.centre(n, *statements) for n, statements in enumerate(drawn)])
    usages = [usage_of(excerpts.analysis, *statements) for statements in drawn]
    profiles = []
    for centre, usage, fits in zip(
        centres, usages, excerpts.subjects(centres, usages), strict=True
    ):
        margin = fits[0].score - _LEAST_FIT[excerpts.focused] if fits else -1
        likely = [f.subject for f in fits if margin >= -_LIKELY and f.score >= fits[0].score - _TIE]
        profiles.append(Profile(centre, usage, fits[0] if margin >= 0 else None, likely))
    return profiles
