import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polytheme as pt
from polytheme.language.salutations import FAREWELL, HELLO, THANKS
from polytheme.privacy.mask import mask, mask_label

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
    "612 345 678",
    "612 34 56 78",
    "612345678",
    "20 12 34 56",
    "9123 4567",
    "347 123 45 67",
    "4111 1111 1111 1111",
    "3782-822463-10005",
    "078-05-1120",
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


# What stands in square brackets is masked, and all else stays. The names are model-written.
MARKED = [
    "Call me on [612 3456]",
    "It cost 612 345 678, or 612 345 678 euros for 12 500 000 people",
    "Pay [GB82 WEST 1234 5698 7654 32] today, or [DE89370400440532013000] if not",
    "my iban is [nl91 abna 0417 1643 00] thanks",
    "Sort code [12-34-56], account number [12345678], card ending in [4242], PIN [9876]",
    "My account 2019 was fine and the card 3 times refused",
    "We live at [221B Baker Street, London NW1 6XE] and like it",
    "Send it to [Flat 2, 14 Elm Close]. Or [1600 Pine Ave, Apt 4, Springfield, IL 62704]!",
    "left at [42 station road] again, near [SW1A 1AA]",
    "Ich wohne in der [Hauptstraße 12, 10115 Berlin] seit 2019",
    "au [12 rue de la Paix], en [Calle Mayor 5] or [PO Box 123]",
    "5 minutes down the road from Baker Street, on a 2 lane road, 3 Minute Walk",
    "We sat 2 by the street and paid 20 for a place via PayPal 2 times",
    "Dr. [Okafor] was kind. [Okafor]'s nurse, Mrs [van der Berg], was not",
    "saw dr [okafor] and mr [lindqvist] today, and Nurse [Amy]",
    "THANK YOU MRS [LINDQVIST] FOR ALL",
    "The doctor said so, the dr listened, and Dr was late. Nurse Practitioner.",
    "MS Teams. TL;DR fine",
    "Hi [Tomasz],\nthe wifi is down.\n\nKind regards,\n[Ines O'Leary-Brandt]\nSales",
    "Dear Support Team, thanks, Parking was easy. Hello there. Best wifi ever",
    "my name is [anna lindqvist] and I waited. Thanks [Sarah]",
    "Lovely stay - [Maria Okafor]",
    "Lovely stay - Great breakfast",
    "Name: [J. Okafor]\nComment: slow",
]


def unmarked(marked):
    """Return a text without its brackets, and the same as it is masked."""
    shown = re.sub(r"\[(.*?)\]", lambda found: "•" * len(found[1]), marked)
    return re.sub(r"[][]", "", marked), shown


@pytest.mark.parametrize("marked", MARKED)
def test_numbers_addresses_and_names_are_masked_where_the_words_show_them(marked):
    text, shown = unmarked(marked)
    assert mask(text) == shown == mask(shown)


@given(
    st.from_regex(re.compile(rf"{HELLO}\ |{FAREWELL},\ |{THANKS},\ ", re.VERBOSE), fullmatch=True)
)
def test_every_greeting_and_sign_off_shows_a_name(words):
    assert mask(f"{words}Tomasz.") == f"{words}••••••."


def test_a_label_keeps_its_doctor_and_its_branch():
    assert mask_label("Dr Okafor, 12 High Street, a@b.org") == "Dr Okafor, 12 High Street, •••••••"


def test_terms_are_masked_as_whole_words_in_any_case_and_only_within_the_block():
    text, shown = unmarked("[ACME]'s [blue\tfalcon], acmes, [Zoe\u0308], [C++], 去[北京]了, a.b")
    with pt.masking(["Acme", "Blue Falcon", "Zoë", "c++", "", "北京"]), pt.masking("a*b"):
        assert mask(text) == mask_label(text) == shown
    assert mask(text) == text


PIECES = [*"0123456789 ()+-./@abc😀,\n", "Dr ", "Hi ", "Ann", "Regards", " Road", "card ", "GB82"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_only_dots_are_put_in(text):
    assert all(new in (old, "•") for old, new in zip(text, mask(text), strict=True))


@pytest.mark.parametrize(
    "piece", ["a", "a@", "a.", "1", "1 ", "1.", "(", "1-a@", "Dr A ", "1 A ", "hi\n"]
)
def test_long_runs_do_not_backtrack(piece):
    text = f"@{piece * 50_000} 1234567"
    assert len(mask(text)) == len(text)
