"""Choosing answers to check, measuring accuracy on them, and correcting shares for it."""

import json
import random
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from commands import read_csv, run, run_json, write_csv
from corpora import complaints, entangled
from scipy.sparse import csr_array
from sklearn.metrics import cohen_kappa_score, precision_score, recall_score
from synthetic import from_marks

import polytheme as pt
from polytheme.findings import Column, study
from polytheme.findings.audits import Audit

TEXTS, SUBJECTS = entangled(500)
NAMES = sorted({subject for subjects in SUBJECTS for subject in subjects})


@pytest.fixture(scope="module")
def draft():
    return pt.find_themes(TEXTS, codebook=NAMES, only_codes=True)


def after(result, rows, codes=SUBJECTS):
    return result.model.correct({TEXTS[row]: codes[row] for row in rows}).assign(TEXTS)


def test_the_sample_is_the_same_in_any_order_and_goes_on_where_it_stopped(draft):
    rows = draft.to_check(60)
    assert len({TEXTS[row] for row in rows}) == 60 and 150 < np.mean(rows) < 350
    shuffled = draft.model.assign(["n/a", "", *TEXTS[::-1]])
    assert [shuffled.texts[row] for row in shuffled.to_check(60)] == [TEXTS[row] for row in rows]
    assert after(draft, rows[:20]).to_check(40) == rows[20:]
    assert len(shuffled.to_check(10_000)) == len({*TEXTS})


def test_a_themes_doubts_are_nearest_to_the_threshold(draft):
    distances = abs(draft.memberships.toarray()[:, 1] - 0.4)
    rows = draft.to_check(10, theme=NAMES[1])
    others = [row for row, text in enumerate(TEXTS) if text not in {TEXTS[n] for n in rows}]
    assert distances[rows].max() <= distances[others].min() + 1e-9


def test_the_stated_kappa_is_near_the_true_one(draft):
    # These coders overlook every code in one answer of five.
    codes = [[*s] * (random.Random(t).random() > 0.2) for t, s in zip(TEXTS, SUBJECTS, strict=True)]
    result = after(draft, draft.to_check(120), codes)
    report, true = result.reliability(), result.reliability(codes)
    assert report.checked == 120 and not report.assumed_random
    assert report.interval[0] < true.kappa < report.interval[1] < report.interval[0] + 0.2
    for theme in report.themes.values():
        low, high = theme.share_interval
        assert low < np.mean([theme.name in subjects for subjects in codes]) < high


def test_no_answer_is_scored_by_a_model_that_learnt_from_it(draft):
    noise = [[random.Random(text).choice(NAMES)] for text in TEXTS]
    result = after(draft, rows := draft.to_check(100), noise)
    assert all([NAMES[id - 1] for id in result.labels[row]] == noise[row] for row in rows)
    assert abs(result.reliability().kappa) < 0.15
    assert (
        abs(result.reliability([noise[n] if n in rows else None for n in range(500)]).kappa) < 0.15
    )


def test_too_few_or_picked_checks_measure_nothing(draft):
    named = [{NAMES[id - 1] for id in ids} for ids in draft.labels]
    wrong = [row for row in range(500) if named[row] != {*SUBJECTS[row]}][:60]
    one_theme = [row for row in range(500) if 1 in draft.labels[row]][:80]
    for rows in ([], draft.to_check(20), wrong, one_theme, draft.to_check(40, theme=2)):
        report = after(draft, rows).reliability()
        assert report.kappa is report.interval is report.themes[1].precision is None
        assert "Too few" in repr(report)


def test_picked_checks_stay_out_of_the_sample_and_a_users_own_sample_counts(draft):
    sampled = after(draft, draft.to_check(50))
    assert 50 <= after(sampled, sampled.to_check(40, theme=1)).reliability().checked <= 52
    report = after(draft, random.Random(0).sample(range(500), 80)).reliability()
    assert report.assumed_random and report.kappa > 0.7


def test_checks_of_another_wave_measure_nothing_here(draft):
    rows = draft.to_check(60)
    wave = [*entangled(300, seed=5)[0], *(TEXTS[row] for row in rows[20:])]
    assert after(draft, rows).model.assign(wave).reliability().kappa is None


def test_the_figures_are_scikit_learns_and_the_disagreements_are_listed():
    rng = np.random.default_rng(0)
    truth = rng.random((200, 3)) < [0.4, 0.2, 0]
    found = truth ^ (rng.random((200, 3)) < [0.1, 0.1, 0])
    labels = [[f"Theme {n + 1}" for n in np.flatnonzero(row)] for row in truth]
    report = from_marks(found).reliability([*labels[:150], *[None] * 49, float("nan")])
    for id in (1, 2):
        columns, theme = (truth[:150, id - 1], found[:150, id - 1]), report.themes[id]
        wanted = [score(*columns) for score in (cohen_kappa_score, precision_score, recall_score)]
        assert [theme.kappa, theme.precision, theme.recall] == pytest.approx(wanted)
    assert report.themes[3].kappa is None and report.checked == 150
    ids = [(np.flatnonzero(row) + 1).tolist() for row in found[:150]]
    assert report.kappa == pytest.approx(pt.metrics.kappa(labels[:150], ids))
    assert [d.row for d in report.disagreements] == [
        *np.flatnonzero((truth != found)[:150].any(axis=1))
    ]
    assert all(truth[d.row, id - 1] for d in report.disagreements for id in d.missed)
    with pytest.raises(pt.InputError, match="labels for 2 rows"):
        from_marks(found).reliability([[], []])


@pytest.mark.parametrize("weighted", [False, True])
def test_corrected_shares_are_unbiased_and_their_intervals_hold(weighted):
    rng = np.random.default_rng(0)
    weights = rng.choice([1.0, 3.0], 1000)
    truth = rng.random((1000, 3)) < np.outer(weights / 2, [0.4, 0.1, 0.02])
    found = np.where(truth, rng.random((1000, 3)) < 0.5, rng.random((1000, 3)) < [0.02, 0.2, 0.03])
    result, weight = from_marks(found), Column("w", weights.tolist()) if weighted else None
    wanted, runs = np.average(truth, axis=0, weights=weights**weighted), []
    for _ in range(60):
        rows = rng.permutation(1000)[:150]
        audit = Audit(150, False, rows, truth[rows], np.ones((150, 3), bool), csr_array(found))
        runs.append(
            [s.share[2:] for s in study(result, question="", weight=weight, audit=audit).themes]
        )
    values, lows, highs = np.transpose(runs, (2, 0, 1))
    assert values.mean(axis=0) == pytest.approx(wanted, abs=0.012)
    assert ((lows <= wanted) & (wanted <= highs)).mean() > 0.93 and (highs - lows).max() < 0.25


def test_quotes_are_from_the_run_and_never_the_users_examples():
    texts = complaints(80)[0]
    book = {"Staff": ["The porter was surly"], "Volcanoes": ["Lava everywhere"]}
    first = pt.find_themes(texts, codebook=book)
    wave = ["The receptionist was rude to us, mail me at a@example.org", "My battery is flat"]
    for result in (first, first.model.assign(wave)):
        assert result.themes[0].examples and not result.themes[1].examples
        for theme in result.themes:
            members = [
                t for t, ids in zip(result.texts, result.labels, strict=True) if theme.id in ids
            ]
            assert all(
                any(q[:10] in text for text in members) and "@" not in q for q in theme.examples
            )


FIT = ("themes", "a.csv", "--codebook", "codes.txt", "--only-codes", "--out", "out")


@pytest.fixture
def survey(scratch):
    rows = ([text, json.dumps([*subjects])] for text, subjects in zip(TEXTS, SUBJECTS, strict=True))
    write_csv("a.csv", [["Why?", "codes"], *rows])
    Path("codes.txt").write_text("\n".join(NAMES))


def test_an_analyst_checks_a_sample_in_two_sittings_and_gets_a_measured_report(survey):
    first = run_json(*FIT, "--check", 60)
    assert first["reliability"]["kappa"] is None and len(first["themes"]) == len(NAMES)
    assert "Accuracy is unmeasured" in Path("out/report.html").read_text("utf-8")
    for done, left in ((25, 60), (35, 35)):
        header, *rows = read_csv("out/check.csv")
        assert len(rows) == left
        filled = [[text, "; ".join(SUBJECTS[TEXTS.index(text)]), "x"] for text, *_ in rows[:done]]
        write_csv("out/check.csv", [header, *filled, *rows[done:]])
        output = run_json(*FIT)
    assert read_csv("out/check.csv") == [header] and run_json(*FIT) == output
    assert output["reliability"]["checked"] == 60 and "corrected_share" in output["themes"][0]
    kappa = f"kappa was {output['reliability']['kappa']:.2f}"
    for words in (pt.__version__, "all-MiniLM-L6-v2", "seed 0", "On 60 answers", kappa):
        assert words in output["methods"]
    assert kappa in Path("out/report.html").read_text("utf-8")
    sheet = [*openpyxl.load_workbook("out/coded.xlsx")["Reliability"].values]
    assert sheet[1][1:4] == (
        "All themes",
        60,
        pytest.approx(output["reliability"]["kappa"], abs=1e-4),
    )
    assert "Add --out" in run("themes", "a.csv", "--check", 5, status=2).stderr


def test_a_code_added_to_ones_own_codebook_keeps_the_checks(survey, draft):
    rows = ([TEXTS[row], "; ".join(SUBJECTS[row])] for row in draft.to_check(40))
    write_csv("fix.csv", [["Why?", "themes"], *rows])
    before = run_json(*FIT, "--corrections", "fix.csv")["reliability"]
    Path("codes.txt").write_text("\n".join(["Herons", *NAMES]))
    for _ in range(2):
        output = run_json(*FIT)
        assert output["reliability"]["checked"] == before["checked"] == 40
        assert [theme["name"] for theme in output["themes"]] == [*NAMES, "Herons"]
        assert "leaves out 1 theme" in output["reliability"]["text"]


def test_the_unread_rows_of_a_coded_table_are_no_checks(survey):
    run(*FIT)
    header, *rows = read_csv("out/coded.csv")
    write_csv("two.csv", [[row[0], row[3]] for row in (header, *rows)])
    assert "two.csv: no new edits" in run(*FIT, "--corrections", "two.csv").stderr


def test_evaluate_scores_a_codebook_or_a_model_against_json_lists(survey, draft):
    wanted = draft.reliability(SUBJECTS)
    draft.model.save("model")
    for source in (("--codebook", "codes.txt"), ("--model", "model")):
        scores = run_json("evaluate", "a.csv", "--labels", "codes", *source)
        assert scores["kappa"] == round(wanted.kappa, 4)
        assert len(scores["disagreements"]) == len(wanted.disagreements)
    listed = run("evaluate", "a.csv", "--labels", "codes", "--model", "model").stdout
    assert "All themes" in listed and TEXTS[wanted.disagreements[0].row][:40] in listed


def test_edits_to_the_codebooks_examples_and_words_last(scratch):
    write_csv("a.csv", [["Why?"], *zip(complaints(120)[0], strict=True)])
    fit = "themes", "a.csv", "--themes", 4, "--out", "out"
    run(*fit)
    header, *rows = read_csv("out/codebook.csv")
    kept, deleted, _ = rows[0][5].split(" | ")
    rows[0][5], rows[1][5], rows[2][8], rows[3][3] = kept, "", "heron*", f"merge into {rows[2][1]}"
    write_csv("out/codebook.csv", [header, *rows, ["", "Pets", "", "", "", "My dog | My cat"]])
    run(*fit)
    header, *rows = read_csv("out/codebook.csv")
    rows[3][5] = "My cat"
    write_csv("out/codebook.csv", [header, *rows])
    for _ in range(2):
        output = run_json(*fit)
        rows = read_csv("out/codebook.csv")[1:]
        assert [rows[0][5], rows[1][5], rows[2][8], rows[3][5]] == [kept, "", "heron*", "My cat"]
        assert (
            deleted not in output["themes"][0]["examples"] and not output["themes"][3]["examples"]
        )
