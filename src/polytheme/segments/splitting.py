"""Choose what to cluster: each text as a whole or as its statements."""

import numpy as np

from polytheme.arrays import Bools, Floats, Ints, distinct_rows, group_sums
from polytheme.clustering.graph import centre, nearest, neighbour_count
from polytheme.clustering.points import Points, Space
from polytheme.language.analysis import Analysis
from polytheme.settings import Settings
from polytheme.subjects.subject_space import without_subject

# A text of more tokens than this is never taken as a whole.
LONG_TEXT = 80


def choose_points(analysis: Analysis, copies: Ints, space: Space, settings: Settings) -> Points:
    """Return one point for each text that stays whole, and one for each statement of the rest."""
    sizes = np.bincount(analysis.owner, minlength=len(copies))
    long = analysis.text_tokens > LONG_TEXT
    # A sentence that many people paste would make their texts look alike, whatever else they say.
    uses = np.bincount(
        analysis.sentence[analysis.words[:, 0] == 0], minlength=len(analysis.sentences)
    )
    pasted = (uses >= max(5, len(copies) / 25))[analysis.sentence]
    long |= (np.bincount(analysis.owner, pasted, len(copies)) > 0) & (sizes > 1)
    split = long | _splits_well(analysis, sizes > 0, ~long & (sizes > 1), settings)
    whole = np.flatnonzero((sizes > 0) & ~split)
    parts = np.random.default_rng(settings.seed).permutation(np.flatnonzero(split[analysis.owner]))
    parts = parts[: settings.sample_sizes[1]]
    kinds, lengths = without_subject(analysis), np.diff(analysis.words).ravel()
    shares = lengths / np.bincount(analysis.owner, lengths)[analysis.owner]
    return Points(
        np.vstack([analysis.text_vectors[whole], analysis.vectors[parts]]),
        np.concatenate([-1 - whole, analysis.sentence[parts]]).astype(np.int32),
        np.concatenate([copies[whole], copies[analysis.owner[parts]]]),
        space,
        kinds=np.vstack(
            [group_sums(kinds, analysis.owner, shares, len(copies))[whole], kinds[parts]]
        ),
    )


def _splits_well(analysis: Analysis, corpus: Bools, candidates: Bools, settings: Settings) -> Bools:
    """Mark the texts whose statements could each be somebody's whole answer.

    That is so if the statements' nearest texts are about as near as the whole text's are.
    "I ordered a card, when will it come?" stays whole, since nobody writes just one half of it.
    """
    if not candidates.any():
        return candidates
    # Texts that differ only in what was set aside are one text here.
    first, twins = distinct_rows(analysis.text_vectors)
    others = first[corpus[first]]
    others = others[:: 1 + len(others) // settings.small_sizes[-1]]
    plain = analysis.text_vectors[others]
    centred = centre(plain, plain)
    # Among a handful of texts, only the very nearest can be on a statement's own subject.
    count = min(neighbour_count(len(others)), 10, max(len(others) // 4, 1))

    def density(vectors: Floats, owners: Ints) -> Floats:
        _, cosines = nearest(centre(vectors, plain), centred, count, twins[owners], twins[others])
        sizes = np.maximum(np.bincount(owners, minlength=len(corpus)), 1)
        return np.bincount(owners, cosines.mean(axis=1), len(corpus)) / sizes

    parts = candidates[analysis.owner]
    apart = density(analysis.vectors[parts], analysis.owner[parts])
    together = density(analysis.text_vectors[candidates], np.flatnonzero(candidates))
    return candidates & (apart > together - settings.split_margin)
