"""Find more clusters in what a coder leaves without a theme."""

from dataclasses import replace

import numpy as np

from polytheme.arrays import Floats, group_sums
from polytheme.clustering.count import DETAIL
from polytheme.clustering.points import Partition, Points
from polytheme.clustering.prototypes import fit_scorer
from polytheme.clustering.relational import cluster_relational
from polytheme.clustering.scorer import Scorer
from polytheme.fitting.sample import Sample
from polytheme.fitting.set_apart import are_general
from polytheme.model.coder import Coder
from polytheme.model.layers import Layer, Rest
from polytheme.settings import Settings

FEWEST_ROWS = 3  # of a theme that is found among leftovers


def cluster_uncoded(coder: Coder, sample: Sample, rows: int, settings: Settings) -> Coder:
    """Add clusters for a sample of the texts that got no label, which came from `rows` rows."""
    points, fine = sample.points(settings), replace(settings, detail="fine")
    scorer = _cohesive_clusters(points, rows, coder.rule.threshold, fine)
    if coder.steps:  # a user's codes are given after the layers, so `Rest` cannot see them
        scorer = _with_background(scorer, coder.layers[-1].scorer.prototypes)
    return coder.with_layer(Rest(scorer, tuple(range(coder.width)))) if scorer.width else coder


def cluster_beyond_codes(
    coder: Coder, sample: Sample, count: int | None, settings: Settings
) -> tuple[Coder, bool]:
    """Add clusters for the statements that a user's codes do not cover.

    Also return whether the last of them holds the general remarks.
    """
    if count == 0:
        return coder, False
    points, threshold = sample.points(settings), coder.rule.threshold
    covered = sample.scored(coder).shows(points, range(coder.width))
    general = ~covered & are_general(points, settings) & (count is None)
    left = points.only(~covered & ~general)
    if count is None:
        scorer = _cohesive_clusters(left, int(points.copies.sum()), threshold, settings)
    else:
        scorer = _cluster(left, count, settings)
    if has_general := bool(points.copies[general].sum() >= FEWEST_ROWS):
        grown = _with_background(scorer, _prototypes(points.only(general), settings))
        votes = np.arange(len(grown.votes)) >= len(scorer.votes)
        scorer = replace(grown, votes=np.column_stack([grown.votes, votes]))
    if not scorer.width:
        return coder, False
    scorer = _with_background(scorer, _prototypes(points.only(covered), settings))
    return coder.with_layer(Layer(scorer)), has_general


def _prototypes(points: Points, settings: Settings) -> Floats:
    nothing = Partition(points := points.distinct(), np.zeros((len(points), 0), np.float32), 0)
    return fit_scorer(nothing, replace(settings, ridge_points=np.inf)).prototypes


def _with_background(scorer: Scorer, prototypes: Floats) -> Scorer:
    """Add prototypes that vote for no cluster, so that what is near them stays out of all."""
    votes = np.pad(scorer.votes, ((0, len(prototypes)), (0, 0)))
    return replace(scorer, prototypes=np.vstack([scorer.prototypes, prototypes]), votes=votes)


def _cluster(points: Points, count: int | None, settings: Settings) -> Scorer:
    # A regression needs examples of what is not a theme, and leftovers are no fair sample of that.
    return fit_scorer(
        cluster_relational(points, count, settings), replace(settings, ridge_points=np.inf)
    )


def _cohesive_clusters(points: Points, rows: int, threshold: float, settings: Settings) -> Scorer:
    """Cluster leftovers, and keep the clusters that hold together and are not too small."""
    # Among many odds and ends, a theme stands out only if the clusters are small.
    count = min(len(points) // settings.leftover_size, DETAIL["fine"][1])
    scorer = _cluster(points, count if count >= 100 else None, settings)
    members, clusters = np.nonzero(scorer.score(points.vectors)[0] >= threshold)
    sizes = np.bincount(clusters, points.copies[members], scorer.width)
    sums = group_sums(points.vectors[members], clusters, points.copies[members], scorer.width)
    mean_cosines = (np.square(sums).sum(axis=1) - sizes) / np.maximum(sizes * (sizes - 1), 1)
    large = sizes >= max(FEWEST_ROWS, rows / settings.rows_per_theme)
    return replace(scorer, votes=scorer.votes[:, large & (mean_cosines >= points.space.related)])
