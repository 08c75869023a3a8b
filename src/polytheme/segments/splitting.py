"""Choose what to cluster: each text as a whole or as its statements."""

import numpy as np

from polytheme.arrays import Bools, Floats, Ints
from polytheme.clustering.graph import centre, nearest, neighbour_count
from polytheme.clustering.points import Points
from polytheme.language.analysis import Analysis
from polytheme.settings import Settings

# A text of more tokens than this is never taken as a whole.
LONG_TEXT = 80
_SPLIT_MARGIN = 0.03
_MOST_STATEMENTS = 20_000
_COMPARED, _SUPPORTERS = 5_000, 10


def choose_points(analysis: Analysis, copies: Ints, settings: Settings) -> Points:
    """Return one point for each text that stays whole, and one for each statement of the rest."""
    sizes = np.bincount(analysis.owner, minlength=len(copies))
    long = analysis.text_tokens > LONG_TEXT
    split = long | _splits_well(analysis, sizes > 0, ~long & (sizes > 1))
    whole = np.flatnonzero((sizes > 0) & ~split)
    parts = np.random.default_rng(settings.seed).permutation(np.flatnonzero(split[analysis.owner]))
    parts = parts[:_MOST_STATEMENTS]
    return Points(
        np.vstack([analysis.text_vectors[whole], analysis.vectors[parts]]),
        np.concatenate([-1 - whole, analysis.sentence[parts]]).astype(np.int32),
        np.concatenate([copies[whole], copies[analysis.owner[parts]]]),
    )


def _splits_well(analysis: Analysis, corpus: Bools, candidates: Bools) -> Bools:
    """Find the texts whose statements are as like other people's whole texts as they are.

    "I ordered a card, when will it come?" fails: nobody writes just one half of that.
    """
    if not candidates.any():
        return candidates
    others = np.flatnonzero(corpus).astype(np.int32)
    others = others[:: 1 + len(others) // _COMPARED]
    plain = analysis.text_vectors[others]
    centred = centre(plain, plain)
    count = min(neighbour_count(len(others)), _SUPPORTERS)

    def support(vectors: Floats, owners: Ints) -> Floats:
        _, cosines = nearest(
            centre(vectors, plain), centred, count, owners.astype(np.int32), others
        )
        sizes = np.maximum(np.bincount(owners, minlength=len(corpus)), 1)
        return np.bincount(owners, cosines.mean(axis=1), len(corpus)) / sizes

    parts = candidates[analysis.owner]
    apart = support(analysis.vectors[parts], analysis.owner[parts])
    together = support(analysis.text_vectors[candidates], np.flatnonzero(candidates))
    return candidates & (apart > together - _SPLIT_MARGIN)
