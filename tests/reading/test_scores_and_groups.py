"""Scores, weights and groups that would give wrong figures if they were read as they look."""

from datetime import date, datetime, time, timedelta

import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polytheme import InputError
from polytheme.project.stored_input import restore_input, store_input
from polytheme.reading.columns import read_dates, read_groups, read_numbers
from polytheme.reading.inputs import read_input
from polytheme.reading.packed import Packed
from polytheme.reading.table import Table

NPS = {n: "Detractor" if n < 7 else "Passive" if n < 9 else "Promoter" for n in range(11)}


def column(*cells):
    return Table("a.csv", ["x"], Packed([cell] for cell in cells))


def sav(path, values, labels=None, missing=None, format=None):
    frame = pd.DataFrame({"x": values, "why": ["The bed was cold"] * len(values)})
    pyreadstat.write_sav(
        frame,
        path,
        variable_value_labels={"x": labels} if labels else None,
        missing_ranges={"x": missing} if missing else None,
        variable_format={"x": format} if format else None,
    )
    return path


def table_of(*paths):
    """Read files, and return the table as a project gives it back."""
    given = read_input(paths, ["why"])
    stored = store_input(given)
    restored = restore_input(stored.parts)
    assert [*restored.table.rows()] == [*given.table.rows()]
    assert store_input(restored).digest == store_input(read_input(paths, ["why"])).digest
    return restored.table


@pytest.mark.parametrize(
    "labels",
    [
        NPS,
        {0: "Not at all", **dict.fromkeys(range(1, 10), ""), 10: "Extremely"},
        {0: "None", 1: " ", 2: ".", 3: "-", 5: "Not sure", 10: "Worst pain"},
        {n: str(10 - n) for n in range(11)},
    ],
)
def test_a_score_is_its_code_whatever_its_label(tmp_path, labels):
    table = table_of(sav(tmp_path / "a.sav", [*range(11)], labels))
    assert read_numbers(table, "x") == [*range(11)]
    assert "" not in table.column(0)


def test_codes_that_spss_declares_or_labels_as_missing_are_named_and_left_out(tmp_path):
    labels = {1: "Poor", 5: "Great", 0: "Not asked", 6: "Don't know / Refused", 7: "Skipped"}
    path = sav(tmp_path / "a.sav", [1, 5, 0, 6, 7, 7, 40, None], labels, [7, {"lo": 20, "hi": 50}])
    notices = []
    assert read_numbers(table_of(path), "x", notices.append) == [1, 5, *[None] * 6]
    assert notices == [
        'Treated as missing in "x": 7 "Skipped" in 2 rows, 0 "Not asked" in 1 row, '
        '40 in 1 row, 6 "Don\'t know" in 1 row.'
    ]


def test_the_dictionary_shows_that_a_scale_has_two_sides(tmp_path):
    path = sav(tmp_path / "a.sav", [-1, 1, 5], {-5: "Much worse", 5: "Much better"})
    assert read_numbers(table_of(path), "x") == [-1, 1, 5]


def test_codes_survive_stacking(tmp_path):
    (tmp_path / "c.csv").write_text("why,x\nThe bed was cold,3\nThe bed was warm,Best\n")
    first = sav(tmp_path / "a.sav", [0, 6, 9], NPS)
    second = sav(tmp_path / "b.sav", [7, 9, 10], {9: "Refused", 10: "Best"}, [9])
    table = table_of(first, tmp_path / "c.csv", second)
    assert read_numbers(table, "x") == [0, 6, 9, 3, 10, 7, None, 10]


def test_codes_that_change_under_one_label_are_another_input(tmp_path):
    digests = {
        store_input(read_input([sav(tmp_path / "a.sav", [code], NPS)], ["why"])).digest
        for code in (9, 10)
    }
    assert len(digests) == 2


@pytest.mark.parametrize(
    ("format", "seconds", "cell"),
    [
        ("EDATE10", 13_992_566_400, date(2026, 3, 11)),
        ("MOYR8", 13_991_702_400, date(2026, 3, 1)),
        ("DATETIME20", 13_992_566_461, datetime(2026, 3, 11, 0, 1, 1)),
        ("TIME8", 3_600, time(1)),
        ("TIME8", 108_000, timedelta(hours=30)),
    ],
)
def test_spss_dates_and_times(tmp_path, format, seconds, cell):
    assert table_of(sav(tmp_path / "a.sav", [seconds], format=format)).column(0) == [cell]


@pytest.mark.parametrize("word", [b"QQ", b"LL"])
def test_a_stray_byte_costs_one_character(tmp_path, word):
    path = tmp_path / "a.sav"
    frame = pd.DataFrame({"größe": [1, 2], "why": ["Café closed", "The cafQQ was shut"]})
    pyreadstat.write_sav(frame, path, variable_value_labels={"größe": {1: "groß", 2: "kLLin"}})
    path.write_bytes(path.read_bytes().replace(word, b"\xe9s"))
    given = read_input([path], ["why"])
    assert given.table.columns == ["größe", "why"]
    rows = [("groß", "Café closed"), ("kLLin", "The cafQQ was shut")]
    assert [*given.table.rows()] == [
        tuple(cell.replace(word.decode(), "\ufffds") for cell in row) for row in rows
    ]
    assert "1 value had bytes that are no text" in given.notices[1]


def test_spss_data_that_is_cut_short_is_refused(tmp_path):
    path = sav(tmp_path / "a.sav", [1, 2, 3])
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="cut short"):
        read_input([path])


@pytest.mark.parametrize(
    "cell",
    [
        *("99 - Refused", "9=Refused", "Refused (9)", "Not asked", "0 - Not applicable", "DK/NA"),
        *("-99", -99, 99, "98", 999.0, 97, -1, -9, "-77", "99 - Other", "Prefer not to say"),
        *("8. Don’t know", "(9) No answer", "Weiß nicht", "n/a - stayed 2 nights"),
    ],
)
def test_a_missing_value_code_is_no_score(cell):
    notices = []
    numbers = read_numbers(column("1 - Poor", 2, "4", "5 - Great", cell), "x", notices.append)
    assert numbers == [1, 2, 4, 5, None]
    assert notices[0].endswith("in 1 row.") and "nights" not in notices[0]


@pytest.mark.parametrize(
    ("cells", "left_out"),
    [
        ([0, 35, 97, 98, 99, 100], []),
        ([0, 35, 99, 100, 999, -99, -1], [999, -99, -1]),
        ([-5, -1, 0, 3, 5], []),
        ([-1, 0, 3, 5], []),
        ([-1, 0, 1], []),
        ([-1, 1], []),
        ([-5, -1, 5, -9, 99, -99], [-9, 99, -99]),
        ([-10, -9, -1, 4], []),
        ([-100, -99, 20, 99], []),
        ([0, 7, 8, 9, 10, -1, 99], [-1, 99]),
        ([12.5, 250, 999], []),
        ([0.4, 1.1, 2.7, -99, 999], [-99, 999]),
        ([99, 98, 99], []),
    ],
)
def test_the_scale_decides_whether_a_number_is_a_code(cells, left_out):
    assert read_numbers(column(*cells), "x") == [None if n in left_out else n for n in cells]


@given(st.sets(st.integers(-5, 5)), st.sampled_from([-5, -4, -3, -2]))
def test_no_point_of_a_two_sided_scale_is_lost(points, negative):
    cells = [*points, negative]
    assert read_numbers(column(*cells), "x") == cells


def test_words_on_a_scale_are_not_taken_for_reasons():
    cells = ["0 - None", "1 - Not sure at all", "2 - Declined", "3 - Missing a few", "None", ""]
    notices = []
    assert read_numbers(column(*cells), "x", notices.append) == [0, 1, 2, 3, None, None]
    assert notices == []


def test_a_skipped_question_is_no_date_and_no_segment():
    assert read_dates(column("2026-03-04", "-99"), "x") == [date(2026, 3, 4), None]
    assert read_groups(column("North", -99), "x") == ["North", None]


@pytest.mark.parametrize(
    "cells",
    [
        ["Web;App", "App;Web", "Web", "App", ""],
        ["Web;App;", "app; Web;", "Web;", "App;App", ";"],
        ["Web|App", "App | Web", "Web", "App", None],
        ["Web, App", "Web, App", "Web", "App", ""],
        ["Web,App", "App,Web", "Web", "App", "-99"],
        [["Web", "App"], '["App", "Web"]', "['Web']", "App", []],
    ],
)
def test_a_multi_select_column_gives_each_option(cells):
    both = ("App", "Web")
    assert read_groups(column(*cells), "x") == [both, both, "Web", "App", None]


@pytest.mark.parametrize(
    "option", ["Washington, DC", "Social (X, Facebook)", "Friends, family or colleagues"]
)
@pytest.mark.parametrize("mark", [";", ", "])
def test_an_option_keeps_its_own_comma(option, mark):
    cells = [f"{option}{mark}Web", option, "Web", f"Web{mark}Zoo", "Zoo"]
    assert read_groups(column(*cells), "x")[:2] == [(option, "Web"), option]


@pytest.mark.parametrize(
    "cells",
    [
        ["Smith, John", "Smith, Jane", "Jones, John", "James, Paul", "Taylor, James"],
        ["Washington, DC", "Washington", "Boston", "Seattle, Washington"],
        ["Washington, DC", "Washington", "Boston"],
        ["Austin, TX", "Dallas, TX", "Portland, OR", "Portland, ME", "TX"],
        ["Yes, often", "Yes, rarely", "Yes", "No"],
        ["$10,000 to $19,999", "$20,000 to $29,999", "Under $10,000"],
        ["1", "1,5", "2", "2,5", "5"],
        ["R&amp;D", "R&amp;B", "Sales; Europe"],
    ],
)
def test_values_that_only_hold_a_comma_stay_whole(cells):
    assert read_groups(column(*cells), "x") == cells


@given(st.lists(st.lists(st.sampled_from("ABCD"), unique=True)), st.sampled_from([";", ",", "|"]))
def test_any_choices_come_back(rows, mark):
    rows += [[option] for option in "ABCD"]
    groups = read_groups(column(*map(mark.join, rows)), "x")
    assert [[*(group or ())] for group in groups] == [*map(sorted, rows)]
