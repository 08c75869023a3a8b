"""Fit a scorer to analysed texts, by any of the methods."""

import warnings
from dataclasses import replace

import numpy as np

from polytheme.arrays import Floats
from polytheme.clustering.fit import fit_scorer
from polytheme.clustering.frecca import frecca
from polytheme.clustering.layers import Layer
from polytheme.clustering.partition import Partition, pairs
from polytheme.clustering.rivals import run_rival
from polytheme.clustering.scorer import transcribe
from polytheme.errors import CollapseError, CollapseWarning
from polytheme.options import Options
from polytheme.similarity.aspects import Measure, read_bags
from polytheme.themes.coder import Coder
from polytheme.themes.coding import Rule
from polytheme.themes.discovery import Fit, check_enough, fresh
from polytheme.themes.sample import Sample
from polytheme.themes.teaching import with_cues

# The other methods hold all pairs or are slow, so they cluster a sample of this size.
RIVAL_SAMPLE = 1000
# They know only whole texts, so no part of a text adds a label.
WHOLE_TEXTS = Rule(margin=-2, long_text=10**9)
# At the published 0.85, one cluster swallows the others on most sets of sentences.
SENTENCE_DAMPING = 0.95


def fit(blank: Coder, options: Options, sample: Sample) -> Fit:
    """Cluster a sample."""
    count, detail, seed = options.n_themes, options.detail, options.seed
    check_enough(sample, count, "themes", "answers")
    if options.method == "auto":
        words = sample.vocabulary(blank.encoder)
        anchors = (lambda: words.vectors) if words else None
        scorer, partition = fit_scorer(*sample.units(seed), count, detail, seed, words=anchors)
        layer = with_cues(scorer, sample, words, partition.blur)
        return fresh(blank.under(layer), partition)
    rows = np.unique(sample.read.owner)
    vectors = sample.read.text_vectors[rows]
    if count is None or not len(rows):
        # Most of these methods need a number, so they take the one that the default finds.
        scorer, partition = fit_scorer(vectors, rows, sample.copies[rows], None, detail, seed)
        if not (count := scorer.votes.shape[1]):
            return fresh(blank, partition)
    if options.method.startswith("frecca"):
        bags = read_bags([sample.texts[row] for row in rows.tolist()], blank.encoder)
        measure = Measure(blank.encoder.encode_words)
        similarity = measure.overall(bags) if options.method == "frecca" else measure.plain(bags)
        partition = Partition(_frecca(similarity, count, seed), pairs(len(rows)))
    else:
        partition = run_rival(options.method, vectors, count, seed)
    layer = Layer(transcribe(vectors, partition.memberships))
    return fresh(replace(blank, rule=WHOLE_TEXTS).under(layer), partition)


def _frecca(similarity: Floats, count: int, seed: int) -> Floats:
    with warnings.catch_warnings(action="ignore", category=CollapseWarning):
        result = frecca(similarity, count, damping=SENTENCE_DAMPING, seed=seed)
    if result.collapsed:
        raise CollapseError(
            f"FRECCA collapsed: with {count} clusters, it does not tell the texts apart. "
            "Ask for fewer themes, or use the default method."
        )
    return result.memberships
