import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polytheme as pt
from polytheme.arrays import unit
from polytheme.similarity.bags import bag_similarity

WORDS = "abcdefghij"
VECTORS = dict(zip(WORDS, unit(np.random.default_rng(0).normal(size=(10, 4))), strict=True))


def vectors(words):
    return np.array([VECTORS[word] for word in words], np.float32).reshape(-1, 4)


def by_definition(first, second, theta):
    if not first or not second:
        return 0 if first or second else math.nan

    def weight(word, bag):
        best = max(min(VECTORS[word] @ VECTORS[member], 1) for member in bag)
        return 1 if word in bag else best if best > theta else 0

    union = sorted({*first, *second})
    a, b = (np.array([weight(word, bag) for word in union]) for bag in (first, second))
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@given(
    st.lists(st.lists(st.sampled_from(WORDS), max_size=5), max_size=8),
    st.sampled_from([0, 0.2, 0.7, 1]),
)
def test_all_pairs_match_a_loop_over_the_definition(bags, theta):
    expected = [[by_definition(a, b, theta) for b in bags] for a in bags]
    found = bag_similarity(bags, vectors, theta)
    assert np.allclose(found, np.reshape(expected, found.shape), atol=1e-5, equal_nan=True)


def test_the_papers_example():
    result = pt.compare("Young people like running.", "Old people like walking.")
    assert result.objects == pytest.approx(1)
    assert 0 < result.properties < 1 and 0 < result.behaviours < 1
    assert result.overall == result.objects + result.properties + result.behaviours
    first, second, matches = result.details["behaviours"]
    assert (first, second) == (("like", "run"), ("like", "walk"))
    assert [match[:2] for match in matches] == [("like", "like"), ("run", "walk")]


def test_theta_of_one_leaves_only_shared_words():
    result = pt.compare("Young people like running.", "Old people like walking.", theta=1)
    assert (result.properties, result.behaviours) == pytest.approx((0, 0.5))


@pytest.mark.parametrize("text", ["The rude waiter left.", "Great pizza", "I don't know", "It is."])
def test_a_sentence_scores_three_against_itself(text):
    assert pt.compare(text, text).overall == pytest.approx(3)


def test_an_aspect_that_one_lacks_is_zero_and_that_both_lack_is_the_mean():
    result = pt.compare("The room was dirty.", "The hotel.")
    assert result.properties == 0
    assert result.behaviours == pytest.approx(result.objects / 2)


def test_the_papers_narrow_bag_has_no_predicative_properties():
    pair = "The old room was not clean.", "A room."
    assert pt.compare(*pair).details["properties"].first == ("old", "not clean")
    assert pt.compare(*pair, narrow=True).details["properties"].first == ("old",)


def test_all_pairs_agree_with_single_comparisons(answers):
    texts = answers[:5]
    expected = [[pt.compare(a, b).overall for b in texts] for a in texts]
    assert np.allclose(pt.compare_all(texts), expected, atol=1e-5)


def test_bad_comparisons_are_refused():
    with pytest.raises(pt.InputError, match="no words"):
        pt.compare("", "A room.")
    with pytest.raises(pt.InputError, match="theta"):
        pt.compare("A bed.", "A room.", theta=2)
    with pytest.raises(pt.InputError, match="limit"):
        pt.compare_all(["a"] * 10_001)
