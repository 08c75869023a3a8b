import numpy as np
import pytest
from corpora import assert_same_coding, assert_valid, complaints

import polytheme as pt
from polytheme.choices import ASPECTS, METHODS
from polytheme.clustering.points import Points
from polytheme.clustering.rivals import cluster_rival
from polytheme.settings import Settings


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gives_the_same_kind_of_result(method, tmp_path):
    texts, subjects = complaints(80)
    result = pt.find_themes(texts, 4, method=method)
    assert_valid(result, 80)
    floor = 0.6 if method.startswith("frecca") else 0.8
    assert pt.metrics.purity(subjects, [ids[:1] for ids in result.labels]) > floor
    result.model.save(tmp_path / "model")
    assert_same_coding(
        result, pt.load(tmp_path / "model").assign(texts[::-1]), slice(None, None, -1)
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_every_method_handles_a_handful_of_texts(method, count):
    texts = ["Slow wifi", "The wifi was slow", "Rude staff", "The staff were rude", "n/a"][:count]
    try:
        assert_valid(pt.find_themes(texts, method=method), count)
    except pt.CollapseError:
        assert method.startswith("frecca") and count == 5


def test_a_collapse_is_not_shown_as_themes():
    with pytest.raises(pt.CollapseError, match="collapsed"):
        pt.find_themes([f"The room{'!' * n}" for n in range(12)], 3, method="frecca")


@pytest.mark.parametrize(("groups", "asked"), [(5, 4), (3, 5)])
def test_isodata_splits_and_joins_towards_the_true_number(groups, asked):
    labels = np.repeat(range(groups), 40)
    points = 10 * np.eye(groups)[labels] + np.random.default_rng(0).normal(
        0, 0.3, (len(labels), groups)
    )
    found = cluster_rival(Points.of(points), asked, Settings(method="isodata")).memberships.argmax(
        axis=1
    )
    assert pt.metrics.purity(labels, found) == 1
    assert len(set(found)) == groups


@pytest.mark.parametrize(
    ("by", "words"),
    [
        ("objects", {"staff", "breakfast"}),
        ("properties", {"dirty", "friendly"}),
        ("behaviours", {"wait"}),
    ],
)
def test_themes_by_one_aspect_rest_on_words_of_that_aspect(by, words, answers, hotel, tmp_path):
    result = pt.find_themes(answers, by=by)
    assert_valid(result, len(answers))
    assert result.answers == hotel.answers
    shown = {
        answers[row][e.start : e.end].lower().removesuffix("ed")
        for row in range(len(answers))
        for e in result.evidence(row)
    }
    assert shown & {"staff", "breakfast", "dirty", "friendly", "wait"} == words
    result.model.save(tmp_path / "model")
    assert_same_coding(result, pt.load(tmp_path / "model").assign(answers))


@pytest.mark.parametrize("by", ASPECTS)
def test_texts_without_the_aspect_have_no_themes(by):
    assert (
        pt.find_themes([], by=by).themes == pt.find_themes(["it is", "we are"], by=by).themes == ()
    )


def test_an_aspect_and_a_method_do_not_combine():
    with pytest.raises(pt.InputError, match="default method"):
        pt.find_themes(["a"], by="objects", method="kmeans")
