"""The user's other columns, and `--export`, from a run to the project's later exports."""

import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
from commands import read_csv, run, run_json, write_csv
from conftest import EXAMPLE
from openpyxl import load_workbook
from qdpx import read_qdpx
from spreadsheets import edit_codebook

import polytheme as pt
from polytheme.project.stored_input import store_input
from polytheme.reading.table import About

pytestmark = pytest.mark.usefixtures("scratch")
BOTH = ("--export", "spss", "--export", "qdpx")


def read_sav(path):
    return pyreadstat.read_sav(path, output_format="dict", user_missing=True)


def test_codes_and_formats_last_without_the_input(answers):
    scores = [99 if n % 12 == 11 else n % 12 for n in range(len(answers))]
    labels = {n: "Detractor" if n < 7 else "Passive" if n < 9 else "Promoter" for n in range(11)}
    pyreadstat.write_sav(
        pd.DataFrame({"nps": scores, "why": answers}),
        "in.sav",
        variable_value_labels={"nps": {**labels, 99: "Refused"}},
    )
    done = run("themes", "in.sav", "--score", "nps", "--out", "out", *BOTH)
    note = 'Treated as missing in "nps": 99 "Refused" in 6 rows.'
    assert note in done.stderr and "coded.sav, coded.qdpx" in done.stderr
    revision = pt.Project("out").questions[0].ledger.history.revision
    run("themes", "in.sav", "--score", "nps", "--out", "out")
    assert pt.Project("out").questions[0].ledger.history.revision == revision

    Path("in.sav").unlink()
    project = pt.Project("out")
    (question,) = project.questions
    question.rename("Breakfast", "Meals")
    question.define("Meals", description="Food and drink")
    question.check({answers[0]: ["Parking"]})
    project.export()
    result = question.result
    kept = [n for n, answered in zip(scores, result.answered, strict=True) if answered and n < 99]
    assert project.studies[0].rating.mean == pytest.approx(sum(kept) / len(kept))
    assert (note,) in load_workbook("out/coded.xlsx")["Notes"].values
    assert "99 &#34;Refused&#34; in 6 rows" in Path("out/report.html").read_text("utf-8")
    data, meta = read_sav("out/coded.sav")
    assert data["nps"] == scores and data["checked"][:2] == [1, 0]
    imported = read_qdpx("out/coded.qdpx")
    assert imported.codes["Meals"][1] == "Food and drink"
    for theme in result.themes:
        assert meta.column_names_to_labels[f"theme_{theme.id}"] == theme.name
        assert data[f"theme_{theme.id}"].count(1) == theme.count
        assert len({row for row, code, _ in imported.codings if code == theme.name}) == theme.count
    assert not Path("out/earlier").exists()


def test_a_released_project_gains_formats_and_knows_its_input():
    Path("out").mkdir()
    shutil.copy(Path(__file__).parent.parent / "fixtures/project-1.sqlite", "out/project.sqlite")
    project = pt.Project("out")
    ledger = project.questions[0].ledger
    assert store_input(ledger.input).digest == ledger.about.input
    project.export("spss")
    assert len(read_sav("out/coded.sav")[0]["coding_status"]) == ledger.input.table.size
    assert not Path("out/coded.qdpx").exists()


def test_spss_data_that_was_stored_without_codes_gains_them_and_is_no_other_input(answers):
    scores = [9 + n % 2 for n in range(len(answers))]
    frame, labels = pd.DataFrame({"nps": scores, "why": answers}), {9: "Promoter", 10: "Promoter"}
    pyreadstat.write_sav(frame, "in.sav", variable_value_labels={"nps": labels})
    run("themes", "in.sav", "--out", "out")
    ledger = pt.Project("out").questions[0].ledger
    table = replace(
        ledger.input.table, described={0: About("", False, {"Promoter": 10})}, codes=None
    )
    stored = store_input(replace(ledger.input, table=table))
    ledger.describe(ledger.about._replace(input=stored.digest), stored)
    revision = ledger.history.revision
    run("themes", "in.sav", "--out", "out")
    assert ledger.history.revision == revision
    pt.Project("out").export("spss")
    assert read_sav("out/coded.sav")[0]["nps"] == scores


def test_other_answers_in_the_folder_leave_no_stale_file():
    pt.Project("out").find_themes(EXAMPLE, export="spss")
    texts = ["The train was late", "My train was very late", "The train came late again"]
    write_csv("other.csv", [["text"], *([text] for text in texts)])
    run("themes", "other.csv", "--out", "out")
    assert read_sav("out/coded.sav")[0]["text"] == texts


def test_the_files_follow_a_question_into_its_own_folder(answers):
    write_csv("two.csv", [["good", "bad"], *zip(answers, reversed(answers), strict=True)])
    run("themes", "two.csv", "--text", "good", "--out", "out", *BOTH)
    run("themes", "two.csv", "--text", "good", "--text", "bad", "--out", "out")
    found = sorted(path.as_posix() for path in Path("out").rglob("coded.[sq]*"))
    assert found == ["out/good/coded.qdpx", "out/good/coded.sav"]


def test_apply_and_documents_export_too(answers):
    run("themes", EXAMPLE, "--out", "first")
    run("apply", "first", "examples/next-wave.csv", "--out", "next", *BOTH)
    assert len(read_sav("next/coded.sav")[0]["checked"]) == len(read_csv("next/coded.csv")) - 1
    Path("notes").mkdir()
    for n in range(6):
        Path(f"notes/{n}.txt").write_bytes("\r\n\r\n".join(answers[n::6]).encode())
    run("documents", "notes", "--clusters", 2, "--out", "docs", *BOTH)
    imported = read_qdpx("docs/coded.qdpx")
    assert [*imported.texts] == [f"{n}.txt" for n in range(6)] and imported.codings
    assert read_sav("docs/coded.sav")[0]["text"] == [*imported.texts.values()]


def test_an_export_that_cannot_be_made_is_refused_before_any_work(encoded):
    assert "Add --out" in run("themes", EXAMPLE, *BOTH, status=2).stderr
    assert "--cluster" in run("themes", EXAMPLE, *BOTH, "--cluster", "x", status=2).stderr
    with pytest.raises(pt.InputError, match="no export called 'stata'"):
        pt.Project("out").find_themes(EXAMPLE, export=["stata"])
    assert not encoded and not Path("out").exists()


def test_an_input_is_not_written_over(answers):
    Path("out").mkdir()
    pyreadstat.write_sav(pd.DataFrame({"why": answers}), "out/coded.sav")
    before = Path("out/coded.sav").read_bytes()
    run("themes", "out/coded.sav", "--out", "out")
    assert "is an input" in run("themes", "out/coded.sav", "--out", "out", *BOTH, status=2).stderr
    with pytest.raises(pt.PolythemeError, match="is an input"):
        pt.Project("out").export("spss")
    assert Path("out/coded.sav").read_bytes() == before


def test_nets_that_differ_by_a_full_stop_or_unicode_form_are_one():
    def nets():
        return [(net["name"], net["themes"]) for net in run_json(*command).get("nets", [])]

    command = ("themes", EXAMPLE, "--out", "out")
    nets()
    names = {1: "Café.", 2: "Cafe\u0301", 3: "ＣＡＦÉ"}
    edit_codebook("out", {id: {"parent": name} for id, name in names.items()})
    assert nets() == [("Café.", [1, 2, 3])]
    edit_codebook("out", {id: {"parent": "Café"} for id in names})
    assert nets() == [("Café", [1, 2, 3])]
    (question,) = pt.Project("out").questions
    question.group([4], "cafe\u0301.")
    assert [(net.name, net.themes) for net in question.result.nets] == [("Café", (1, 2, 3, 4))]
    codebook = {"Beds": {"parent": "Room"}, "Bathrooms": {"parent": "Room."}}
    own = pt.find_themes(question.result.texts, codebook=codebook, only_codes=True)
    assert [(net.name, net.themes) for net in own.nets] == [("Room", (1, 2))]
