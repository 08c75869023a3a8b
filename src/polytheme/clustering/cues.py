"""Cues: words that name a cluster, so that a statement on something else can mention it too."""

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Floats, Ints, group_sums, unit

_NEAR = 0.5  # a cue's least cosine to the words that typify its cluster
# A cue's strength at a cosine of 1, where clusters barely blur and where they wholly do.
_STRENGTHS = (0.3, 0.58)
_APT = 0.25  # the least cosine of those words to the cluster itself
_MOST = 0.6  # a cue lifts no membership above this
_GRID = 1024


def learn_cues(
    words: Floats,
    uses: csr_array,
    centred: Floats,
    memberships: Floats,
    threshold: float,
    blur: float,
) -> Floats:
    """Return words x clusters: a cue's strength in its cluster, and less than 0 in the others.

    There it is minus the share of members that use it. `uses` is statements x words, 0 or 1,
    and `centred` holds the statements' vectors.
    """
    members = (memberships >= threshold).astype(np.float32)
    statements, used = uses.nonzero()
    clusters, weights = memberships.argmax(axis=1), (memberships * members).max(axis=1)
    typical = _typical(words, used, statements, clusters, weights, members.shape[1])
    # The word for a rare subject is not among the common ones, and "summer" must not stand for it.
    centres = unit(group_sums(centred, clusters, weights, members.shape[1]))
    cosines = words @ typical.T * ((typical * centres).sum(axis=1) > _APT)
    home = np.eye(members.shape[1], dtype=bool)[cosines.argmax(axis=1)]
    strengths = cosines * np.interp(blur, (0, 1), _STRENGTHS)
    shares = uses.T @ members / (members.sum(axis=0) + 1)
    table = np.where(home, strengths, -shares) * (cosines.max(axis=1, keepdims=True) > _NEAR)
    return np.asarray(np.trunc(table * _GRID) / _GRID, np.float32)


def _typical(
    words: Floats, used: Ints, statements: Ints, clusters: Ints, weights: Floats, count: int
) -> Floats:
    """Return each cluster's mean word, taking from each statement the one that suits it best."""
    vectors, clusters, weights = words[used], clusters[statements], weights[statements]
    rough = unit(group_sums(vectors - vectors.mean(axis=0), clusters, weights, count))
    aptness = (words @ rough.T)[used, clusters]
    best = np.full(statements.max(initial=0) + 1, -np.inf, np.float32)
    np.maximum.at(best, statements, aptness)
    return unit(group_sums(vectors, clusters, weights * (aptness == best[statements]), count))


def lift(memberships: Floats, cues: Floats) -> Floats:
    """Raise statements' memberships, each by a row of that table.

    "Card" says little in a statement on card fees, most of which use it anyway.
    """
    expected = (memberships * np.maximum(-cues, 0)).sum(axis=1, keepdims=True)
    lifted = memberships + np.maximum(cues, 0) * (1 - expected)
    return np.asarray(np.maximum(memberships, np.minimum(lifted, _MOST)))
