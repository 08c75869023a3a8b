"""Only what a user changed in an exported file is taken, and none of it is lost."""

import json
import shutil
from pathlib import Path

import openpyxl
import pytest
from commands import read_csv, run, run_json, write_csv
from spreadsheets import counts, edit_codebook, read_table, set_cells, themes_of

import polytheme as pt
from polytheme.output import workbook

pytestmark = pytest.mark.usefixtures("scratch")
FIT = ("themes", "examples/hotel.csv", "--out", "out")
TABLES = ["out/coded.csv", "out/coded.xlsx"]
QUESTION = "What stood out about your stay?"
PARKING = 2  # "Parking is far too expensive."


@pytest.fixture
def first(scratch):
    return run_json(*FIT)


def id_of(output, name):
    return next(theme["id"] for theme in output["themes"] if theme["name"] == name)


def checked(folder="out"):
    header, *rows = read_csv(f"{folder}/coded.csv")
    return [n for n, row in enumerate(rows) if row[header.index("checked")]]


def test_a_net_named_like_a_theme_miscodes_no_row(first):
    ids = [id_of(first, name) for name in ("Wifi", "Parking")]
    edit_codebook("out", {id: {"parent": "Wifi"} for id in ids})
    run(*FIT)
    set_cells("out/coded.csv", {(0, "checked"): "x"})
    assert counts(run_json(*FIT)) == counts(first) and checked() == [0]


@pytest.mark.parametrize("heading", ["Wifi", "checked", "themes", "status", "polytheme ref"])
def test_a_users_column_named_like_one_of_ours_is_not_read(answers, heading):
    write_csv("a.csv", [["Why?", heading], *((text, n % 2) for n, text in enumerate(answers))])
    fit = "themes", "a.csv", "--text", "Why?", "--out", "out"
    before = run_json(*fit)
    set_cells("out/coded.csv", {(PARKING, "Beds"): 1})
    after = run_json(*fit)
    assert themes_of(after, PARKING) == {"Parking", "Beds"}
    assert counts(after) | {"Beds": 0} == counts(before) | {"Beds": 0}
    assert len(pt.Project("out").questions[0].history[-1].decisions.checks) == 1


@pytest.mark.parametrize("ending", ["", " Really."])
def test_two_questions_with_one_heading_keep_their_own_corrections(answers, ending):
    second = [text and text + ending for text in reversed(answers)]
    write_csv("a.csv", [["id", "Why?", "Why?"], *zip(range(99), answers, second, strict=False)])
    fit = "themes", "a.csv", "--out", "out"
    run(*fit)
    set_cells("out/Why-3/coded.csv", {(5, "Parking"): 1, (5, "Wifi"): 1})
    done = run(*fit, "--json")
    assert "coded.csv: 1 answer corrected" in done.stderr
    assert checked("out/Why") == [] and checked("out/Why-3") == [5]
    assert "Parking" in themes_of(run_json("apply", "out/Why-3", "a.csv"), 5)
    for lines in (done.stdout, run("apply", "out", "a.csv", "--json").stdout):
        one, two = map(json.loads, lines.splitlines())
        assert {"Parking", "Wifi"} <= themes_of(two, 5) and "Wifi" not in themes_of(one, -6)


@pytest.mark.parametrize("path", TABLES)
def test_a_table_that_was_left_open_reverts_nothing_and_empties_no_new_theme(first, path):
    left_open = shutil.copy(path, f"open{Path(path).suffix}")
    set_cells(path, {(PARKING, "Wifi"): 1})
    edit_codebook("out", more=[{"name": "Cost", "always": "expensive, overpriced"}])
    later = run_json(*FIT)
    set_cells(left_open, {(PARKING, "Beds"): 1, (0, "Wifi"): 0})
    shutil.copy(left_open, path)
    done = run(*FIT, "--json")
    output = json.loads(done.stdout)
    assert themes_of(output, PARKING) == {"Parking", "Wifi", "Beds", "Cost"}
    assert themes_of(output, 0) == {"Breakfast"}
    assert counts(output)["Cost"] == counts(later)["Cost"] > 1
    assert "lacks an edit that was taken from it earlier" in done.stderr


def test_saving_a_table_again_does_not_repeat_an_edit_that_was_taken_back(first):
    set_cells("out/coded.csv", {(PARKING, "Wifi"): 1})
    shutil.copy("out/coded.csv", "open.csv")
    run(*FIT)
    set_cells("out/coded.csv", {(PARKING, "Wifi"): 0})
    run(*FIT)
    set_cells("open.csv", {(0, "Beds"): 1})
    shutil.copy("open.csv", "out/coded.csv")
    output = run_json(*FIT)
    assert themes_of(output, PARKING) == {"Parking"} and "Beds" in themes_of(output, 0)


def test_an_old_table_follows_its_themes_through_a_rename_a_merge_a_split_and_a_drop(first):
    shutil.copy("out/coded.csv", "open.csv")
    ids = {theme["name"]: theme["id"] for theme in first["themes"]}
    changes = {
        ids["Wifi"]: {"name": "Internet"},
        ids["Beds"]: {"action": "merge into Bathrooms"},
        ids["Breakfast"]: {"action": "split"},
        ids["Location"]: None,
    }
    edit_codebook("out", changes)
    parts = counts(run_json(*FIT)).keys() - ids.keys() - {"Internet"}
    cells = {(PARKING, name): 1 for name in ("Wifi", "Beds", "Breakfast", "Location")}
    set_cells("open.csv", cells | {(0, "Breakfast"): 0, (1, "Beds"): 0})
    done = run(*FIT, "--json", "--corrections", "open.csv")
    output = json.loads(done.stdout)
    assert themes_of(output, PARKING) - parts == {"Parking", "Internet", "Bathrooms"}
    assert len(themes_of(output, PARKING) & parts) == 1
    assert themes_of(output, 0) == {"Internet"} and "Bathrooms" not in themes_of(output, 1)
    assert "changes to 'Location' were not used" in done.stderr


def test_an_old_codebook_changes_only_the_cells_that_were_edited_in_it(first):
    wifi, beds = id_of(first, "Wifi"), id_of(first, "Beds")
    shutil.copytree("out", "open")
    edit_codebook("out", {wifi: {"name": "Internet", "always": "router"}}, [{"name": "Pool"}])
    run(*FIT)
    edit_codebook("open", {wifi: {"always": "signal"}, beds: {"name": "Sleep"}})
    shutil.copy("open/codebook.csv", "out")
    assert {"Internet", "Sleep", "Pool"} <= counts(run_json(*FIT)).keys()
    assert [row[8] for row in read_csv("out/codebook.csv") if row[1] == "Internet"] == [
        "router | signal"
    ]


@pytest.mark.parametrize("path", TABLES)
def test_each_way_to_edit_a_row_is_taken(first, path):
    cells = {
        (0, "checked"): "x",
        (1, "themes"): "Location",
        (1, "Parking"): 1,
        (PARKING, QUESTION): "Parking is much too dear.",
        (PARKING, "Wifi"): 1,
    }
    set_cells(path, cells)
    done = run(*FIT, "--json")
    output = json.loads(done.stdout)
    assert checked() == [0, 1, 2] and themes_of(output, 0) == themes_of(first, 0)
    assert themes_of(output, 1) == {"Location", "Parking"}
    assert themes_of(output, PARKING) == {"Parking", "Wifi"}
    for words in ("3 answers corrected or confirmed", "row 4 was retyped", "Since the last export"):
        assert words in done.stderr


@pytest.mark.parametrize("others", ["", "0"])
def test_a_new_column_of_flags_is_a_new_theme(first, answers, others):
    cells = {(n, "Cost"): others for n in range(len(answers))}
    set_cells("out/coded.csv", cells | {(PARKING, "Cost"): 1, (0, "Notes"): "ask the chef"})
    done = run(*FIT, "--json")
    output = json.loads(done.stdout)
    assert themes_of(output, PARKING) == {"Parking", "Cost"} and checked() == []
    assert others == "" or counts(output)["Cost"] == 1
    assert 'Added "Cost"' in done.stderr and "'Notes' was not used" in done.stderr


def test_a_heading_that_is_retyped_renames_its_theme(first):
    header, *rows = read_csv("out/coded.csv")
    write_csv("out/coded.csv", [[h.replace("Wifi", "Internet") for h in header], *rows])
    set_cells("out/coded.csv", {(0, "Internet (sentiment)"): "neutral"})
    output, id = run_json(*FIT), id_of(first, "Wifi")
    assert id_of(output, "Internet") == id and output["rows"][1:] == first["rows"][1:]
    assert {"theme": id, "label": "neutral", "score": 0} in output["rows"][0]["sentiment"]


def test_sorting_filtering_and_another_separator_change_nothing(first):
    set_cells("out/coded.csv", {(PARKING, "Wifi"): 1})
    header, *rows = read_csv("out/coded.csv")
    refs = [row[-1] for row in rows]
    # The refs were left out of the sort.
    rows = [[*row[:-1], ref] for row, ref in zip(sorted(rows[:40])[::-1], refs, strict=False)]
    lines = ("\t".join(row) for row in [["My notes"], header, *rows])
    Path("out/coded.csv").write_text("\r\n".join(lines), "utf-16")
    assert themes_of(run_json(*FIT), PARKING) == {"Parking", "Wifi"} and checked() == [PARKING]


@pytest.mark.parametrize("path", TABLES)
def test_a_very_long_answer_can_be_corrected(answers, path):
    write_csv("a.csv", [["Why?"], *zip([*answers, "The wifi kept dropping. " * 1700])])
    fit = "themes", "a.csv", "--out", "out"
    run(*fit)
    set_cells(path, {(len(answers) - 1, "Parking"): 1})
    done = run(*fit, "--json")
    assert "Parking" in themes_of(json.loads(done.stdout), -1) and "retyped" not in done.stderr


def test_what_cannot_be_used_is_named_and_a_slip_stops_the_run_with_nothing_lost(first):
    edit_codebook("out", {id_of(first, "Wifi"): {"parent": "Room"}})
    run(*FIT)
    set_cells("out/coded.csv", {(PARKING, "Room"): 1, (0, "Beds"): "perhaps"})
    typed = Path("out/coded.csv").read_bytes()
    assert "holds 'perhaps'" in run(*FIT, status=2).stderr
    assert Path("out/coded.csv").read_bytes() == typed
    set_cells("out/coded.csv", {(0, "Beds"): 0})
    assert "a net was changed in row 4" in run(*FIT).stderr


def test_a_merge_into_a_dropped_theme_is_refused(first):
    edit_codebook("out", {1: {"action": "merge into 2"}, 2: {"action": "drop"}})
    assert "which is to be dropped" in run(*FIT, status=2).stderr
    edit_codebook("out", {2: {"action": ""}})
    assert len(run_json(*FIT)["themes"]) == len(first["themes"]) - 1


def test_a_codebook_that_is_saved_during_a_run_is_taken(first, monkeypatch):
    write, saves = workbook.write_workbook, [{1: {"name": "Saved meanwhile"}}]

    def slow(*arguments, **settings):
        write(*arguments, **settings)
        if saves:
            edit_codebook("out", saves.pop())

    monkeypatch.setattr(workbook, "write_workbook", slow)
    assert id_of(run_json(*FIT), "Saved meanwhile") == 1
    assert read_csv("out/codebook.csv")[1][1] == "Saved meanwhile"


def test_a_model_that_was_edited_in_python_and_saved_in_place_is_taken(first):
    pt.load("out/themes.polytheme").rename("Wifi", "Internet").save("out/themes.polytheme")
    set_cells("out/coded.csv", {(PARKING, "Wifi"): 1})
    assert themes_of(run_json(*FIT), PARKING) == {"Parking", "Internet"}


def test_a_table_of_another_project_in_the_folder_is_not_read_as_corrections(first):
    run("themes", "examples/hotel.csv", "--themes", 3, "--out", "other")
    shutil.copy("other/coded.csv", "out")
    done = run(*FIT, "--json")
    assert json.loads(done.stdout) == first and "another project" in done.stderr
    assert read_table("out/earlier/1/coded.csv") == read_table("other/coded.csv")


def test_a_copy_of_the_codebook_can_be_passed_again_and_edited_further(first):
    shutil.copytree("out", "mine")
    passed = *FIT, "--codebook", "mine/codebook.csv"
    edit_codebook("mine", {1: {"name": "One"}}, [{"name": "Pool"}])
    run(*passed)
    pt.Project("out").questions[0].rename(1, "Later")
    assert {"Later", "Pool"} <= counts(run_json(*passed)).keys()
    edit_codebook("mine", {"": None, 2: {"name": "Two"}})
    names = counts(run_json(*passed)).keys()
    assert {"Later", "Two"} <= names and "Pool" not in names


def test_old_files_whose_refs_were_deleted_revert_nothing(first):
    shutil.copytree("out", "open")
    set_cells("out/coded.csv", {(PARKING, "Wifi"): 1})
    edit_codebook("out", {id_of(first, "Wifi"): {"name": "Internet"}}, [{"name": "Pool"}])
    run(*FIT)
    set_cells("open/coded.csv", {(0, "Beds"): 1})
    edit_codebook("open", {1: {"name": "People"}})
    for name in ("coded.csv", "codebook.csv"):
        write_csv(f"out/{name}", [row[:-1] for row in read_csv(f"open/{name}")])
    output = run_json(*FIT)
    assert themes_of(output, PARKING) == {"Parking", "Internet"} and checked() == [0, PARKING]
    assert {"People", "Pool"} <= counts(output).keys()


def test_an_old_codebook_cannot_drop_a_merger_take_a_name_or_overwrite_a_new_theme(first):
    wifi, noise, beds = (id_of(first, name) for name in ("Wifi", "Noise", "Beds"))
    shutil.copytree("out", "open")
    changes = {noise: {"action": "merge into Wifi"}, 1: {"name": "Service"}}
    edit_codebook("out", changes, [{"id": 10, "name": "Price"}])
    before = counts(run_json(*FIT))
    changes = {wifi: None, noise: {"name": "Sound"}, beds: {"name": "Service"}}
    edit_codebook("open", changes, [{"id": 10, "name": "Pool"}])
    shutil.copy("open/codebook.csv", "out")
    done = run(*FIT, "--json")
    assert [*counts(json.loads(done.stdout))] == [*before, "Pool"] and "Renamed" not in done.stderr
    for words in ("'Wifi' was not dropped", "'Noise' was not used", "'Beds' was not renamed"):
        assert words in done.stderr


def test_changes_that_have_no_effect_are_named(first):
    set_cells("out/coded.csv", {(0, "checked"): "not yet", (PARKING, "Parking (sentiment)"): ""})
    write_csv(
        "out/coded.csv",
        [[str(n % 2) if n else "VIP", *row] for n, row in enumerate(read_csv("out/coded.csv"))],
    )
    errors = run(*FIT).stderr
    assert checked() == [] and "row 2 is no mark" in errors and "cleared in row 4" in errors
    assert "the column 'VIP' was not used" in errors


def test_a_new_column_in_the_list_to_check_is_a_theme_too(first):
    run(*FIT, "--check", 5)
    set_cells("out/check.csv", {(0, "Cost"): 1})
    assert counts(run_json(*FIT))["Cost"] >= 1


def test_a_codebook_that_is_saved_as_a_workbook_beside_it_is_taken_once(first):
    book = openpyxl.Workbook()
    for row in read_csv("out/codebook.csv"):
        book.active.append(["Internet" if cell == "Wifi" else cell for cell in row])
    book.save("out/codebook.xlsx")
    assert "Internet" in counts(run_json(*FIT)) and "codebook.xlsx" not in run(*FIT).stderr


def test_an_undo_does_not_pass_over_an_edit_that_is_waiting_in_a_file(first):
    edit_codebook("out", {1: {"name": "People"}})
    assert "now the latest step" in run("history", "out", "--undo", status=2).stderr
    assert '"People" (undone)' in run("history", "out", "--undo").stdout
