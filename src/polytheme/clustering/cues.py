"""Cues: words that name a cluster, so that a statement on something else can mention it too."""

import numpy as np
from scipy.sparse import csr_array

from polytheme.arrays import Floats, Ints, group_sums, unit
from polytheme.settings import Settings

# Saved models depend on both of these.
_MOST = 0.6  # a cue lifts no membership above this
_GRID = 1024


def learn_cues(
    words: Floats,
    uses: csr_array,
    centred: Floats,
    members: Floats,
    blur: float,
    settings: Settings,
) -> Floats:
    """Return words x clusters: a cue's strength in its cluster, and less than 0 in the others.

    There it is minus the share of members that use the word. `uses` is statements x words, 0 or 1.
    `members` has the statements' memberships where they give a label, and `centred` their vectors.
    """
    statements, used = uses.nonzero()
    count, clusters, weights = members.shape[1], members.argmax(axis=1), members.max(axis=1)
    typical = _typical(words, used, statements, clusters, weights, count)
    # The word for a rare subject, such as wasps, is not among the common ones. Then the typical
    # word is far from its cluster, and must give no cues.
    centres = unit(group_sums(centred, clusters, weights, count))
    cosines = words @ typical.T * ((typical * centres).sum(axis=1) > settings.cue_cosine / 2)
    nearest = np.eye(count, dtype=bool)[cosines.argmax(axis=1)]
    strengths = cosines * np.interp(blur, (0, 1), settings.cue_range)
    shares = uses.T @ np.sign(members) / (np.sign(members).sum(axis=0) + 1)
    is_cue = cosines.max(axis=1, keepdims=True) > settings.cue_cosine
    table = np.where(nearest, strengths, -shares) * is_cue
    return np.asarray(np.trunc(table * _GRID) / _GRID, np.float32)


def _typical(
    words: Floats, used: Ints, statements: Ints, clusters: Ints, weights: Floats, count: int
) -> Floats:
    """Return each cluster's mean word, taking from each statement the one that suits it best."""
    vectors, clusters, weights = words[used], clusters[statements], weights[statements]
    rough = unit(group_sums(vectors - vectors.mean(axis=0), clusters, weights, count))
    cosines = (words @ rough.T)[used, clusters]
    best = np.full(statements.max(initial=0) + 1, -np.inf, np.float32)
    np.maximum.at(best, statements, cosines)
    return unit(group_sums(vectors, clusters, weights * (cosines == best[statements]), count))


def lift(memberships: Floats, cues: Floats) -> Floats:
    """Raise statements' memberships, each by a row from `learn_cues`.

    A cue counts for less where the statement's cluster often uses the word anyway: "card" is no
    sign of a second theme in a statement on card fees.
    """
    expected = (memberships * np.maximum(-cues, 0)).sum(axis=1, keepdims=True)
    lifted = memberships + np.maximum(cues, 0) * (1 - expected)
    return np.asarray(np.maximum(memberships, np.minimum(lifted, _MOST)))
