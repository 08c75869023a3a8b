"""Inputs that users of other topic tools have reported as faults."""

import json
import os
import subprocess
import sys

import pandas as pd
import polars as pl
import pytest
from corpora import UNRELATED, assert_same_coding, assert_valid, complaints, names_of

import polytheme as pt
from polytheme.findings import study
from polytheme.output.records import to_json
from polytheme.output.terminal import listing


@pytest.mark.parametrize("count", [0, 1, 2, 3, 5])
def test_a_handful_of_texts_gives_a_result_that_every_output_handles(count, tmp_path):
    texts = complaints(count or 1)[0][:count]
    result = pt.find_themes(texts)
    assert_valid(result, count)
    assert f"{count} answer" in listing(study(result, question="text"), 80)
    assert len(json.loads("".join(to_json(study(result, question="text"))))["rows"]) == count
    result.model.save(tmp_path / "model")
    assert_same_coding(result, pt.load(tmp_path / "model").assign(texts))


def test_more_themes_than_distinct_texts_names_the_cause():
    with pytest.raises(pt.PolythemeError, match=r"5 themes.*only 2 distinct"):
        pt.find_themes(["Great service", "Cold food"] * 10, n_themes=5)


def test_unrelated_sentences_have_no_themes():
    result = pt.find_themes(UNRELATED)
    assert result.themes == ()
    assert result.status == ("uncoded",) * 12
    assert listing(study(result, question="text"), 80).startswith("No themes in 12 answers")


NEAR_COPIES = [
    "Great service",
    "great service!",
    "Great service.",
    "Really great service",
    "GREAT SERVICE",
    "Very great service",
    "Great services",
    "Such great service",
    "great service, thanks",
    "The service was great",
]


@pytest.mark.parametrize(
    "texts", [["Great service"] * 60, NEAR_COPIES, ["Great service"] * 60 + NEAR_COPIES]
)
def test_copies_make_one_theme_that_counts_them_all(texts):
    (theme,) = pt.find_themes(texts).themes
    assert theme.count == len(texts) and "great" not in theme.name.lower()


@pytest.mark.parametrize("phrase", ["I love the colour", "Late delivery"])
def test_a_flood_of_copies_counts_in_full_and_leaves_other_themes_alone(phrase):
    varied, _ = complaints(300)
    result = pt.find_themes(varied + [phrase] * 2000)
    copies = result.memberships[300:].toarray()
    assert (copies == copies[0]).all()
    assert result.themes[0].count >= 2000
    assert result.labels[-1] == (result.themes[0].id,)
    assert pt.metrics.kappa(pt.find_themes(varied).labels, result.labels[:300]) > 0.8


def test_non_answers_are_counted_apart():
    texts, _ = complaints(78)
    declined = ["No comment", "n/a", "don't know", "-"] * 10
    result = pt.find_themes([*declined, "No wifi", "nothing worked", *texts])
    assert result.status[:40] == ("non-answer",) * 40
    assert result.labels[:40] == ((),) * 40
    assert result.answers == 80
    assert result.themes == pt.find_themes(["No wifi", "nothing worked", *texts]).themes


def test_missing_values_and_numbers_keep_their_rows():
    texts, _ = complaints(60)
    odd = [float("nan"), None, pd.NA, "", 5, 3.5, "..."]
    result = pt.find_themes(odd * 3 + texts)
    assert_valid(result, 81)
    assert result.status[:7] == ("blank",) * 4 + ("non-answer",) * 3
    assert_same_coding(result, pt.find_themes(texts), slice(21, None))


def test_data_frame_columns_give_one_row_each_in_order():
    texts = [*complaints(40)[0], None]
    expected = pt.find_themes(texts)
    for column in (pd.Series(texts, index=range(82, 0, -2)), pl.Series(texts), iter(texts)):
        assert_same_coding(expected, pt.find_themes(column))


@pytest.mark.parametrize(
    "texts",
    [
        ["the", "and the", "of the", "it is", "to be", "it is the", "and", "is it"] * 3,
        ["😀", "😀😀", "👍", "🔥🔥🔥", "😡"] * 4,
    ],
)
def test_texts_without_content_words_give_no_blank_name(texts):
    assert_valid(pt.find_themes(texts), len(texts))


@pytest.mark.parametrize("rewrite", [str.upper, lambda text: text.strip(".").replace(",", "")])
def test_capitals_and_missing_punctuation_keep_the_themes(rewrite):
    texts, subjects = complaints(120)
    result = pt.find_themes(map(rewrite, texts), n_themes=4)
    assert_valid(result, 120)
    assert pt.metrics.kappa(subjects, result.labels) > 0.9
    assert not any(theme.name.isupper() for theme in result.themes)


@pytest.mark.parametrize(("words", "stops"), [(600, True), (2000, False)])
def test_the_last_sentence_of_a_long_text_is_found(words, stops):
    texts, subjects = complaints(200)
    delivery = [t for t, subject in zip(texts, subjects, strict=True) if subject == "delivery"]
    long = " ".join(" ".join(delivery * 10).split()[:words]) + ". I still want my refund."
    if not stops:
        long = long.replace(".", "").replace(",", "").lower()
    result = pt.find_themes([long, *texts], n_themes=4)
    refund = result.labels[1 + subjects.index("refund")][0]
    assert refund in result.labels[0]
    shown = [long[e.start : e.end] for e in result.evidence(0) if e.theme == refund]
    assert any("refund" in words for words in shown)


@pytest.mark.parametrize(
    ("word", "texts"),
    [
        (
            "qualité",
            ["La qualité est mauvaise", "Bonne qualité", "La qualité du tissu", "Quelle qualité"],
        ),
        (
            "größe",
            ["Die Größe passt nicht", "Falsche Größe", "Die Größe ist klein", "Größe zu groß"],
        ),
        (
            "价格",
            ["价格太高了。", "这个价格很贵。", "价格不合理。我不会再买。", "我觉得价格有点高。"],
        ),
        (
            "サービス",
            ["サービスが良かった。", "サービスは最高です。", "サービスが遅い。また来ます。"],
        ),
        ("الخدمة", ["الخدمة ممتازة", "الخدمة سيئة جدا", "كانت الخدمة بطيئة", "الخدمة جيدة"]),
    ],
)
def test_other_scripts_keep_their_spelling_and_are_named_by_words(word, texts):
    result = pt.find_themes(texts, n_themes=1)
    assert_valid(result, len(texts))
    assert word in names_of(result, 0)
    assert len(result.themes[0].name) <= len(word) + 8
    assert all(any(quote in text for text in texts) for quote in result.themes[0].examples)


def test_row_order_process_and_thread_count_change_nothing(answers, tmp_path):
    texts = answers + complaints(400)[0]
    result = pt.find_themes(texts)
    backwards = pt.find_themes(texts[::-1])
    assert backwards.themes == result.themes
    assert_same_coding(result, backwards, slice(None, None, -1))
    program = (
        "import json, sys, polytheme as pt; r = pt.find_themes(json.load(sys.stdin));"
        "print(ascii(r.themes), r.memberships.toarray().tolist())"
    )
    for threads in ("1", "4"):
        names = ("POLYTHEME_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONHASHSEED")
        output = subprocess.check_output(
            [sys.executable, "-c", program],
            input=json.dumps(texts),
            text=True,
            env=os.environ | dict.fromkeys(names, threads),
        )
        assert output.strip() == f"{result.themes!a} {result.memberships.toarray().tolist()}"
