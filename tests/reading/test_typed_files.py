import datetime as dt
import json
import zipfile
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from commands import run
from hypothesis import given
from hypothesis import strategies as st
from samples import ANSWERS, ROWS, chosen, saved
from spreadsheets import read_table

from polytheme import InputError
from polytheme.reading.columns import read_numbers
from polytheme.reading.inputs import read_input

WHY = {"Why that score?": ANSWERS}
RECORDS = [{"id": f"00{n}", "why": answer, "score": n} for n, answer in enumerate(ANSWERS)]
FRAME = pd.DataFrame(RECORDS)
ORIENTS = ["records", "columns", "index", "split", "table"]


def workbook(path, edit=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    edit(book)
    book.save(path / "a.xlsx")
    return [path / "a.xlsx"]


def test_a_sheet_keeps_its_values_and_loses_its_title_and_total(tmp_path):
    when = [dt.date(2027, 1, 2), dt.datetime(2027, 1, 2, 9, 30), dt.time(9, 30), None]
    body = [[n, ANSWERS[n], when[n], [7, 0.5, True, "007"][n]] for n in range(4)]
    table = [["id", "Why?", "when", "x"], *body[:2], [], *body[2:], ["Total", None, None, 7.5]]
    rows = [["Guest survey"], [], *([None, *row] for row in table), [], ["Source: front desk"]]

    def pad(book):
        for cell in book["Data"]["B"]:
            cell.number_format = "000"

    given = read_input(workbook(tmp_path, pad, Data=rows))
    assert given.table.columns == ["id", "Why?", "when", "x"] and given.questions == [1]
    assert [*map(list, given.table.rows())] == [[f"00{n}", *row[1:]] for n, row in enumerate(body)]
    assert type(given.table.column(3)[0]) is int
    assert "'Guest survey'" in given.notices[1]
    assert "'Total 7.5', 'Source: front desk'" in given.notices[2]


def test_the_sheet_with_the_answers_is_chosen(tmp_path):
    def hide(book):
        book["Old"].sheet_state = "hidden"

    paths = workbook(
        tmp_path,
        hide,
        Start=[["About this file"], ["It was exported from the survey tool."]],
        Codebook=[["variable", "meaning"], ["id", "The number of the guest"]],
        Counts=[["score", "n"], [7, 4]],
        Empty=[],
        Old=ROWS[:2],
        Data=ROWS,
    )
    given = read_input(paths)
    assert chosen(given) == WHY and "('Data'): 4 rows" in given.notices[0]
    assert "did not read 'Start', 'Codebook', 'Counts'" in given.notices[1]
    assert read_input(paths, sheet="old").table.size == 1
    with pytest.raises(InputError, match=r"no sheet called 'x'.*'Data'"):
        read_input(paths, sheet="x")


def test_sheets_are_stacked_only_if_their_headers_agree(tmp_path):
    paths = workbook(tmp_path, May=ROWS[:3], June=[row[::-1] for row in [ROWS[0], *ROWS[3:]]])
    given = read_input(paths)
    assert chosen(given) == WHY and given.sources[3] == f"{paths[0]}:June:3"
    paths = workbook(tmp_path, Guests=ROWS, Staff=[["n", "comment"], [1, "The rota is unfair"]])
    with pytest.raises(InputError, match=r"'Guests', 'Staff'.*--sheet"):
        read_input(paths)
    assert chosen(read_input(paths, ["Comment"])) == {"comment": ["The rota is unfair"]}


def test_a_workbook_that_is_cut_short_locked_or_huge(tmp_path):
    (path,) = workbook(tmp_path, Data=ROWS)
    whole = path.read_bytes()
    with pytest.raises(InputError, match=r"10,000,000,000 cells.*NTP1000000"):
        read_input(workbook(tmp_path, lambda book: book["Data"].cell(10**6, 10**4, "x"), Data=ROWS))
    with pytest.raises(InputError, match="cut short"):
        read_input([saved(path, whole[:2000])])
    locked = b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le")
    with pytest.raises(InputError, match="has a password"):
        read_input([saved(path, locked)])
    with zipfile.ZipFile(saved(path, whole), "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/padding.xml", bytes(101_000_000))
    with pytest.raises(InputError, match="unpacks to 101 MB"):
        read_input([path])


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        *(FRAME.to_json(orient=orient) for orient in ORIENTS),
        FRAME.to_json(orient="records", lines=True),
        FRAME.to_json(orient="table", index=False),
        json.dumps(FRAME.to_dict("list")),
        json.dumps([list(FRAME), *FRAME.to_numpy().tolist()]),
        json.dumps({"status": "ok", "tags": ["new"], "errors": [], "data": {"items": RECORDS}}),
        json.dumps(RECORDS[:2]) + "\n" + json.dumps(RECORDS[2:]),
        "".join(json.dumps(record, indent=2) for record in RECORDS),
    ],
)
def test_json_layouts(tmp_path, content, name):
    given = read_input([saved(tmp_path / name, content)])
    assert chosen(given) == {"why": ANSWERS}
    assert [list(row[-3:]) for row in given.table.rows()] == [list(r.values()) for r in RECORDS]


@pytest.mark.parametrize(
    ("value", "columns"),
    [
        (ANSWERS, ["text"]),
        ({"count": 4, "answers": ANSWERS}, ["text"]),
        (dict(zip("abcd", ANSWERS, strict=True)), ["index", "text"]),
        ({f"r{n}": {"a": n, "text": a} for n, a in enumerate(ANSWERS)}, ["index", "a", "text"]),
        ([{"by": {"id": 1}, "said": {"text": a}} for a in ANSWERS], ["by.id", "said.text"]),
        ([{"sku": 1, "reviews": [{"text": a} for a in ANSWERS]}], ["sku", "reviews.text"]),
        (list(enumerate(ANSWERS)), ["column 1", "column 2"]),
    ],
)
def test_json_of_strings_keys_and_nested_objects(tmp_path, value, columns):
    given = read_input([saved(tmp_path / "a.json", json.dumps(value))])
    assert given.table.columns == columns and chosen(given) == {columns[-1]: ANSWERS}


def test_one_json_record(tmp_path):
    record = {"text": "The bed was cold", "labels": ["bed and board"]}
    for name in ("a.json", "a.jsonl"):
        given = read_input([saved(tmp_path / name, json.dumps(record))])
        assert [*map(list, given.table.rows())] == [list(record.values())]


@given(st.lists(st.text(), min_size=1, max_size=6), st.sampled_from(ORIENTS))
def test_any_frame_is_read_back_from_json(tmp_path_factory, texts, orient):
    content = pd.DataFrame({"n": range(len(texts)), "text": texts}).to_json(orient=orient)
    path = saved(tmp_path_factory.getbasetemp() / "frame.json", content)
    assert chosen(read_input([path], ["text"])) == {"text": texts}


def test_a_stray_cell_is_named_and_a_stray_format_is_harmless(tmp_path):
    def bold(book):
        book["Data"]["CZ900000"].font = openpyxl.styles.Font(bold=True)

    assert chosen(read_input(workbook(tmp_path, bold, Data=ROWS))) == WHY
    paths = workbook(tmp_path, lambda book: book["Old"].cell(900_000, 104, "x"), Data=ROWS, Old=[])
    with pytest.raises(InputError, match=r"'Old'.*out to CZ900000\."):
        read_input(paths)
    assert chosen(read_input(paths, sheet="Data")) == WHY


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".sav"])
def test_a_question_that_most_skipped(tmp_path, suffix):
    said = [*ANSWERS[:2], *[-99 if suffix == ".xlsx" else "-99"] * 38]
    others = [f"Room {n} was cold at night" for n in range(40)]
    frame, path = pd.DataFrame({"comment": others, "Q2_4_TEXT": said}), tmp_path / f"a{suffix}"
    if suffix == ".sav":
        pyreadstat.write_sav(frame, path)
    else:
        (frame.to_csv if suffix == ".csv" else frame.to_excel)(path, index=False)
    assert chosen(read_input([path])) == {"comment": others, "Q2_4_TEXT": said}


@pytest.mark.usefixtures("scratch")
def test_parquet_decimals_keep_their_digits_in_the_coded_tables():
    paid = ["12345678901234567.89", "0.123456789012345678", "-19.99", "12345678901234567890"]
    pq.write_table(pa.table({"text": ANSWERS, "paid": [*map(Decimal, paid)]}), "a.parquet")
    run("themes", "a.parquet", "--out", "out")
    for name in ("coded.csv", "coded.xlsx"):
        cells = [Decimal(str(row[1])) for row in read_table(f"out/{name}")[1:]]
        assert cells == [*map(Decimal, paid)]


def test_parquet(tmp_path):
    columns = {
        "who": [{"id": "007"}, None],
        "text": ANSWERS[:2],
        "when": pa.array([1_500_000_000_000_000_001, None], pa.timestamp("ns")),
        "paid": [Decimal("1.50"), Decimal("2.00")],
        "x": [float("nan"), 0.5],
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    given = read_input([tmp_path / "a.parquet"])
    assert given.table.columns == ["who.id", "text", "when", "paid", "x"] and given.questions == [1]
    assert list(given.table.rows()) == [
        ("007", ANSWERS[0], dt.datetime(2017, 7, 14, 2, 40), 1.5, None),
        (None, ANSWERS[1], None, 2, 0.5),
    ]


def test_spss(tmp_path):
    texts = ["Größe und Lärm. " * 40 + "Ende", "The bed was cold", ""]
    frame = pd.DataFrame({"id": [7, 8, None], "q1": [1, 5, 99], "q2": texts})
    pyreadstat.write_sav(
        frame,
        tmp_path / "a.sav",
        column_labels={"q2": "Why?"},
        variable_value_labels={"q1": {1: "Not likely at all", 99: "Don't know"}},
        variable_format={"id": "N3"},
    )
    given = read_input([tmp_path / "a.sav"])
    assert chosen(given) == {"q2": texts} and given.table.wording(2) == "Why?"
    assert given.table.column(0) == ["007", "008", None]
    assert given.table.column(1) == ["Not likely at all", 5, "Don't know"]
    assert read_numbers(given.table, "q1") == [1, 5, None]
