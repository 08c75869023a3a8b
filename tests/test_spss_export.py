from datetime import date, datetime, time

import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from synthetic import make_result, stay

from polytheme.errors import OutputError
from polytheme.findings import Column, study
from polytheme.model.theme import Net
from polytheme.output.spss_file import write_spss
from polytheme.reading.inputs import read_input
from polytheme.reading.packed import Packed
from polytheme.reading.table import Table
from polytheme.writing import write_whole


def read(path, **options):
    return pyreadstat.read_sav(path, output_format="dict", user_missing=True, **options)


def export(path, table, **columns):
    result = make_result({1: "Bed"}, [("A cold bed", {1: "bed"})] * table.size)
    write_spss(path, table, study(result, question="why", **columns))
    return read(path)


def table_of(headings, *columns):
    return Table("in.csv", headings, Packed(zip(*columns, strict=True)))


def test_themes_and_nets_are_labelled_and_missing_where_there_is_no_answer(tmp_path):
    studied = study(stay(), question="q", nets=[Net("Stay", (4, 7), 3)])
    write_spss(tmp_path / "a.sav", table_of(["q"], studied.result.texts), studied)
    data, meta = read(tmp_path / "a.sav")
    assert data == {
        "q": [*studied.result.texts],
        "coding_status": [1, 1, 1, 2, 3, 4],
        "theme_4": [1, 0, 1, 0, None, None],
        "theme_7": [1, 1, 0, 0, None, None],
        "theme_9": [0, 0, 0, 0, None, None],
        "net_1": [1, 1, 1, 0, None, None],
        "checked": [0, 0, 0, 0, None, None],
    }
    assert meta.column_labels[2:6] == ["breakfast", "wifi", "parking", "Stay (net)"]
    assert meta.variable_value_labels["net_1"] == {0: "Not mentioned", 1: "Mentioned"}
    assert meta.variable_value_labels["coding_status"][3] == "non-answer"


def test_a_tone_is_there_only_for_a_mention(tmp_path):
    rows = [("awful", {1: "awful"}), ("superb", {1: "superb"}), ("heron", {}), "n/a"]
    studied = study(make_result({1: "é" * 200}, rows), question="q")
    write_spss(tmp_path / "a.sav", table_of(["q"], studied.result.texts), studied)
    data, meta = read(tmp_path / "a.sav")
    tones = map(meta.variable_value_labels["tone_1"].get, data["tone_1"])
    assert [*tones] == ["negative", "positive", None, None]
    assert meta.column_names_to_labels["theme_1"] == "é" * 127


def test_the_users_own_variables_come_back_as_they_were(tmp_path):
    frame = pd.DataFrame(
        {
            "id": [7, 8, 9],
            "nps": [9, 10, 99],
            "größe": [1.25, -1, None],
            "region": ["N", "XX", "S"],
            "day": [13_992_566_400, 0, None],
            "spent": [108_000.5, 60, 0],
            "why": ["Lärm " * 99 + "😀", "", "ok"],
            "theme_1": [5, 6, 7],
        }
    )
    frame.loc[0, "region"] += " " * 11
    pyreadstat.write_sav(
        frame,
        tmp_path / "in.sav",
        column_labels={"nps": "How likely?", "why": "Why?"},
        variable_value_labels={
            "nps": {0: "None", 9: "Promoter", 10: "Promoter", 99: "Refused"},
            "region": {"N": "North", "XX": "Unknown"},
        },
        missing_ranges={
            "nps": [{"lo": 90, "hi": float("inf")}, -1],
            "größe": [-1],
            "region": ["XX"],
            "day": [0],
        },
        variable_format={"id": "N4", "größe": "DOLLAR9.2", "day": "EDATE10", "spent": "TIME11.1"},
        variable_measure={"nps": "ordinal", "größe": "scale", "region": "nominal"},
        variable_display_width={"why": 50},
    )
    export(tmp_path / "out.sav", read_input([tmp_path / "in.sav"], ["why"]).table)
    (old, before), (new, after) = (
        read(tmp_path / name, disable_datetime_conversion=True) for name in ("in.sav", "out.sav")
    )
    assert {name: new[name] for name in old} == old and new["theme_1_2"] == [1, 1, 1]
    for part in (
        *("column_names_to_labels", "variable_value_labels", "missing_ranges", "variable_measure"),
        *("original_variable_types", "variable_display_width"),
    ):
        for name in old:
            assert getattr(after, part).get(name) == getattr(before, part).get(name)


def test_files_that_disagree_on_a_code_give_their_labels(tmp_path):
    paths = [tmp_path / "a.sav", tmp_path / "b.sav"]
    for path, labels in zip(paths, [{1: "Yes", 2: "No"}, {1: "No", 2: "Yes"}], strict=True):
        frame = pd.DataFrame({"again": [1], "same": [2], "why": ["A cold bed"]})
        pyreadstat.write_sav(
            frame, path, variable_value_labels={"again": labels, "same": {2: "Two"}}
        )
    data, _ = export(tmp_path / "out.sav", read_input(paths, ["why"]).table)
    assert (data["again"], data["same"]) == (["Yes", "No"], [2, 2])


@pytest.mark.parametrize(
    ("cells", "values", "format"),
    [
        (["1", " 20", "", "NA"], [1, 20, None, None], "F8.0"),
        ([0.125, -3], [0.125, -3], "F8.3"),
        (["0,5", "12"], [0.5, 12], "F8.1"),
        (["007", "120"], ["007", "120"], "A3"),
        ([12345678901234567], ["12345678901234567"], "A17"),
        (["+4420", "1e5"], ["+4420", "1e5"], "A5"),
        (["1,2", "1", "2"], ["1,2", "1", "2"], "A3"),
        (["2", "None"], ["2", "None"], "A4"),
        ([True, "FALSE", None], [1, 0, None], "F1.0"),
        ([date(2026, 3, 4), "2026-03-05"], [date(2026, 3, 4), date(2026, 3, 5)], "DATE11"),
        (["13/3/2026", "1/2/2026"], [date(2026, 3, 13), date(2026, 2, 1)], "DATE11"),
        (["1/2/2026"], ["1/2/2026"], "A8"),
        (["3/14/2026 9:05"], [datetime(2026, 3, 14, 9, 5)], "DATETIME20"),
        ([time(9, 30)], [time(9, 30)], "TIME11"),
        (["a\0b", "c\ud800", None], ["a\ufffdb", "c\ufffd", ""], "A5"),
        (["", ""], ["", ""], "A1"),
    ],
)
def test_a_column_gets_the_type_of_its_values(tmp_path, cells, values, format):
    data, meta = export(tmp_path / "a.sav", table_of(["x"], cells))
    assert (data["x"], meta.original_variable_types["x"]) == (values, format)


def test_scale_points_get_labels_and_the_score_has_the_reports_missing_codes(tmp_path):
    cells = ["1 - Poor", "5 - Great", "9 - Refused", "99", "-99"]
    table = table_of(["sat", "other"], cells, cells)
    data, meta = export(tmp_path / "a.sav", table, score=Column("sat", [1, 5, None, None, None]))
    assert data["sat"] == data["other"] == [1, 5, 9, 99, -99]
    assert meta.variable_value_labels["sat"] == {1: "Poor", 5: "Great", 9: "Refused"}
    missing = {name: [its["lo"] for its in ranges] for name, ranges in meta.missing_ranges.items()}
    assert missing == {"sat": [-99, 9, 99], "other": [-99, 9]}


def test_headings_become_names_and_labels(tmp_path):
    headings = [
        "Why not?",
        "Why_not",
        "why not",
        "2nd choice",
        "by",
        "",
        "年齢",
        "é" * 40,
        "é" * 41,
    ]
    data, meta = export(tmp_path / "a.sav", table_of(headings, *[["a"]] * len(headings)))
    assert [*data][:7] == [
        "Why_not_2",
        "Why_not",
        "why_not_3",
        "v_2nd_choice",
        "v_by",
        "v_",
        "年齢",
    ]
    assert meta.column_labels[:9] == [heading or None for heading in headings]


@settings(max_examples=40)
@given(st.lists(st.text(max_size=70), min_size=1, max_size=4), st.integers(1, 2))
def test_any_headings_are_written(tmp_path_factory, headings, copies):
    headings *= copies
    table = table_of(headings, *([n] for n in range(len(headings))))
    data, _ = export(tmp_path_factory.getbasetemp() / "any.sav", table)
    assert [float(value) for (value,) in data.values()][:-3] == [*range(len(headings))]


def test_a_text_past_the_limit_goes_on_in_further_variables(tmp_path):
    long = "x" * 32_766 + " " + "Größe 😀 " * 4_000 + "end"
    data, meta = export(tmp_path / "a.sav", table_of(["why"], [long, "short"]))
    parts = [data[name] for name in ("why", "why_2", "why_3")]
    assert [*map("".join, zip(*parts, strict=True))] == [long, "short"]
    assert meta.column_labels[1] == "Part 2 of: why"


def test_a_file_that_cannot_be_written_is_an_output_error(tmp_path):
    def write(path):
        path.mkdir()
        export(path, table_of(["x"], [1]))

    with pytest.raises(OutputError, match="Cannot write"):
        write_whole({tmp_path / "a.sav": write})
