"""Tables with more rows than one packed block holds, and than the layout is judged from."""

import json
import tracemalloc

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polytheme as pt
from polytheme.reading import packed
from polytheme.reading.inputs import read_input

COUNT = 7000
ROWS = [(str(n), f"The answer numbered {n} is here") for n in range(COUNT)]
LINES = [",".join(row) for row in ROWS]


def read(path, lines, encoding="utf-8"):
    path.write_text("\r\n".join(lines), encoding=encoding, newline="")
    return read_input([path])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_title_a_late_repeat_of_the_header_and_a_total_are_left_out(tmp_path, encoding):
    lines = ["Survey", "", "id,text", *LINES[:6000], "id,text", *LINES[6000:], "", "Total,7000"]
    given = read(tmp_path / "a.csv", lines, encoding)
    assert list(given.table.rows()) == ROWS
    assert len(given.notices) == 4
    assert given.sources[-1].endswith(f"a.csv:{COUNT + 4}")
    assert given.record_ids[-1].endswith(f"a.csv:{COUNT}")


def test_a_column_that_fills_only_at_the_end_is_kept(tmp_path):
    table = read(tmp_path / "a.csv", ["id,text,,", *LINES, "7000,Café au lait 😀,late"]).table
    assert table.columns == ["id", "text", "column 3"]
    assert table.column(2) == [""] * COUNT + ["late"]
    assert table.column(1)[-1] == "Café au lait 😀"


@pytest.mark.parametrize(
    ("last", "message"), [("7000,one,too many", "Line 7002 "), ('7000,"never closed', "line 7002 ")]
)
def test_a_fault_in_the_last_line_is_named(tmp_path, last, message):
    with pytest.raises(pt.InputError, match=message):
        read(tmp_path / "a.csv", ["id,text", *LINES, last])


def test_a_key_of_only_the_last_json_record_is_a_column(tmp_path):
    records = [*({"text": text} for _, text in ROWS), {"late": 1, "text": "The last one is here"}]
    table = read(tmp_path / "a.jsonl", map(json.dumps, records)).table
    assert list(table.rows()) == [*((text, None) for _, text in ROWS), (records[-1]["text"], 1)]


def test_parquet_is_read_in_batches(tmp_path):
    columns = dict(zip(["id", "text"], zip(*ROWS, strict=True), strict=True))
    pq.write_table(pa.table(columns), tmp_path / "a.parquet", row_group_size=3000)
    assert list(read_input([tmp_path / "a.parquet"]).table.rows()) == ROWS


def test_a_wide_table_is_held_in_less_than_its_file(tmp_path):
    lines = [
        line + "".join(f",{n * column % 977}" for column in range(20))
        for n, line in enumerate(LINES)
    ]
    read(tmp_path / "a.csv", [",".join(["id", "text", *(f"q{n}" for n in range(20))]), *lines])
    tracemalloc.start()
    given = read_input([tmp_path / "a.csv"], ["text"])
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert given.table.size == COUNT
    assert held < (tmp_path / "a.csv").stat().st_size


@given(st.lists(st.lists(st.one_of(st.none(), st.integers(), st.text(max_size=3)), max_size=4)))
def test_packed_rows_come_back_filled_out(rows):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(packed, "_BLOCK_ROWS", 3)
        cells = packed.Packed(rows, "blank")
    assert len(cells) == len(rows)
    for place in range(5):
        assert list(cells.column(place)) == [[*row, *["blank"] * 5][place] for row in rows]
