"""Decisions last through other options, other inputs, later waves and earlier releases."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from commands import read_csv, run, run_json, write_csv
from corpora import complaints
from spreadsheets import counts, edit_codebook, set_cells, themes_of

import polytheme as pt

pytestmark = pytest.mark.usefixtures("scratch")
FIXTURES = Path(__file__).parent.parent / "fixtures"
FIT = ("themes", "examples/hotel.csv", "--out", "out")
NEXT = ("apply", "out", "examples/next-wave.csv", "--out", "two")
PARKING, CORRECTED = 2, {"Parking", "Wifi"}


@pytest.fixture
def edited(scratch):
    """A folder whose workbook has a correction that no run has seen yet."""
    output = run_json(*FIT)
    set_cells("out/coded.xlsx", {(PARKING, "Wifi"): 1})
    return output


@pytest.mark.parametrize(
    "options", [("--language", "english"), ("--seed", 0), ("--group", "guest")]
)
def test_options_that_ask_for_no_other_themes_keep_the_edits(edited, options):
    if options[0] == "--group":
        header, *rows = read_csv("examples/hotel.csv")
        write_csv("examples/hotel.csv", [header, *([n % 2, r[1]] for n, r in enumerate(rows))])
    assert themes_of(run_json(*FIT, *options), PARKING) == CORRECTED


def test_other_themes_take_afresh_which_can_be_undone(edited):
    assert "--themes 3 would give other themes" in run(*FIT, "--themes", 3, status=2).stderr
    assert len(run_json(*FIT, "--themes", 3, "--afresh")["themes"]) == 3
    assert "Found 3 themes (undone)" in run("history", "out", "--undo").stdout
    assert themes_of(run_json(*FIT), PARKING) == CORRECTED
    run("history", "out", "--redo")
    assert len(read_csv("out/codebook.csv")) == 1 + 3


def test_a_folder_with_no_edits_follows_the_options_and_keeps_one_model():
    run(*FIT)
    assert run_json(*FIT, "--themes", 3) == run_json(*FIT[:-1], "new", "--themes", 3)
    assert len(pt.Project("out").questions[0].history) == 1


def test_the_cache_can_be_deleted_and_so_can_the_exports(edited):
    before = run_json(*FIT)
    shutil.rmtree("out/.polytheme")
    for path in Path("out").glob("*.*"):
        path.suffix == ".sqlite" or path.unlink()
    assert run_json(*FIT) == before and themes_of(before, PARKING) == CORRECTED


def test_checks_follow_an_input_that_has_grown_or_had_a_typo_fixed(edited):
    rows = read_csv("examples/hotel.csv")
    rows[PARKING + 1][1] = "Parking is far to expensive!"
    write_csv("examples/hotel.csv", [*rows, ["999", "The breakfast was cold."]])
    output = run_json(*FIT)
    assert themes_of(output, PARKING) == CORRECTED and themes_of(output, -1) == {"Breakfast"}


def test_other_answers_in_the_same_folder_do_not_cost_the_edits(edited):
    write_csv("b.csv", [read_csv("examples/hotel.csv")[0], *enumerate(complaints(80)[0])])
    done = run("themes", "b.csv", "--out", "out", "--json")
    assert "Wifi" not in counts(json.loads(done.stdout)) and "stay in the project" in done.stderr
    assert themes_of(run_json(*FIT), PARKING) == CORRECTED


def test_a_second_question_joins_the_first_and_either_folder_leads_to_the_project(answers):
    write_csv("a.csv", [["Stay", "Order"], *zip(answers, complaints(99)[0], strict=False)])
    run("themes", "a.csv", "--text", "Stay", "--out", "out")
    set_cells("out/coded.csv", {(PARKING, "Wifi"): 1})
    stay, _ = map(json.loads, run("themes", "a.csv", "--out", "out", "--json").stdout.splitlines())
    assert themes_of(stay, PARKING) == CORRECTED and not Path("out/coded.csv").exists()
    edit_codebook("out/Stay", {1: {"name": "People"}})
    assert "People" in counts(run_json("themes", "a.csv", "--text", "Stay", "--out", "out/Stay"))
    assert [*Path("out").rglob("project.sqlite")] == [Path("out/project.sqlite")]
    assert "one of the folders" in run("history", "out", "--undo", status=2).stderr
    assert "(undone)" in run("history", "out/Stay", "--undo").stdout


def test_corrections_last_while_ones_own_codebook_gains_and_loses_codes():
    own = *FIT, "--codebook", "codes.txt", "--only-codes"
    Path("codes.txt").write_text("Wifi\nParking\nBreakfast\nBeds")
    run(*own)
    set_cells("out/coded.csv", {(PARKING, "Wifi"): 1})
    Path("codes.txt").write_text("Staff\nWifi\nParking\nBreakfast")
    output = run_json(*own)
    assert [*counts(output)] == ["Wifi", "Parking", "Breakfast", "Staff"]
    assert themes_of(output, PARKING) == CORRECTED and run_json(*FIT) == output
    Path("codes.txt").write_text("Herons\nOtters")
    assert "--afresh" in run(*own, status=2).stderr


def test_apply_uses_the_edits_in_the_folders_files(edited):
    edit_codebook("out", {1: {"name": "People"}})
    output = run_json("apply", "out", "examples/hotel.csv")
    assert themes_of(output, PARKING) == CORRECTED and "People" in counts(output)
    assert not any(move["value"] != move["other"] for move in output["moved"])


def test_a_waves_own_decisions_last_when_the_wave_before_is_edited(edited):
    before = run_json(*NEXT)
    record = next(n for n, row in enumerate(before["rows"]) if row["status"] == "uncoded")
    edit_codebook("two", more=[{"name": "Pool", "always": "pool"}])
    set_cells("two/coded.csv", {(record, "Wifi"): 1, (record, "Beds"): 1})
    run(*NEXT)
    shutil.copy("two/coded.csv", "open.csv")
    ids = {theme["name"]: theme["id"] for theme in edited["themes"]}
    changes = {ids["Wifi"]: {"name": "Internet"}, ids["Beds"]: {"action": "merge into Parking"}}
    edit_codebook("out", changes, [{"name": "Lifts"}])
    output = run_json(*NEXT)
    assert themes_of(output, record) - {"Pool"} == {"Internet", "Parking"}
    assert [(t["id"], t["name"]) for t in output["themes"][-2:]] == [(10, "Lifts"), (11, "Pool")]
    set_cells("open.csv", {(0, "Pool"): 1})
    assert "Pool" in themes_of(run_json(*NEXT, "--corrections", "open.csv"), 0)
    run("themes", "examples/hotel.csv", "--themes", 3, "--out", "other")
    assert "--afresh" in run("apply", "other", *NEXT[2:], status=2).stderr


@pytest.mark.parametrize("release", ["0.2.0", "0.3.0", "0.5.0"])
@pytest.mark.parametrize("way", ["themes", "apply", "python"])
def test_an_earlier_releases_folder_opens_with_its_edits_old_and_pending(release, way):
    """Each was made with a rename of theme 1, which was also given to the third answer."""
    shutil.copytree(FIXTURES / f"folder-{release}", "out")
    given = shutil.copy(FIXTURES / f"folder-{release}.csv", "in.csv")
    folder = "out/Why" if release == "0.3.0" else "out"
    second = read_csv(f"{folder}/codebook.csv")[2][1]
    saved = pt.load(f"{folder}/themes.polytheme").assign([row[1] for row in read_csv(given)[1:]])
    edit_codebook(folder, {2: {"name": "Renamed now"}})
    set_cells(f"{folder}/coded.xlsx", {(4, second): 1})
    if way == "python":
        pt.Project("out").export()
    else:
        run(*(["themes", given, "--out", "out"] if way == "themes" else ["apply", "out", given]))
    question = pt.Project(folder).questions[0]
    result = question.result
    assert [theme.name for theme in result.themes[:2]] == ["Renamed earlier", "Renamed now"]
    assert 1 in result.labels[PARKING] and 2 in result.labels[4]
    assert [n for n, ids in enumerate(saved.labels) if {*ids} != {*result.labels[n]}] == [4]
    # The eighth answer has a signature, which the table shows as coded. That is no correction.
    assert [check.text for step in question.history for check in step.decisions.checks] == [
        result.texts[4]
    ]


def test_a_project_that_is_damaged_or_newer_is_refused_and_the_folder_can_carry_on(edited):
    run(*FIT)
    with closing(sqlite3.connect("out/project.sqlite")) as file:
        file.executescript("UPDATE blobs SET data = zeroblob(9)")
        assert "is damaged" in run(*FIT, status=2).stderr
        file.execute("PRAGMA user_version = 99")
    assert "Upgrade Polytheme" in run(*FIT, status=2).stderr
    Path("out/project.sqlite").write_bytes(b"rubbish" * 1000)
    assert "move it away" in run(*FIT, status=2).stderr
    Path("out/project.sqlite").unlink()
    set_cells("out/coded.csv", {(0, "Beds"): 1})
    output = run_json(*FIT)
    assert themes_of(output, PARKING) == CORRECTED and "Beds" in themes_of(output, 0)


def test_a_wave_that_was_set_aside_comes_back_with_its_edits(edited):
    run(*NEXT)
    edit_codebook("two", {1: {"name": "People"}})
    run("apply", "out", "examples/hotel.csv", "--out", "two")
    done = run(*NEXT, "--json")
    assert "People" in counts(json.loads(done.stdout)) and "not used" not in done.stderr


def test_edits_of_two_waves_to_one_theme_add_up_and_a_clash_of_names_merges_nothing(edited):
    run(*NEXT)
    edit_codebook("two", {1: {"name": "Service"}, 2: {"always": "eggs"}})
    run(*NEXT)
    edit_codebook("out", {3: {"name": "Service"}, 2: {"always": "toast"}})
    assert "was not renamed" in run(*NEXT).stderr
    rows = read_csv("two/codebook.csv")[1:]
    assert len(rows) == len(edited["themes"]) and rows[1][8] == "eggs | toast"


def test_a_code_that_keeps_its_examples_under_a_new_name_keeps_its_checks():
    own = *FIT, "--codebook", "codes.csv", "--only-codes"
    codes = [["name", "examples"], ["Wifi", "No signal"], ["Parking", "No space"], ["Beds", ""]]
    write_csv("codes.csv", codes)
    run(*own)
    set_cells("out/coded.csv", {(PARKING, "Wifi"): 1, (PARKING, "Beds"): 1})
    write_csv("codes.csv", [codes[0], ["Internet", "No signal"], codes[2], ["Sleep", ""]])
    done = run(*own, "--json")
    assert themes_of(json.loads(done.stdout), PARKING) == {"Parking", "Internet"}
    assert "'Beds' goes from 1 checked answer too" in done.stderr


def test_a_table_from_before_an_earlier_releases_corrections_does_not_take_them_back():
    shutil.copytree(FIXTURES / "folder-0.2.0", "out")
    fit = "themes", FIXTURES / "folder-0.2.0.csv", "--out", "out"
    header, *rows = read_csv("out/coded.csv")
    rows[PARKING][3:5] = "parking", "0"
    write_csv("open.csv", [header, *rows])
    run(*fit)
    set_cells("open.csv", {(0, "staff"): 1})
    shutil.copy("open.csv", "out/coded.csv")
    output = run_json(*fit)
    assert "Renamed earlier" in themes_of(output, PARKING) and "staff" in themes_of(output, 0)


def test_a_released_project_opens_whole_knows_its_exports_and_undoes():
    """The fixtures stand for the files that users keep. Never write them again."""
    Path("out").mkdir()
    shutil.copy(FIXTURES / "project-1.sqlite", "out/project.sqlite")
    expected = json.loads((FIXTURES / "project-1.json").read_text())
    (question,) = pt.Project("out").questions
    result = question.result
    assert [[s.source, [*s.summary], s.undone] for s in question.history] == expected["history"]
    assert [[theme.id, theme.name, theme.count] for theme in result.themes] == expected["themes"]
    assert [*map(sorted, result.labels)] == expected["labels"]
    shutil.copy(FIXTURES / "project-1-first.csv", "out/coded.csv")
    set_cells("out/coded.csv", {(4, "Food"): 1})
    pt.Project("out").export()
    assert "Meals" in read_csv("out/coded.csv")[5][3] and "Stays" in Path(
        "out/report.html"
    ).read_text("utf-8")
    while sum(not step.undone for step in question.history) > 1:
        question.undo()
    assert "Breakfast" in question.result.codeframe.names
