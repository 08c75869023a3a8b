import csv
import json
import re
import zipfile
from datetime import UTC, date, datetime, time, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape
from synthetic import from_marks, make_result, stay

from polytheme.errors import OutputError
from polytheme.findings import Column, Earlier, study
from polytheme.model.theme import Net, Theme
from polytheme.output import workbook, xlsx_book
from polytheme.output.coded_table import write_coded
from polytheme.output.records import to_json
from polytheme.output.terminal import listing
from polytheme.reading.packed import Packed
from polytheme.reading.table import Table
from polytheme.writing import write_whole

NETS = [Net("either", (4, 7), 3)]
HERONS = Theme(10, "herons", 3, (), (), (), ("We saw a heron",))


@pytest.fixture(scope="module")
def full():
    """Theme 1 is in 60 of 80 northern answers and none of 120 southern; theme 2 is everywhere."""
    marks = np.column_stack([np.arange(200) < 60, np.arange(200) % 2 == 0])
    return study(
        from_marks(marks),
        question="q",
        groups=[Column("region", ["north"] * 80 + ["south"] * 120)],
        score=Column("stars", [1] * 60 + [4, 4, 5, 5] * 35),
        weight=Column("w", [2] * 80 + [1] * 120),
        earlier=Earlier({1: 10, 2: 100}, 200),
        new=[HERONS],
    )


def table_of(studied):
    return Table("in.csv", ["q"], Packed([text] for text in studied.result.texts))


def sheets(path):
    return {sheet.title: list(sheet.values) for sheet in load_workbook(path)}


def write_cells(path, cells):
    studied = study(make_result({}, [""] * len(cells)), question="q")
    workbook.write_workbook(path, Table("in", ["cell"], Packed([cell] for cell in cells)), studied)


def test_the_listing_has_nets_and_themes_that_nothing_matched():
    assert listing(study(stay(), question="q", nets=NETS), 80).splitlines() == [
        "3 themes in 4 answers. An answer can have several; shares are of all the answers.",
        "",
        " id  count   share  theme",
        "net      3   75.0%  either",
        "  4      2   50.0%    breakfast",
        '                      "Good breakfast"',
        "  7      2   50.0%    wifi",
        '                      "slow wifi"',
        "  9      0    0.0%  parking",
        "",
        "Answers with no theme: 1",
        'Non-answers, such as "n/a": 1',
        "Blank rows: 1",
        "",
        "Accuracy is unmeasured, and shares do not allow for coding error. To measure it,",
        "check 100 random answers: use `polytheme review`, --check 100 with --out, or",
        "result.to_check(100) in Python.",
    ]


def test_the_listing_has_findings_only(full):
    page = listing(full, 200)
    assert "  1     60   42.9%  theme 1" in page
    assert "The base is 200 answers, an effective sample of 178." in page
    assert '"theme 1" comes up more where region is north' in page
    assert "Mean 1.00 in the 60 answers with it, against 4.50 in the 140 without" in page
    assert "30.0% of 200 answers now, against 5.0% of 200 before" in page
    assert "herons (3 answers)" in page
    assert '"theme 2"' not in page


def test_documents_are_called_documents_and_escapes_stay_text():
    studied = study(stay(), question="q", noun="document", nets=[Net("\x1b[2J", (4,), 2)])
    page = listing(studied, 80)
    assert "Documents with no text to read: 2" in page
    assert "answer" not in page.lower()
    assert "\x1b" not in page


def test_json_gains_keys_only_for_what_was_asked():
    assert list(json.loads("".join(to_json(study(stay(), question="q"))))) == [
        *("question", "answers", "themes", "reliability", "methods", "rows")
    ]
    studied = study(stay(), question="q", nets=NETS, sources="abcdef", summaries={7: "Slow."})
    output = json.loads("".join(to_json(studied)))
    assert output["rows"][1] == {
        "text": studied.result.texts[1],
        "themes": [7],
        "status": "coded",
        "evidence": [{"theme": 7, "start": 3, "end": 19, "score": 0.9}],
        "nets": ["either"],
        "source": "b",
    }
    assert [theme.get("summary") for theme in output["themes"]] == [None, "Slow.", None]
    assert (output["nets"][0]["count"], output["nets"][0]["share"]) == (3, 0.75)


def test_json_has_every_figure(full):
    output = json.loads("".join(to_json(full)), parse_constant=pytest.fail)
    assert (output["themes"][0]["share"], output["themes"][0]["weighted_share"]) == (0.3, 0.4286)
    north = output["breakdowns"][0]["segments"][1]
    assert (north["name"], north["base"], north["shares"][0]["share"]) == ("north", 80, 0.75)
    assert [move["significant"] for move in output["moved"]] == [True, False]
    assert sorted(finding["kind"] for finding in output["findings"]) == ["score", "segment", "wave"]
    assert (output["tests"], output["new"][0]["name"]) == (6, "herons")


def test_the_csv_and_the_first_sheet_are_one_table(tmp_path):
    studied = study(stay(), question="q", nets=NETS)
    table = Table(
        "in.csv", ["wifi", "day"], Packed([f"00{n}", date(2025, 1, 1 + n)] for n in range(6))
    )
    write_coded(tmp_path / "coded.csv", table, studied)
    workbook.write_workbook(tmp_path / "coded.xlsx", table, studied)
    with (tmp_path / "coded.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[0][-2:] == ["checked", "polytheme ref"]
    assert [row[:-2] for row in rows[:2]] == [
        ["wifi", "day", "status", "themes", "breakfast", "wifi (coded)", "parking", "either"],
        ["000", "2025-01-01", "coded", "breakfast; wifi", "1", "1", "0", "1"],
    ]
    book = sheets(tmp_path / "coded.xlsx")
    assert list(book) == ["Coded", "Themes", "Evidence", "Notes"]
    shown = [["" if cell is None else str(cell) for cell in row] for row in book["Coded"]]
    assert [[cell.removesuffix(" 00:00:00") for cell in row] for row in shown] == rows
    assert book["Themes"][4][:5] == ("net", "either", 3, 4, 0.75)
    assert book["Evidence"][3] == (2, 7, "wifi", "The wifi dropped", 3, 19, 0.9)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["coded.csv", "coded.xlsx"]


def test_breakdowns_get_sheets(full, tmp_path):
    workbook.write_workbook(tmp_path / "b.xlsx", table_of(full), full)
    book = sheets(tmp_path / "b.xlsx")
    assert list(book)[3:] == ["Findings", "Breakdowns", "Score", "Moved", "New", "Notes"]
    north = book["Breakdowns"][3]
    assert north[:7] + north[-2:] == ("region", "north", 1, "theme 1", 60, 80, 0.75, 80, "higher")
    assert book["Score"][1][:7] == pytest.approx((1, "theme 1", 1, 60, 4.5, 140, -3.5))
    assert [row[-1] for row in book["Moved"]] == ["finding", "higher", None]


def test_cells_keep_their_type_or_else_every_character(tmp_path):
    same = ["007", "1e5", " a\nb ", 999_999_999_999_999, -3, 0.1, True, "<r>x</r>"]
    same += [datetime(2025, 1, 2, 3, 4, 5), time(9, 30), timedelta(hours=30)]
    as_text = [
        (12345678901234567890, "12345678901234567890"),
        (date(1850, 1, 2), "1850-01-02"),
        (datetime(2025, 1, 2, tzinfo=UTC), "2025-01-02 00:00:00+00:00"),
        (["é", {"a": 1}], '["é", {"a": 1}]'),
        (float("inf"), "inf"),
        ("a\ud800", "a?"),
    ]
    write_cells(tmp_path / "b.xlsx", same + [cell for cell, _ in as_text])
    read = [row[0] for row in sheets(tmp_path / "b.xlsx")["Coded"][1:]]
    expected = same + [text for _, text in as_text]
    assert [(cell, type(cell)) for cell in read] == [(cell, type(cell)) for cell in expected]


def test_text_is_never_a_formula_or_a_link(tmp_path):
    cells = ["=1+1", "{=SUM(A1)}", "+1", "@x", "https://example.com", "mailto:guest@example.com"]
    write_cells(tmp_path / "b.xlsx", cells)
    assert [row[0] for row in sheets(tmp_path / "b.xlsx")["Coded"][1:]] == cells
    with zipfile.ZipFile(tmp_path / "b.xlsx") as book:
        assert not re.search(b"<f[ >]|hyperlink", book.read("xl/worksheets/sheet1.xml"))


@settings(max_examples=25)
@given(st.lists(st.text(min_size=1), min_size=1))
def test_any_text_comes_back(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "any.xlsx"
    write_cells(path, cells)
    assert [unescape(row[0]) for row in sheets(path)["Coded"][1:]] == cells


def test_a_cell_that_is_too_long_is_whole_on_another_sheet(tmp_path):
    fits, long = "x" * 32_767, "😀" * 17_000 + "end"
    write_cells(tmp_path / "b.xlsx", [fits, long])
    book = sheets(tmp_path / "b.xlsx")
    assert book["Coded"][1][0] == fits
    assert book["Coded"][2][0].endswith("whole on the sheet Long cells]")
    assert [row[:3] for row in book["Long cells"][1:]] == [("Coded", "A3", 1), ("Coded", "A3", 2)]
    assert "".join(row[3] for row in book["Long cells"][1:]) == long


def test_rows_and_columns_past_the_limits_go_on_to_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx_book, "MOST_ROWS", 4)
    monkeypatch.setattr(xlsx_book, "MOST_COLUMNS", 4)
    studied = study(stay(), question="q")
    workbook.write_workbook(tmp_path / "b.xlsx", table_of(studied), studied)
    book = sheets(tmp_path / "b.xlsx")
    assert [row[:2] for row in book["Coded 2"]] == [("wifi", "parking"), (1, 0), (1, 0), (0, 0)]
    assert [row[1] for row in book["Coded 3"]] == ["status", "uncoded", "non-answer", "blank"]
    assert "Coded 5" not in book


def test_a_workbook_that_cannot_be_written_is_an_output_error(tmp_path):
    studied = study(stay(), question="q")

    def write(path):
        path.mkdir()
        workbook.write_workbook(path, table_of(studied), studied)

    with pytest.raises(OutputError, match="Cannot write"):
        write_whole({tmp_path / "b.xlsx": write})
