import numpy as np
import pytest
from corpora import UNRELATED, assert_same_coding, assert_valid, complaints, names_of
from hypothesis import given, settings
from hypothesis import strategies as st

import polytheme as pt
from polytheme.language import analysis


def test_the_example_has_its_subjects_as_themes(hotel, answers):
    assert_valid(hotel, len(answers))
    names = " ".join(theme.name for theme in hotel.themes).lower()
    for subject in ("breakfast", "wifi", "parking", "staff", "location", "bathroom", "check-in"):
        assert subject in names
    counts = [theme.count for theme in hotel.themes]
    assert counts == sorted(counts, reverse=True)


def test_a_text_gets_every_theme_with_its_own_words(hotel):
    text = hotel.texts[0]
    names = {theme.id: theme.name for theme in hotel.themes}
    shown = {names[e.theme]: text[e.start : e.end] for e in hotel.evidence(0)}
    assert shown == {"Breakfast": "The breakfast was delicious", "Wifi": "the wifi kept dropping"}


def test_a_theme_lists_its_objects_properties_and_behaviours(hotel):
    (bathroom,) = (theme for theme in hotel.themes if "Bathroom" in theme.name)
    assert "shower" in bathroom.objects and "dirty" in bathroom.properties
    assert any("wait" in theme.behaviours for theme in hotel.themes)


def test_the_three_answers_of_the_readme_get_their_two_themes():
    result = pt.find_themes(["Slow wifi, rude staff", "The wifi was slow", "The staff were rude"])
    wifi, staff = (
        next(t.id for t in result.themes if word in t.name) for word in ("Wifi", "Staff")
    )
    assert [*map(set, result.labels)] == [{wifi, staff}, {wifi}, {staff}]


def test_thirty_answers_are_enough():
    texts, subjects = complaints(30)
    assert pt.metrics.kappa(subjects, pt.find_themes(texts, 4).labels) > 0.9
    # Left to choose, it may part a subject in two, but it mixes none and leaves none out.
    result = pt.find_themes(texts)
    assert 4 <= len(result.themes) <= 8
    held = {(id, s) for labels, s in zip(result.labels, subjects, strict=True) for id in labels}
    assert len(held) == len(result.themes)
    assert {subject for _, subject in held} == set(subjects)


def test_the_number_of_themes_can_be_set(answers, hotel):
    assert [len(pt.find_themes(answers, k).themes) for k in (1, 3, 15)] == [1, 3, 15]
    coarse, fine = (pt.find_themes(answers, detail=detail) for detail in ("coarse", "fine"))
    assert len(coarse.themes) < len(hotel.themes) < len(fine.themes)


def test_new_texts_are_coded_and_off_topic_ones_are_not(hotel):
    result = hotel.model.assign(["The wifi is useless and parking costs a fortune", *UNRELATED])
    assert "wifi" in names_of(result, 0) and "parking" in names_of(result, 0)
    assert result.status[1:] == ("uncoded",) * 12


def test_texts_outside_the_sample_take_the_same_route(monkeypatch, use_settings):
    use_settings(sample_sizes=(100, 20_000))
    monkeypatch.setattr(analysis, "_BATCH_TEXTS", 64)
    texts, subjects = complaints(300)
    result = pt.find_themes(texts, 4)
    assert_valid(result, 300)
    assert pt.metrics.kappa(subjects, result.labels) > 0.9
    assert_same_coding(result, result.model.assign(texts))
    assert_same_coding(result, pt.find_themes(texts[::-1], 4), slice(None, None, -1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"texts": "one text"}, "list of texts"),
        ({"texts": [["nested"]]}, "index 0"),
        ({"texts": ["x" * 5_000_001]}, "limit"),
        ({"n_themes": 0}, "whole number"),
        ({"n_themes": 2.5}, "whole number"),
        ({"seed": -1}, "seed"),
        ({"detail": "lots"}, "coarse, normal, fine"),
    ],
)
def test_bad_arguments_name_the_remedy(arguments, message):
    with pytest.raises(pt.InputError, match=message):
        pt.find_themes(**{"texts": ["a", "b", "c"], **arguments})


WORDS = st.sampled_from(
    ["rude staff", "and", "the wifi", "was slow", ".", ",", "no", "\n", "\ud800"]
)
TEXTS = st.lists(WORDS | st.text(max_size=6), max_size=8).map(" ".join)


@settings(max_examples=40)
@given(st.lists(TEXTS, max_size=25), st.randoms(use_true_random=False))
def test_any_texts_give_a_valid_result_in_any_order(texts, random):
    result = pt.find_themes(texts)
    assert_valid(result, len(texts))
    order = np.array(random.sample(range(len(texts)), len(texts)), int)
    shuffled = [texts[row] for row in order]
    assert_same_coding(result, pt.find_themes(shuffled), order)
    assert_same_coding(result, result.model.assign(shuffled), order)
