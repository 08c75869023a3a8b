from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polytheme import InputError
from polytheme.reading.columns import read_codes, read_dates, read_groups, read_numbers
from polytheme.reading.packed import Packed
from polytheme.reading.table import Table, cell_text


def read(reader, *cells):
    return reader(Table("a.csv", ["x"], Packed([cell] for cell in cells)), "X")


def test_groups():
    cells = ["new  york ", "New York", "New York", "ＮＥＷ York.", "", None, 2.0, "2", "None"]
    assert read(read_groups, *cells) == [*["New York"] * 4, None, None, "2", "2", "None"]


def test_codes():
    assert read(read_codes, "Bed; food;bed", ["A", 2], None, 3.0) == [
        ["bed", "food"],
        ["a", "2"],
        [],
        ["3"],
    ]


@pytest.mark.parametrize(
    ("expected", "cells"),
    [
        (date(2026, 3, 4), [date(2026, 3, 4), datetime(2026, 3, 4, 23), "2026/3/4", 20260304]),
        (date(2026, 3, 4), ["2026-03-04T23:30:00.5-05:00", "2026-03-04T01:00Z", "2026年3月4日"]),
        (date(2026, 3, 4), ["March 4th, 2026 9:30 PM", "4-Mar-26", "4. März 2026", "04.03.2026"]),
        (date(2026, 3, 4), ["Wed Mar 04 10:00:00 +0000 2026", "2026/03/04 9:30:00 PM GMT+1"]),
        (date(2026, 3, 4), [46085, "46085.5", 1772625600, 1772625600000, "2026-W10-3"]),
        (date(2026, 4, 1), ["2026-Q2", "Q2 2026", "2026Q2", "2026-04", "4/2026", "April 2026"]),
        (date(2026, 1, 1), [2026, "2026", 2026.0, "1/1/26", 202601, "H1 2026"]),
        (None, ["", None, "n/a", "-", float("nan")]),
    ],
)
def test_dates(expected, cells):
    assert read(read_dates, *cells) == [expected] * len(cells)


@given(
    st.lists(st.dates(date(1970, 1, 1), date(2060, 1, 1)), max_size=8),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%y", "%m/%d/%y %I:%M %p", "%A %d %B %Y"]),
)
def test_one_date_shows_the_order_of_all(dates, form):
    dates.append(date(2026, 1, 25))
    assert read(read_dates, *(day.strftime(form) for day in dates)) == dates


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["4 stars", "9 - Very likely", "Poor (1)", "4/5", "3 out of 5"], [4, 9, 1, 4, 3]),
        (["★★★☆☆", "45%", "-2", "−$1.50", "1e-2", ".5", "７"], [3, 45, -2, -1.5, 0.01, 0.5, 7]),
        (["1,234", "0,5", "1.250,25", "1 000"], [1.234, 0.5, 1250.25, 1000]),
        (["1,234", "0.987", "1.234"], [1234, 0.987, 1.234]),
        ([1.234, 7, True, "n/a", "", None, "Don't know"], [1.234, 7, 1, None, None, None, None]),
    ],
)
def test_numbers(cells, expected):
    assert read(read_numbers, *cells) == expected


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1), st.sampled_from([",.", ".,", " ,"]))
def test_numbers_in_any_convention(cents, marks):
    cells = [f"{n / 100:,.2f}".translate(str.maketrans(",.", marks)) for n in cents]
    assert read(read_numbers, *cells) == [n / 100 for n in cents]


@pytest.mark.parametrize(
    ("reader", "cells", "message"),
    [
        (read_dates, ["1/1/2026", "01/02/2026"], "'01/02/2026' may be 2026-02-01 or 2026-01-02"),
        (read_dates, ["13/1/2026", "1/13/2026"], "'13/1/2026' has the day first"),
        (read_dates, ["2026-02-30"], "'2026-02-30' is not a date"),
        (read_dates, ["last week"], "'last week' is not a date"),
        (read_dates, ["Wave 1 2026"], "'Wave 1 2026' is not a date"),
        (read_dates, ["March 12"], "'March 12' is not a date"),
        (read_dates, [7], "'7' is not a date"),
        (read_numbers, ["12", "1,234"], "'1,234' may be 1234 or 1.234"),
        (read_numbers, ["5", "Good"], "'Good' is not a number"),
        (read_numbers, ["18-29"], "'18-29' is not a number"),
        (read_numbers, [date(2026, 4, 5)], "'2026-04-05' is not a number"),
    ],
)
def test_what_is_unclear_names_a_value(reader, cells, message):
    with pytest.raises(InputError, match=f"column 'X' of a.csv, {message}"):
        read(reader, *cells)


def test_cell_text():
    cells = [None, float("nan"), 7.0, 0.5, True, date(2026, 3, 4), datetime(2026, 3, 4, 9), time(9)]
    expected = ["", "", "7", "0.5", "true", "2026-03-04", "2026-03-04 09:00:00", "09:00:00"]
    assert list(map(cell_text, cells)) == expected
    assert cell_text(timedelta(hours=26, seconds=10)) == "26:00:10"
    assert cell_text(["é", date(2026, 3, 4)]) == '["é", "2026-03-04"]'
