"""Fit a scorer to analysed texts, by any of the methods."""

import warnings
from typing import NamedTuple

import numpy as np

from polytheme.arrays import Floats, Ints
from polytheme.clustering.fit import fit_scorer
from polytheme.clustering.frecca import frecca
from polytheme.clustering.partition import Partition, pairs
from polytheme.clustering.rivals import run_rival
from polytheme.clustering.scorer import Scorer, transcribe
from polytheme.encoding.encoder import Encoder
from polytheme.errors import CollapseError, CollapseWarning
from polytheme.language.analysis import Analysis
from polytheme.options import Options
from polytheme.similarity.aspects import Measure, read_bags
from polytheme.themes.coding import Rule
from polytheme.themes.units import choose_units

# The other methods hold all pairs or are slow, so they cluster a sample of this size.
RIVAL_SAMPLE = 1000
# At the published 0.85, one cluster swallows the others on most sets of sentences.
_DAMPING = 0.95
_NEVER = 10**9


class Fit(NamedTuple):
    """How to code texts, and the clustering that this came from."""

    scorer: Scorer
    rule: Rule
    partition: Partition


def fit(analysis: Analysis, copies: Ints, options: Options, encoder: Encoder) -> Fit:
    """Cluster a sample. `copies` says how often each of its texts occurs."""
    count, detail, seed = options.n_themes, options.detail, options.seed
    if options.by is not None:
        rows = np.flatnonzero(analysis.vectors.any(axis=1))
        words = analysis.vectors[rows], rows, copies[analysis.owner[rows]]
        scorer, partition = fit_scorer(*words, count, detail, seed)
        return Fit(scorer, Rule(long_text=0, by=options.by), partition)
    if options.method == "auto":
        scorer, partition = fit_scorer(*choose_units(analysis, copies, seed), count, detail, seed)
        return Fit(scorer, Rule(), partition)
    rows = np.unique(analysis.owner)
    vectors = analysis.text_vectors[rows]
    if count is None or not len(rows):
        # Most of these methods need a number, so they take the one that the default finds.
        scorer, partition = fit_scorer(vectors, rows, copies[rows], None, detail, seed)
        if not (count := scorer.votes.shape[1]):
            return Fit(scorer, Rule(), partition)
    if options.method.startswith("frecca"):
        bags = read_bags([analysis.texts[row] for row in rows.tolist()], encoder)
        measure = Measure(encoder.encode_words)
        similarity = measure.overall(bags) if options.method == "frecca" else measure.plain(bags)
        partition = Partition(_frecca(similarity, count, seed), pairs(len(rows)))
    else:
        partition = run_rival(options.method, vectors, count, seed)
    # These methods know only whole texts, so no statement adds a label.
    return Fit(
        transcribe(vectors, partition.memberships), Rule(margin=-2, long_text=_NEVER), partition
    )


def _frecca(similarity: Floats, count: int, seed: int) -> Floats:
    with warnings.catch_warnings(action="ignore", category=CollapseWarning):
        result = frecca(similarity, count, damping=_DAMPING, seed=seed)
    if result.collapsed:
        raise CollapseError(
            f"FRECCA collapsed: with {count} clusters, it does not tell the texts apart. "
            "Ask for fewer themes, or use the default method."
        )
    return result.memberships
