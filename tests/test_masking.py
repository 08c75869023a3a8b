import pytest
from hypothesis import given
from hypothesis import strategies as st

from polytheme.language.masking import mask

PRIVATE = [
    "guest@example.com",
    "first.o'last+tag@mail.example.co.uk",
    "gäste@bücher.example",
    "+44 20 7946 0958",
    "+44 (0)20 7946 0958",
    "(+49) 30 23125 123",
    "+12025550123",
    "(202) 555-0123",
    "1-800-555-0199",
    "202.555.0123",
    "202 555 2000",
    "2025550123",
    "555-0123",
    "07700 900123",
    "030/23125123",
    "01 99 00 12 34",
    "01.99.00.12.34",
    "202-555-0123 202-555-0124",
    "０３－５５５５－０１２３",
]
ORDINARY = [
    "2024-01-31",
    "2024-01-31 10:30:15",
    "01/02/2024 - 05/02/2024",
    "31.01.24",
    "room 12 2024-01-31",
    "2019-2023",
    "2019 2020 2021",
    "$1,299.99",
    "€12345678901",
    "1 250 000",
    "1.250.000.000",
    "1000000000",
    "500-1000",
    "15000-20000",
    "19.99 24.99 29.99",
    "3.14159265358",
    "order 12345678",
    "1 2 3 4 5 6 7 8 9 10",
    "204 318 552 671 709 843",
    "notes_20240131120000.txt",
    "@frontdesk",
    "2@4.50",
    "a call in 2019-2020",
]


@pytest.mark.parametrize("private", PRIVATE)
def test_emails_and_phone_numbers_become_dots(private):
    dots = "•" * len(private)
    for frame in ("{}", "Use {}.", "😀 ({}), on 2024-01-31", "请联系{}谢谢"):
        assert mask(frame.format(private)) == frame.format(dots)


@pytest.mark.parametrize("ordinary", ORDINARY)
def test_dates_prices_and_ordinary_numbers_stay(ordinary):
    assert mask(f"It said {ordinary}.") == f"It said {ordinary}."


def test_a_short_number_is_a_phone_number_after_a_cue():
    assert mask("Call me on 612 345 678") == "Call me on •••••••••••"
    assert mask("It cost 612 345 678") == "It cost 612 345 678"


@given(st.text(alphabet="0123456789 ()+-./@abc😀"))
def test_only_dots_are_put_in(text):
    assert all(new in (old, "•") for old, new in zip(text, mask(text), strict=True))


@pytest.mark.parametrize("piece", ["a", "a@", "a.", "1", "1 ", "1.", "(", "1-a@"])
def test_long_runs_do_not_backtrack(piece):
    text = f"@{piece * 50_000} 1234567"
    assert len(mask(text)) == len(text)
