import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polytheme import InputError
from polytheme.reading.files import read_table
from polytheme.reading.table import text_column

ANSWERS = [
    "The café was closed, sadly",
    'They said "soon"; it wasn’t',
    "Two lines\nin one cell",
    "Paid £20 for a cold room",
]
ROWS = [["id", "Why that score?", "score"], *([f"00{n}", a, "7"] for n, a in enumerate(ANSWERS))]


def as_csv(rows, **dialect):
    csv.writer(stream := io.StringIO(), **dialect).writerows(rows)
    return stream.getvalue()


@pytest.fixture
def read(tmp_path):
    def texts(content, name="a.csv", wanted=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        table = read_table(tmp_path / name, wanted)
        return table.column(text_column(table, wanted))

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
    ],
)
def test_titles_empty_rows_and_export_headers(read, rows):
    assert read(as_csv(rows)) == ANSWERS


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
        ("likes,dislikes\nthe big bed,the cold soup\n", "a.csv", "several.*'likes', 'dislikes'"),
        ("id,score\n1,5\n2,4\n", "a.csv", "no column of free text"),
        ("id,text\n1,fine\n2,good, but slow\n3,bad\n", "a.csv", "Line 3.*3 cells"),
        ('id,text\n1,fine\n2,"never closed\n3,bad\n', "a.csv", "line 3"),
        ('{"text": "a"}\n{"text": \n', "a.jsonl", "Line 2"),
        ("", "a.csv", "no records"),
        (b"PK\x03\x04" + bytes(range(256)) * 4, "a.csv", "not readable text"),
        ("x", "a.xlsx", "Save it as"),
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
    table = read_table(path)
    assert table.column(text_column(table, None)) == cells
