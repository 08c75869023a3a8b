"""The central stages, each on arrays whose right result is known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.sparse import block_diag, csr_array
from scipy.spatial.distance import pdist, squareform
from sklearn.linear_model import Ridge

from polytheme import metrics
from polytheme.arrays import unit
from polytheme.clustering.diffusion import diffuse
from polytheme.clustering.em import fit_memberships
from polytheme.clustering.graph import build_graph, centre, nearest
from polytheme.clustering.hierarchy import _ward
from polytheme.clustering.islands import find_outliers, part_islands
from polytheme.clustering.points import Partition, Points
from polytheme.clustering.prototypes import fit_scorer
from polytheme.clustering.relational import cluster_relational
from polytheme.clustering.ridge import ridge
from polytheme.clustering.scorer import Scorer
from polytheme.model.layers import Layer, Rest, score
from polytheme.model.old_formats import Beyond
from polytheme.settings import Settings

SEEDS = st.integers(0, 10_000)
AXES = np.eye(64, dtype=np.float32)


def blobs(sizes, seed=0):
    """Return points around one axis for each size, and each point's axis."""
    labels = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(seed).normal(0, 0.06, (len(labels), 64))
    return Points.of(unit(AXES[labels] + noise)), labels


def graph_of(points):
    return build_graph(points, centre(points.vectors, points.vectors), Settings())


def cliques(*sizes):
    return csr_array(block_diag([csr_array(1 - np.eye(size)) for size in sizes]), dtype=np.float32)


@given(SEEDS)
def test_the_nearest_points_are_those_of_a_full_sort(seed):
    vectors, groups = blobs([150, 150], seed)[0].vectors, np.arange(300)
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -1)
    found = nearest(vectors, vectors, 5, groups, groups)[1]
    assert np.array_equal(np.sort(found), np.sort(cosines)[:, -5:])


@given(SEEDS)
def test_the_graph_is_symmetric_and_links_only_related_points_of_other_sentences(seed):
    points, labels = blobs([30, 20, 2], seed)
    copies = np.where(np.arange(52) == 7, 3, 1)
    graph = graph_of(Points(points.vectors, np.arange(52) // 2, copies)).toarray()
    assert np.allclose(graph, graph.T) and graph.min() >= 0 and graph.max() <= 1.0001
    assert np.flatnonzero(graph.diagonal()).tolist() == [7]
    assert (graph[:50].sum(axis=1) > 0).all()
    assert not graph[range(0, 52, 2), range(1, 52, 2)].any()
    assert not graph[points.vectors @ points.vectors.T <= points.space.unrelated].any()
    assert graph[labels[:, None] != labels].sum() < 0.02 * graph.sum()


@pytest.mark.parametrize("count", [1, 3, 8])
def test_diffusion_counts_the_regions_that_a_walk_cannot_leave(count):
    _, regions = diffuse(cliques(*[30] * count), np.random.default_rng(0), Settings())
    assert regions == pytest.approx(count, rel=0.15)


@given(SEEDS, st.integers(2, 10))
def test_weighted_ward_is_scipys_on_repeated_points(seed, count):
    rng = np.random.default_rng(seed)
    vectors, weights = rng.normal(size=(14, 4)), rng.integers(1, 4, 14)
    costs = squareform(pdist(vectors, "sqeuclidean")) / np.add.outer(1 / weights, 1 / weights)
    ours = np.arange(14)
    for kept, absorbed in _ward(costs, weights.astype(float))[: 14 - count]:
        ours[ours == absorbed] = kept
    theirs = cut_tree(linkage(np.repeat(vectors, weights, axis=0), "ward"), count).ravel()
    assert metrics.accuracy(theirs.tolist(), np.repeat(ours, weights).tolist()) == 1


def test_em_moves_a_misplaced_point_and_shares_one_that_lies_between_two_clusters():
    graph = cliques(20, 20, 1).toarray()
    graph[40, 12:28] = graph[12:28, 40] = 1
    labels = np.array([0] * 20 + [1] * 20 + [0])
    labels[5] = 1
    memberships = fit_memberships(csr_array(graph), labels, Settings())
    assert (memberships[:20, 0] > 0.9).all() and (memberships[20:40, 1] > 0.9).all()
    assert memberships[40] == pytest.approx([0.5, 0.5], abs=0.2)


@settings(max_examples=30)
@given(SEEDS, st.integers(1, 6))
def test_em_gives_probabilities_and_loses_no_cluster_whatever_its_start(seed, count):
    labels = np.random.default_rng(seed).permutation(60) % count
    memberships = fit_memberships(graph_of(blobs([30, 30], seed)[0]), labels, Settings())
    assert memberships.min() >= 0 and memberships.sum(axis=1).max() <= 1.0001
    assert (memberships.max(axis=0) == 1).all()


def test_an_unrelated_island_is_parted_and_a_single_stranger_is_an_outlier():
    points, truth = blobs([600, 500, 12, 1])
    labels = np.array([0, 1, 0, 1])[truth]
    graph = graph_of(points) + 1e-6 * csr_array(np.eye(len(labels)))
    parted = part_islands(graph, points, labels, 0.6, Settings())
    assert np.array_equal(parted, np.array([0, 1, 2, 1])[truth])
    assert np.flatnonzero(find_outliers(points, parted, Settings())).tolist() == [1112]


@settings(max_examples=15)
@given(SEEDS)
def test_the_method_recovers_planted_clusters_and_its_scorer_extends_them(seed):
    partition = cluster_relational(blobs([80, 40, 20], seed)[0], 3, Settings(seed))
    new, truth = blobs([10, 10, 10, 10], seed + 1)
    memberships, _ = fit_scorer(partition, Settings(seed)).score(new.vectors)
    assert metrics.accuracy(truth[:30].tolist(), memberships[:30].argmax(axis=1).tolist()) == 1
    assert memberships[:30].max(axis=1).min() > 0.6 and memberships[30:].max() < 0.4


def test_a_scorer_sees_both_clusters_in_a_mixed_vector_and_ignores_the_batch():
    points, labels = blobs([300, 300, 300])
    scorer = fit_scorer(Partition(points, np.eye(3, dtype=np.float32)[labels], 0), Settings())
    mixed = scorer.score(unit(AXES[:1] + AXES[1:2]))[0][0]
    assert mixed[:2].min() > 0.3 and mixed[2] < 0.05 and mixed.sum() <= 1
    singly = [scorer.score(points.vectors[n : n + 1])[0][0] for n in range(0, 900, 50)]
    assert np.array_equal(singly, scorer.score(points.vectors)[0][::50])


def test_a_tiny_cluster_in_a_large_corpus_still_gives_its_label():
    points, labels = blobs([3000, 3000, 3])
    memberships = 0.95 * np.eye(3, dtype=np.float32)[labels]
    scorer = fit_scorer(Partition(points, memberships, 0), Settings())
    assert scorer.score(points.vectors[-3:])[0][:, 2].min() > 0.4


@given(SEEDS)
def test_ridge_regression_is_scikit_learns(seed):
    inputs, targets = np.hsplit(np.random.default_rng(seed).normal(size=(20, 8)), [5])
    wanted = Ridge(fit_intercept=False).fit(inputs, targets).coef_.T
    assert np.allclose(ridge(inputs, targets), wanted)


def scorer_of(*axes):
    return Scorer(AXES[list(axes)], np.eye(len(axes), dtype=np.float32))


def test_a_layer_leaves_the_clusters_below_it_alone():
    below, both = [Layer(scorer_of(0, 1))], [Layer(scorer_of(0, 1)), Layer(scorer_of(1, 2))]
    memberships = score(both, AXES[:3]).memberships
    assert np.array_equal(memberships[:, :2], score(below, AXES[:3]).memberships)
    assert memberships.round(3).tolist() == [[1, 0, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1]]


def test_later_layers_take_only_what_earlier_ones_leave():
    layers = [Layer(scorer_of(0)), Beyond(scorer_of(0, 1), (0,))]
    assert score(layers, AXES[:2]).memberships.round(3).tolist() == [[1, 0, 0], [0, 0, 1]]
    labelled = np.array([[True, True], [False, True]])
    assert Rest(scorer_of(1), (0,)).barred(labelled, ~labelled).tolist() == [True, False]
