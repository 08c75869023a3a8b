from datetime import date, datetime

from hypothesis import given, settings
from hypothesis import strategies as st
from qdpx import read_qdpx
from synthetic import make_result, stay

from polytheme.findings import study
from polytheme.findings.studies import Heading
from polytheme.model.theme import Net
from polytheme.output.qdpx_file import write_qdpx
from polytheme.reading.packed import Packed
from polytheme.reading.table import Table


def export(path, result, columns=(), **settings):
    columns = [("q", result.texts), *columns]
    cells = Packed(zip(*(values for _, values in columns), strict=True))
    table = Table("in.csv", [name for name, _ in columns], cells)
    write_qdpx(path, table, study(result, question="q", **settings))
    return read_qdpx(path)


def test_answers_are_sources_with_coded_spans_under_a_code_tree(tmp_path):
    project = export(tmp_path / "a.qdpx", stay(), nets=[Net("Stay", (4, 7), 3)])
    assert project.codes == {
        "Stay": (None, None),
        "breakfast": ("Stay", "For example:\nGood breakfast"),
        "wifi": ("Stay", "For example:\nslow wifi"),
        "parking": (None, None),
    }
    assert project.texts == {f"Row {n}": text for n, text in enumerate(stay().texts[:5], 1)}
    assert project.codings == [
        ("Row 1", "breakfast", "Good breakfast"),
        ("Row 1", "wifi", "slow wifi"),
        ("Row 2", "wifi", "The wifi dropped"),
        ("Row 3", "breakfast", "Cold café breakfast"),
    ]
    assert project.cases["Row 5"] == {"status": "non-answer"}
    export(tmp_path / "b.qdpx", stay(), nets=[Net("Stay", (4, 7), 3)])
    assert (tmp_path / "a.qdpx").read_bytes() == (tmp_path / "b.qdpx").read_bytes()


def test_tones_are_codes_on_the_same_spans_and_no_two_codes_share_a_name(tmp_path):
    rows = [("awful and superb", {1: "awful", 2: "superb"})]
    result = make_result({1: "Negative", 2: "Staff\x0b<&>"}, rows)
    project = export(tmp_path / "a.qdpx", result, nets=[Net("negative", (1,), 1)])
    assert [coding[1:] for coding in project.codings] == [
        ("Negative", "awful"),
        ("Negative (3)", "awful"),
        ("Staff <&>", "superb"),
        ("Positive", "superb"),
    ]
    assert project.codes["Positive"][0] == "Sentiment"


def test_other_columns_are_the_variables_of_cases(tmp_path):
    columns = [
        ("id", ["007", "010"]),
        ("age", ["34", ""]),
        ("weight", [1e-7, 2]),
        ("member", [True, False]),
        ("day", [date(2026, 3, 4), "2026-03-05"]),
        ("end", [datetime(2026, 3, 4, 9), None]),
        ("sat", ["5 - Great", "2"]),
        ("status", ["a\x01<b>", None]),
    ]
    result = make_result({1: "Bed"}, [("bed", {1: "bed"})] * 2)
    heading = Heading(rows=["a/b", "A/b"], has_ids=True)
    project = export(tmp_path / "a.qdpx", result, columns, heading=heading)
    assert [*project.types.values()] == [
        *("Text", "Integer", "Float", "Boolean", "Date", "DateTime", "Text", "Text", "Text")
    ]
    assert [*project.cases["a-b"].values()] == [
        *("007", "34", "0.0000001", "true", "2026-03-04", "2026-03-04T09:00:00", "5 - Great"),
        *("a <b>", "coded"),
    ]
    assert "age" not in project.cases["A-b (2)"]


@settings(max_examples=60)
@given(st.text(st.sampled_from("\r\n\r\n😀é\0\x1b\ufeff\ud800\uffff <&")), st.text())
def test_a_span_is_its_words_whatever_stands_before_it(tmp_path_factory, before, after):
    result = make_result({1: "Bed"}, [(f"{before}cold\r\n😀 bed{after}", {1: "cold\r\n😀 bed"})])
    project = export(tmp_path_factory.getbasetemp() / "any.qdpx", result, [(after, [before])])
    assert project.codings == [("Row 1", "Bed", "cold\n😀 bed")]
    assert "\r" not in project.texts["Row 1"]


def test_a_project_without_themes_or_answers_is_valid(tmp_path):
    assert export(tmp_path / "a.qdpx", make_result({}, [("A heron", {})])).codes == {}
    assert export(tmp_path / "a.qdpx", make_result({}, [""])).texts == {}
