from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import rand_score, v_measure_score

from polytheme import InputError, metrics

# Cluster 1 holds a, a, a, b, and cluster 2 holds b, b.
CLASSES, CLUSTERS = "aaabbb", [1, 1, 1, 1, 2, 2]


def test_purity_and_entropy():
    assert metrics.purity(CLASSES, CLUSTERS) == pytest.approx((3 + 2) / 6)
    mixed = -(0.75 * log(0.75) + 0.25 * log(0.25)) / log(2)
    assert metrics.entropy(CLASSES, CLUSTERS) == pytest.approx(4 / 6 * mixed)


def test_measures_over_pairs():
    # Of 15 pairs, 7 share a cluster, 6 a class and 4 both: TP 4, FP 3, FN 2, TN 6.
    assert metrics.accuracy(CLASSES, CLUSTERS) == pytest.approx(10 / 15)
    assert metrics.f_measure(CLASSES, CLUSTERS) == pytest.approx(8 / 13)


def test_partition_entropy():
    assert metrics.partition_entropy([[1, 0], [0.5, 0.5], [0, 0]]) == pytest.approx(0.5)


def test_kappa():
    # Matched overlaps 2 + 1; chance 2 * 3 / 4 + 2 * 1 / 4 = 2; kappa = 2 * (3 - 2) / (8 - 4).
    assert metrics.kappa("aabb", [1, 1, 1, 2]) == 0.5
    assert metrics.kappa([["a", "b"], ["a"], []], [(7, 9), (9,), ()]) == pytest.approx(1)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=30))
def test_measures_agree_with_scikit_learn(items):
    labels = list(zip(*items, strict=True))
    assert metrics.accuracy(*labels) == pytest.approx(rand_score(*labels))
    assert metrics.v_measure(*labels) == pytest.approx(v_measure_score(*labels), abs=1e-9)


def test_labels_of_different_lengths_are_refused():
    with pytest.raises(InputError, match="same items"):
        metrics.purity("ab", [1])
