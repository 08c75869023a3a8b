import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ANSWERS, ROWS, as_csv

from polytheme import InputError
from polytheme.reading.inputs import read_input


@pytest.fixture
def read(tmp_path):
    def texts(content, name="a.csv", wanted=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        given = read_input([tmp_path / name], [wanted] if wanted else [])
        (place,) = given.questions
        return given.table.column(place)

    return texts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_separators_and_encodings(read, separator, encoding):
    assert read(as_csv(ROWS, delimiter=separator).encode(encoding)) == ANSWERS


@pytest.mark.parametrize(
    "rows",
    [
        [["Guest survey"], [], *ROWS],
        [["Guest survey", "", ""], ["Exported", "2027-01-02", ""], *ROWS],
        [ROWS[0], [], *ROWS[1:3], ["", "", ""], *ROWS[3:], []],
        [[*row, "", ""] for row in ROWS],
        ROWS[1:],
        [["id", "Q1", "Q2"], ROWS[0], ['{"ImportId":"QID1_TEXT"}'] * 3, *ROWS[1:]],
        [ROWS[0], ["", "Open-Ended Response", "Response"], *ROWS[1:]],
        [[row[1]] for row in ROWS],
        [[answer] for answer in ANSWERS],
        [["Responses", "", ""], [], *ROWS],
        [["Survey", "Guests"], ["Author", "Ann"], [], *(row[:2] for row in ROWS)],
        [["Exported:", "2027-01-02"], *(row[:2] for row in ROWS)],
        [["Guest", "", "Rating"], *ROWS],
        [["Comments", ""], *(row[1:] for row in ROWS[1:])],
        [ROWS[0], ["", "", "(points)"], *ROWS[1:]],
        [["id", "Q1", "Q2"], *ROWS],
        [*ROWS[:3], ROWS[0], *ROWS[3:]],
        [*ROWS, ["Total", "", "28"]],
        [*ROWS, [], ["", "Average", "7"], ["Collected at the desk in March."]],
        [*ROWS, ["Note: rooms", " meals", " staff", " and more"]],
        [*(row[1:] for row in ROWS), ["Total", "28"], [], ["Collected at the desk in March."]],
        [["# Exported: 2027-01-02"], *([row[1]] for row in ROWS), [], ["Source: front desk"]],
        [["Our guests in March"], [], *([row[1]] for row in ROWS)],
    ],
)
def test_titles_empty_rows_and_export_headers(read, rows):
    assert read(as_csv(rows)) == ANSWERS


@pytest.mark.parametrize("last", ["Average", "#1 in town", "Note: the lift broke", "Total mess"])
def test_a_last_answer_is_no_footer(read, last):
    assert read(as_csv([*ROWS, ["", last, ""]])) == [*ANSWERS, last]
    assert read(as_csv([*(row[1:] for row in ROWS), [last, "3"]])) == [*ANSWERS, last]


def test_answers_after_one_that_looks_like_an_id_are_kept(read):
    assert read("comment\n10/10\nToo cold\nToo loud") == ["10/10", "Too cold", "Too loud"]
    texts = ["第3天的房间很冷", "服务员的态度很好"]
    assert read(as_csv([["评论", "分数"], *([text, 5] for text in texts)])) == texts


def test_one_typed_column_keeps_its_commas_and_quotes(read):
    lines = ["Good, but slow", "Cheap, cheerful", '"Fresh" fish, they said', '12" pizza, cold']
    assert read("\n".join(["answer", *lines])) == lines


def test_a_typed_table_may_have_spaces_after_its_commas(read):
    lines = [f"{n}, the bed was {n} feet long" for n in range(5)]
    assert read("\n".join(["id, Why?", *lines])) == [line[3:] for line in lines]


def test_a_column_is_found_in_any_case(read):
    assert read(as_csv(ROWS), wanted="ID ") == ["000", "001", "002", "003"]


def test_a_long_multiple_choice_answer_is_not_free_text(read):
    choice = "I would recommend it to a friend or a colleague"
    texts = [f"cold {a} {b}" for a in ("tea", "soup", "room") for b in ("again", "today", "there")]
    assert read(as_csv([["Recommend?", "Why?"], *([choice, text] for text in texts)])) == texts


def test_json_lines_and_text(read):
    records = [{"labels": ["a b c"], "text": "Line\u2028break is fine"}, {"labels": []}]
    lines = "\r\n\r\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    assert read(lines, "a.jsonl") == ["Line\u2028break is fine", None]
    assert read("One, two\r\n\r\nThree\r\n", "a.TXT") == ["One, two", "Three"]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("room,meal\nbig,cold\nsmall,hot\n", "a.csv", "several.*'room', 'meal'.*--text"),
        ("id,score\n1,5\n2,4\n", "a.csv", "no column of free text"),
        ("id,text\n1,fine\n2,good, but slow\n3,bad\n", "a.csv", "Line 3.*3 cells"),
        ('id,text\n1,fine\n2,"never closed\n3,bad\n', "a.csv", "line 3"),
        ('{"text": "a"}\n{"text": \n', "a.jsonl", "Line 2"),
        ("", "a.csv", "no records"),
        (b"PK\x03\x04" + bytes(range(256)) * 4, "a.csv", "not readable text"),
        ("x", "a.rtf", "Save it as"),
        ("x", "a.xlsx", "cannot be read as a workbook"),
        ("x", "a.sav", "cannot be read as SPSS"),
        ("x", "a.parquet", "cannot be read as Parquet"),
        ("x", "a.srt", "cannot be read as captions"),
        ("%PDF-1.4\n1 0 obj", "a.pdf", "cut short"),
        ("%PDF-1.4\n1 0 obj", "a.docx", "starts like a PDF"),
        ("%PDF-1.4\n1 0 obj", "a.txt", "starts like a PDF"),
        ("<!DOCTYPE html><p>Sign in, please", "a.csv", "a web page"),
        ('[{"id": 1, "text": "a b c"}]', "a.csv", "holds JSON"),
        ("id,text\n1,fine\n", "a.json", "Line 1"),
        ('[\n{"text": "a"},\n{"text": "b', "a.json", "Line 3"),
        ('{"data": []}', "a.json", "no records"),
        pytest.param("[" * 150 + "]" * 150, "a.json", "100 levels", id="nested"),
        pytest.param(
            "[" * 500_000 + "]" * 500_000, "a.json", "100 levels", id="nested-past-the-stack"
        ),
        pytest.param("<div>" * 5000 + "deep", "a.html", "nested too deeply", id="nested-page"),
        pytest.param("id,text\n1," + "a " * 2_600_000, "a.csv", "Line 2.*5,000,000", id="cell"),
        pytest.param("a " * 2_600_000, "a.txt", "5,000,000", id="line"),
    ],
)
def test_what_cannot_be_read_names_the_cause(read, content, name, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


CELLS = st.text("ab ,;|\t\"\n'", max_size=12).map(lambda cell: "a" + cell)


@given(st.lists(CELLS, min_size=1, max_size=8), st.sampled_from(",;\t"), st.booleans())
def test_any_written_cells_are_read_back(tmp_path_factory, cells, separator, alone):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    rows = [["id", "text"], *enumerate(cells)]
    dialect = {"delimiter": "," if alone else separator}
    path.write_bytes(as_csv([row[alone:] for row in rows], **dialect).encode())
    given = read_input([path])
    assert [given.table.column(place) for place in given.questions] == [cells]
