"""An analyst's whole job on the command line."""

import json
import os
import shutil
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
from commands import read_csv, run, run_json, write_csv
from corpora import TOPICS, complaints

import polytheme as pt
from polytheme.output import workbook

pytestmark = pytest.mark.usefixtures("scratch")
TEXTS, SUBJECTS = complaints(160)
FIT = ("themes", "a.csv", "--themes", 4, "--out", "out")


@pytest.fixture
def first(scratch):
    write_csv("a.csv", [["id", "Why?"], *enumerate(TEXTS)])
    return run_json(*FIT)


def labels(output):
    return [row["themes"] for row in output["rows"]]


def id_of(output, subject):
    return labels(output)[SUBJECTS.index(subject)][0]


def edit_codebook(changes, path="out/codebook.csv", more=()):
    header, *rows = read_csv("out/codebook.csv")
    rows = [dict(zip(header, row, strict=True)) | changes.get(int(row[0]), {}) for row in rows]
    write_csv(path, [header, *(row.values() for row in rows if row["id"]), *more])


def snapshot(folder):
    files = (
        path
        for path in Path(folder).rglob("*")
        if path.is_file() and path.suffix not in (".sqlite", "")
    )
    return {path: path.read_bytes() for path in files}


def test_an_export_gives_every_file_with_its_own_columns_unchanged():
    book = openpyxl.Workbook()
    book.active.append(["Customer survey"])
    book.active.append(["Ref", "Email", "Sent", "Region", "Rating", "Weight", "What went wrong?"])
    for n, (text, subject) in enumerate(zip(TEXTS, SUBJECTS, strict=True)):
        region, rating = ("North", 2) if subject == "battery" else ("South", 7 + n % 3)
        sent = date(2026, 1 + n % 6, 3)
        book.active.append([f"{n:05}", f"c{n}@example.org", sent, region, rating, 1 + n % 2, text])
    book.save("export.xlsx")
    columns = "--group", "region", "--date", "sent", "--score", "rating", "--weight", "weight"
    output = run_json("themes", "export.xlsx", "--themes", 4, "--out", "out", *columns)
    found = {(finding["kind"], finding["theme"]) for finding in output["findings"]}
    assert {("segment", id_of(output, "battery")), ("score", id_of(output, "battery"))} <= found
    assert {kind for kind, _ in found} == {"segment", "score"}
    row = next(
        openpyxl.load_workbook("out/coded.xlsx").active.iter_rows(min_row=2, values_only=True)
    )
    assert row[:3] == ("00000", "c0@example.org", datetime(2026, 1, 3))
    assert read_csv("out/coded.csv")[1][:3] == ["00000", "c0@example.org", "2026-01-03"]
    page = Path("out/report.html").read_text("utf-8")
    assert "example.org" not in page and output["themes"][0]["summary"][:20] in page


def test_several_questions_each_get_a_folder_a_line_and_a_model(answers):
    write_csv(
        "a.csv", [["What went wrong?", "How was/is the hotel?"], *zip(TEXTS, answers, strict=False)]
    )
    lines = run("themes", "a.csv", "--json", "--out", "out").stdout.splitlines()
    wrong, hotel = map(json.loads, lines)
    assert labels(hotel) == [list(ids) for ids in pt.find_themes(answers).labels]
    assert pt.load("out/What-went-wrong/themes.polytheme").question == wrong["question"]
    assert labels(run_json("apply", "out/How-was-is-the-hotel", "a.csv")) == labels(hotel)
    again = [
        json.loads(line) for line in run("apply", "out", "a.csv", "--json").stdout.splitlines()
    ]
    assert {coded["question"]: labels(coded) for coded in again} == {
        o["question"]: labels(o) for o in (wrong, hotel)
    }


def test_a_second_run_does_not_encode_again(first, encoded):
    assert run_json(*FIT) == first
    assert sum(encoded) == 0
    assert not any(
        text.encode() in Path("out/.polytheme/vectors.sqlite").read_bytes() for text in TEXTS
    )


@pytest.mark.parametrize(
    ("path", "out"), [("out/codebook.csv", "out"), ("out/codebook.csv", "new"), ("copy.csv", "new")]
)
def test_an_edited_codebook_renames_merges_drops_and_groups(first, path, out):
    battery, staff, refund, delivery = (
        id_of(first, s) for s in ("battery", "staff", "refund", "delivery")
    )
    changes = {
        battery: {"name": "Product", "parent": "Quality"},
        refund: {"action": f"merge into {delivery}"},
        delivery: {"name": "After the sale", "parent": "quality"},
        staff: {"id": ""},
    }
    edit_codebook(changes, path)
    typed = Path(path).read_bytes()
    output = run_json(*FIT[:-1], out, "--codebook", path)
    assert {t["id"]: t["name"] for t in output["themes"]} == {
        battery: "Product",
        delivery: "After the sale",
    }
    now = {battery: [battery], staff: [], refund: [delivery], delivery: [delivery]}
    assert labels(output) == [now[id] for (id,) in labels(first)]
    assert output["nets"][0]["count"] == len(TEXTS) - SUBJECTS.count("staff")
    assert typed in snapshot(".").values()
    assert run_json(*FIT[:-1], out) == run_json(*FIT[:-1], out, "--codebook", path) == output


def test_a_codebook_splits_and_adds_and_never_reuses_an_id(first):
    edit_codebook({1: {"action": "split"}}, more=[["", "Baking", "", "", "", TOPICS["baking"][1]]])
    output = run_json(*FIT)
    assert [theme["id"] for theme in output["themes"]] == [2, 3, 4, 5, 6, 7]
    assert [ids in ([6], [7]) for ids in labels(output)] == [ids == [1] for ids in labels(first)]
    assert pt.load("out/themes.polytheme").assign(["Bake the bread in the oven"]).labels == ((5,),)


def test_corrections_in_the_workbook_survive_reruns_and_reach_the_next_wave(first):
    book, (had,) = openpyxl.load_workbook("out/coded.xlsx"), labels(first)[0]
    other = had % 4 + 1
    book.active.cell(2, 4 + had).value, book.active.cell(2, 4 + other).value = 0, 1
    book.save("out/coded.xlsx")
    for _ in range(2):
        assert labels(run_json(*FIT))[0] == [other]
    assert Path("out/earlier/1/coded.xlsx").exists() and not Path("out/earlier/2").exists()
    assert labels(run_json("apply", "out", "a.csv"))[0] == [other]


def test_corrections_can_be_a_list_of_their_own(first):
    names = [theme["name"].upper() for theme in first["themes"]]
    write_csv("fix.csv", [["Why?", "Themes"], [TEXTS[0], f"{names[0]}; 2"], [TEXTS[1], ""]])
    assert labels(run_json(*FIT, "--corrections", "fix.csv"))[:2] == [[1, 2], []]
    write_csv("fix.csv", [["Why?", "Themes"], [TEXTS[0], "Nonesuch"]])
    assert "'nonesuch'" in run(*FIT, "--corrections", "fix.csv", status=2).stderr


def test_an_own_codebook_is_not_taken_for_an_edit_of_the_model_in_the_folder(first):
    write_csv("own.csv", [["id", "name"], [1, "Battery life"], [20, "Rude employees"]])
    output = run_json("themes", "a.csv", "--out", "out", "--codebook", "own.csv")
    assert (id_of(output, "battery"), id_of(output, "staff")) == (1, 20)
    assert id_of(output, "refund") > 20


def test_a_new_wave_keeps_ids_and_shows_what_moved_and_what_is_new(first):
    batteries = [
        text for text, subject in zip(*complaints(400), strict=True) if subject == "battery"
    ]
    apps = [
        f"The app {verb} when I {act}"
        for verb in ("crashes", "freezes")
        for act in ("log in", "open it", "tap search")
    ]
    write_csv("b.csv", [["Why?"], *zip(TEXTS + batteries + apps)])
    output = run_json("apply", "out", "b.csv")
    assert [(t["id"], t["name"]) for t in output["themes"]] == [
        (t["id"], t["name"]) for t in first["themes"]
    ]
    risen = [
        move["theme"]
        for move in output["moved"]
        if move["significant"] and move["value"] > move["other"]
    ]
    assert risen == [id_of(first, "battery")]
    assert (
        "app" in " ".join(output["new"][0]["examples"])
        and sum(theme["count"] for theme in output["new"]) >= 5
    )
    assert "What is new" in run("apply", "out", "b.csv").stdout


@pytest.mark.parametrize("failing", [(workbook, "write_workbook"), (os, "fsync")])
def test_a_full_disk_leaves_the_earlier_results_whole(first, failing, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    before = snapshot("out")
    monkeypatch.setattr(*failing, full)
    assert "No space left" in run("themes", "a.csv", "--out", "out", status=2).stderr
    assert snapshot("out") == before


@pytest.mark.parametrize(
    "arguments", [["out/coded.xlsx"], ["out"], ["a.csv", "--codebook", "codebook.csv"]]
)
def test_no_input_is_overwritten(first, arguments):
    shutil.copy("out/codebook.csv", ".")
    before, out = snapshot("."), "." if "--codebook" in arguments else "out"
    assert "would replace" in run("themes", *arguments, "--out", out, status=2).stderr
    assert snapshot(".") == before


def test_a_coded_table_from_before_a_merge_is_not_read_as_corrections(first):
    shutil.copy("out/coded.csv", "old.csv")
    edit_codebook({2: {"action": "merge into 1"}})
    merged = run_json(*FIT)
    assert run_json(*FIT, "--corrections", "old.csv") == merged
    write_csv("bare.csv", [row[:-1] for row in read_csv("old.csv")])
    assert run_json(*FIT, "--corrections", "bare.csv") == merged
    write_csv("bare.csv", [row[1:4:2] for row in read_csv("old.csv")])
    assert "the model lacks" in run(*FIT, "--corrections", "bare.csv", status=2).stderr
    assert "Cannot read" in run(*FIT, "--corrections", "missing.csv", status=2).stderr


def test_a_theme_that_is_added_while_applying_has_not_moved(first):
    edit_codebook({2: {"action": "merge into 1"}}, more=[["", "Late parcels", "", "", "", ""]])
    shutil.move("out/codebook.csv", "edited.csv")
    output = run_json("apply", "out", "a.csv", "--codebook", "edited.csv")
    assert [move["theme"] for move in output["moved"]] == [1, 3, 4]
    assert all(move["value"] == move["other"] for move in output["moved"])


def test_a_codebook_from_a_fit_that_gave_other_ids_edits_the_same_themes(first):
    header, *rows = read_csv("out/codebook.csv")
    shifted = [[int(id) % 4 + 1, *cells] for id, *cells in rows]
    shifted[0][1], shifted[1][3], shifted[3][5] = "Renamed", "merge into 4", ""
    write_csv("theirs.csv", [header, *shifted])
    output = run_json(*FIT, "--codebook", "theirs.csv")
    assert [(t["id"], t["name"]) for t in output["themes"]] == [
        (1, "Renamed"),
        *((t["id"], t["name"]) for t in first["themes"][2:]),
    ]
    assert labels(output) == [[3] if ids == [2] else ids for ids in labels(first)]
