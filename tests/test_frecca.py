import numpy as np
import pytest
from corpora import complaints
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.utils.estimator_checks import parametrize_with_checks

import polytheme as pt
from polytheme.clustering import frecca as module
from polytheme.clustering.pagerank import choose_solver
from polytheme.estimators import FRECCA, ThemeClustering


def planted(groups=4, size=20, seed=0):
    labels = np.repeat(range(groups), size)
    noise = np.random.default_rng(seed).random((len(labels), len(labels)))
    return 0.2 * (noise + noise.T) + 0.5 * (labels[:, None] == labels), labels


def literal_rounds(s, p, rounds, d=0.85):
    """The published steps, one cluster at a time, with PageRank solved exactly."""
    priors = np.full(p.shape[1], 1 / p.shape[1])
    for _ in range(rounds):
        ranks = np.empty_like(p)
        for m in range(p.shape[1]):
            w = s * np.outer(p[:, m], p[:, m])
            passed = np.array([row / row.sum() if row.any() else row for row in w])
            ranks[:, m] = np.linalg.solve(np.eye(len(s)) - d * passed.T, np.full(len(s), 1 - d))
        p = priors * ranks / (priors * ranks).sum(axis=1, keepdims=True)
        priors = p.mean(axis=0)
    return p, ranks


@settings(max_examples=25)
@given(st.integers(0, 2**32), st.booleans(), st.booleans())
def test_rounds_match_a_literal_loop(seed, sparse, symmetric):
    rng = np.random.default_rng(seed)
    s = rng.random((15, 15)) * (rng.random((15, 15)) < 0.6) * (1 - np.eye(15))
    s = s + s.T if symmetric else s
    s[3] = s[:, 3] = 0
    first = rng.dirichlet([1, 1, 1], (2, 15))
    runs = module.run_starts(csr_array(s) if sparse else s, first, 0.85, 5, 1e-9)
    for run, start in zip(runs, first, strict=True):
        memberships, ranks = literal_rounds(s, start, 5)
        assert np.allclose(run.memberships, memberships) and np.allclose(run.pagerank, ranks)


def test_planted_clusters_are_found_dense_or_sparse():
    similarity, labels = planted()
    before = similarity.copy()
    result = pt.frecca(similarity, 4)
    assert pt.metrics.accuracy(labels, result.labels) == 1
    assert result.converged and not result.collapsed
    assert np.allclose(result.memberships.sum(axis=1), 1)
    assert sorted(labels[result.representatives]) == [0, 1, 2, 3]
    assert np.array_equal(similarity, before)
    assert np.allclose(pt.frecca(csr_array(similarity), 4).memberships, result.memberships)


def test_two_groups_are_found_though_pruning_would_part_them_fully():
    similarity, labels = planted(groups=2)
    with pytest.warns(pt.CollapseWarning):
        assert pt.frecca(similarity, 2, prune=0.5).collapsed
    assert pt.metrics.accuracy(labels, pt.frecca(similarity, 2).labels) == 1


def test_duplicate_clusters_merge():
    similarity, labels = planted(groups=3)
    result = pt.frecca(similarity, 7)
    assert result.memberships.shape == result.pagerank.shape == (60, 3)
    assert pt.metrics.accuracy(labels, result.labels) == 1


def test_running_out_of_rounds_is_reported():
    result = pt.frecca(planted()[0], 4, max_rounds=3)
    assert (result.rounds, result.converged) == (3, False)


def test_a_cluster_without_members_passes_nothing_on():
    similarity, _ = planted()
    p = np.column_stack([np.ones(80), np.zeros(80), np.full(80, 1e-250)])
    ranks = choose_solver(similarity)(similarity, p, np.ones_like(p), 0.85, np.full(3, 1e-9))
    assert np.allclose(ranks[:, 1], 0.15) and np.allclose(ranks[:, 2], ranks[:, 0])


def test_one_cluster_swallowing_the_rest_is_a_collapse():
    similarity = pt.compare_all(complaints(80)[0])
    with pytest.warns(pt.CollapseWarning):
        assert pt.frecca(similarity, 4, prune=0.5).collapsed
    assert not pt.frecca(similarity, 4, damping=0.95).collapsed


@pytest.mark.parametrize("similarity", [np.ones((20, 20)), np.zeros((20, 20))])
def test_a_collapse_is_reported(similarity):
    with pytest.warns(pt.CollapseWarning, match="not overlap"):
        assert pt.frecca(similarity, 3).collapsed


@pytest.mark.parametrize(
    ("similarity", "clusters", "message"),
    [
        (np.ones((3, 4)), 2, "square"),
        ([[0, np.nan], [1, 0]], 2, "NaN"),
        (csr_array([[0, -1], [1, 0]]), 2, "negative"),
        ([["a"]], 1, "numbers"),
        (np.broadcast_to(1.0, (10_001, 10_001)), 2, "limit"),
        (np.ones((3, 3)), 4, "too many"),
        (np.ones((3, 3)), 0, "whole number"),
    ],
)
def test_a_bad_matrix_gets_a_clear_error(similarity, clusters, message):
    with pytest.raises(pt.InputError, match=message):
        pt.frecca(similarity, clusters)


def unsuited(estimator):
    if getattr(estimator, "affinity", None) == "precomputed":
        return {"check_clustering": "it passes points, even where a matrix is declared"}
    return {}


@pytest.mark.filterwarnings("ignore::polytheme.CollapseWarning")
@parametrize_with_checks(
    [FRECCA(3, n_init=2), FRECCA(3, n_init=2, affinity="precomputed"), ThemeClustering(3)],
    expected_failed_checks=unsuited,
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_estimators_find_planted_clusters():
    similarity, labels = planted()
    found = FRECCA(4, affinity="precomputed").fit_predict(similarity)
    assert pt.metrics.accuracy(labels, found) == 1
    vectors = np.eye(16)[labels] + np.random.default_rng(0).normal(0, 0.1, (80, 16))
    model = ThemeClustering(4).fit(vectors)
    assert pt.metrics.accuracy(labels, model.labels_) == 1
    assert model.predict(np.eye(16)[[0, 15]]).tolist() == [model.labels_[0], -1]
