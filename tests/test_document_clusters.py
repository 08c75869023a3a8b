import random
from pathlib import Path

import pytest
from commands import read_csv, run, run_json, write_csv
from corpora import TOPICS, UNRELATED, articles, assert_same_coding, assert_valid

import polytheme as pt
from polytheme.segments import passage_segmenter

TEXTS, SUBJECTS = articles(36)


@pytest.fixture(scope="module")
def clusters():
    return pt.cluster_documents(TEXTS)


def test_documents_are_grouped_and_named_by_their_concepts(clusters):
    assert_valid(clusters, 36)
    assert pt.metrics.kappa(SUBJECTS, pt.cluster_documents(TEXTS, 3).labels) == 1
    assert pt.metrics.purity(SUBJECTS, clusters.labels) == 1 and 3 <= len(clusters.themes) <= 6
    for theme in clusters.themes:
        theme_text = " ".join(
            t for t, ids in zip(TEXTS, clusters.labels, strict=True) if theme.id in ids
        )
        assert theme.name.split()[-1][:4].lower() in theme_text.lower() and theme.objects


def test_a_document_on_two_subjects_is_in_both_clusters_with_evidence():
    mixed = f"{TEXTS[0]}\n\n{TEXTS[1]}"
    result = pt.cluster_documents([*TEXTS, mixed], 3)
    assert set(result.labels[-1]) == {*result.labels[0], *result.labels[1]}
    for theme, start, end, _ in result.evidence(36):
        assert mixed[start:end] in TEXTS[result.labels[1] == (theme,)]


def test_the_model_repeats_the_fit_in_any_order_and_after_saving(clusters, tmp_path):
    clusters.model.save(tmp_path / "model")
    assert_same_coding(clusters, pt.load(tmp_path / "model").assign(TEXTS[5:9]), slice(5, 9))
    assert_same_coding(clusters, pt.cluster_documents(TEXTS[::-1]), slice(None, None, -1))
    assert set(clusters.model.assign(UNRELATED[1:3]).status) == {"uncoded"}


def test_a_subject_that_comes_after_long_boilerplate_is_found(monkeypatch):
    monkeypatch.setattr(passage_segmenter, "_BUDGET", 0)
    preamble = " ".join(f"Clause {n} of this notice applies to every reader." for n in range(60))
    result = pt.cluster_documents([f"{preamble}\n\n{text}" for text in TEXTS], 3)
    assert pt.metrics.kappa(SUBJECTS, result.labels) == 1


def test_empty_verbless_and_500_page_documents():
    book = " ".join(random.Random(0).choices(TOPICS["space"], k=22_000))
    result = pt.cluster_documents([*TEXTS, "", None, "Flour, yeast and dough", book], 3)
    assert_valid(result, 40)
    assert result.status[36:38] == ("blank", "blank")
    assert result.labels[38:] == (result.labels[2], result.labels[1])


@pytest.mark.parametrize("method", ["auto", "ward", "knn"])
@pytest.mark.parametrize("texts", [[], [""], TEXTS[:1], TEXTS[:2], ["?!", "the of and"]])
def test_a_handful_of_documents(texts, method):
    assert_valid(pt.cluster_documents(texts, method=method), len(texts))


@pytest.mark.parametrize(
    ("method", "similarity"),
    [("ward", "concepts"), ("complete", "tfidf"), ("single-pass", "tf"), ("knn", "ctf")],
)
def test_the_papers_clusterers(method, similarity):
    result = pt.cluster_documents(TEXTS, 3, method=method, similarity=similarity)
    assert_valid(result, 36)
    assert pt.metrics.class_f_measure(SUBJECTS, result.labels) > 0.9


def test_class_matched_f():
    assert pt.metrics.class_f_measure("aaab", "xxyy") == pytest.approx(0.75 * 0.8 + 0.25 * 2 / 3)


@pytest.mark.usefixtures("scratch")
def test_the_command_takes_a_folder_or_a_column_and_evaluate_covers_it():
    Path("docs").mkdir()
    for n, text in enumerate([*TEXTS, ""]):
        Path(f"docs/{n:02}.txt").write_text(text)
    rows = run_json("documents", "docs", "--clusters", 3, "--out", "out")["rows"]
    assert pt.metrics.kappa(SUBJECTS, [row["themes"] for row in rows[:36]]) == 1
    assert rows[0]["source"] == read_csv("out/coded.csv")[1][0] == str(Path("docs/00.txt"))
    assert run_json("apply", "out", "docs/01.txt")["rows"] == rows[1:2]
    write_csv("a.csv", [["topic", "body"], *zip(SUBJECTS, TEXTS, strict=True)])
    assert "3 themes in 36 documents" in run("documents", "a.csv", "--clusters", 3).stdout
    (ward,) = run_json("evaluate", "a.csv", "--labels", "topic", "--method", "ward")
    assert ward["class_f_measure"] > 0.9
