import itertools
import random
from pathlib import Path

import pytest
from commands import run
from hypothesis import given
from hypothesis import strategies as st
from samples import as_csv, chosen, saved

from polytheme import InputError
from polytheme.reading.inputs import read_input
from polytheme.reading.packed import Packed
from polytheme.reading.questions import Request, choose_questions
from polytheme.reading.table import Table

THINGS = ["bed", "soup", "pool", "lift", "view", "bar", "desk", "bill", "room", "gym"]
WORDS = ["cold", "slow", "lovely", "dear", "clean", "loud"]
PAIRS = list(itertools.product(WORDS, THINGS))
SENTENCES = [f"The {thing} was rather {word} today" for word, thing in PAIRS]
PEOPLE = [f"{word.title()}a de {thing.title()}son" for word, thing in PAIRS]
OPTIONS = ["Price of the room", "Close to the station", "A friend told me", "The reviews", "Pool"]
CHANNELS = ["Front Desk", "Web Site", "Travel Agent"]
NOT_TEXT = {
    "id": [f"{word}{thing}" for word, thing in PAIRS],
    "Submitted": [f"Monday, January {n % 28 + 1}, 2027 at 10:{n:02} AM" for n in range(60)],
    "What is your full name?": PEOPLE,
    "userName": [name.lower() for name in PEOPLE],
    "Handled by": PEOPLE,
    "What are the names of your guides?": [name.lower() for name in PEOPLE],
    "Who looked after you?": [", ".join(PEOPLE[n : n + 1 + n % 2]) for n in range(60)],
    "Route?": [";".join(random.Random(n).sample(CHANNELS, 1 + n % 3)) for n in range(50)]
    + SENTENCES[:10],
    "Email": [f"{word}@{thing}.example" for word, thing in PAIRS],
    "Ship to": [f"{n} {name} Road, Leeds" for n, name in enumerate(PEOPLE)],
    "Link": [f"https://hotel.example/{word}/{thing}" for word, thing in PAIRS],
    "Why did you choose us?": OPTIONS * 12,
    "What mattered?": [", ".join(random.Random(n).sample(OPTIONS, 3)) for n in range(60)],
    "How did you hear of us?": OPTIONS[:3] * 17 + SENTENCES[:9],
    "Q3 response": ["Neither agree nor disagree", "Agree", "Strongly agree"] * 20,
    "Developer Reply Text": SENTENCES,
    "Q2 - Topics": SENTENCES,
    "labels": SENTENCES,
    "Review Title": SENTENCES,
    "Subject": SENTENCES,
    "Prompt": SENTENCES[:20] * 3,
}
OPEN = {
    "Review Text": [text if n % 9 == 0 else "" for n, text in enumerate(SENTENCES)],
    "Describe us in one word": ["Cosy"] * 44 + [word.title() for word in THINGS + WORDS],
    "Anything else?": ["No", "-", "n/a", "no"] * 12 + SENTENCES[:12],
    "How should we address this?": SENTENCES,
    "Why us?": ["price"] * 30 + [*THINGS[:8], "Good food", "Near home"] * 3,
    "q7": [f"{word} {thing}" for word, thing in PAIRS],
    "Bemerkung": [text.upper() for text in SENTENCES],
    "意见": [f"第{n}天的房间很冷服务也很慢" for n in range(60)],
}


def table_of(columns):
    return Table("a.csv", list(columns), Packed(zip(*columns.values(), strict=True)))


def names(columns, **request):
    return [list(columns)[n] for n in choose_questions(table_of(columns), Request(**request))[0]]


@pytest.mark.parametrize("name", NOT_TEXT)
def test_what_is_not_an_open_question(name):
    assert names({name: NOT_TEXT[name], "body": SENTENCES}) == ["body"]


@pytest.mark.parametrize("name", OPEN)
def test_every_open_question_is_chosen(name):
    assert names({name: OPEN[name], "body": SENTENCES}) == [name, "body"]


@given(st.permutations(range(60)))
def test_row_order_does_not_change_the_choice(order):
    columns = {name: [cells[n] for n in order] for name, cells in (NOT_TEXT | OPEN).items()}
    assert names(columns) == list(OPEN)


def test_a_title_is_read_where_it_has_no_body():
    assert names({"Email": NOT_TEXT["Email"], "Subject": SENTENCES}) == ["Subject"]


def test_a_few_words_are_read_where_nothing_else_is_text():
    assert names({"n": range(60), "Why us?": ["price", "quality", "habit"] * 20}) == ["Why us?"]


@pytest.mark.usefixtures("scratch")
def test_questions_with_one_heading_are_told_apart():
    rows = [
        [1, first, 2, second] for first, second in zip(SENTENCES[:9], SENTENCES[9:18], strict=True)
    ]
    saved(Path("a.csv"), as_csv([["Rate food", "Why?", "Rate room", "Why?"], *rows]))
    titles = [line for line in run("themes", "a.csv").stdout.splitlines() if line[:2] == "=="]
    assert titles == ["== Why? (after Rate food)", "== Why? (after Rate room)"]


def test_named_usual_and_other_columns():
    columns = {"likes": SENTENCES, "dislikes": SENTENCES, "who": PEOPLE}
    assert names(columns, text=["WHO", "likes", "who"], usual="dislikes") == ["who", "likes"]
    assert names(columns, usual="Dislikes") == ["dislikes"]
    assert names(columns, usual="gone", others=["LIKES"]) == ["dislikes"]
    with pytest.raises(InputError, match=r"no column called 'x'.*'likes', 'dislikes', 'who'"):
        names(columns, text=["x"])


def test_qualtrics(tmp_path):
    ids = ["_recordId", "QID1", "QID2_TEXT", "QID2_TEXT_e3f1Topics", "QID3_4_TEXT", "QID4_TEXT"]
    rows = [
        ["ResponseId", "Q1", "Q2", "Q2 - Themen", "Q3_4_TEXT", "Q4"],
        ["Antwort-ID", "Wie oft?", "Warum\ndas?", "Q2 - Themen", "Anderes", "Your name"],
        [f'{{"ImportId":"{id}"}}' for id in ids],
        ["R_1", "2", "Kalt", "cold room and bed", "", "Ann"],
        ["R_2", "1", "Laut", "noise from the road", "Bahn", "Bo"],
    ]
    path = saved(tmp_path / "a.csv", as_csv(rows))
    given = read_input([path])
    assert chosen(given) == {"Q2": ["Kalt", "Laut"], "Q3_4_TEXT": ["", "Bahn"]}
    assert given.notices == [
        f"{path}: 2 rows, columns 'Q2' ('Warum das?'), 'Q3_4_TEXT' ('Anderes')"
    ]
    assert chosen(read_input([path], ["warum das?"])) == {"Q2": ["Kalt", "Laut"]}


@pytest.mark.parametrize(
    ("first", "second"),
    [(["V1", "V2"], ["ResponseID", "Status"]), (["StartDate", "EndDate"], ["Anfang", "Ende"])],
)
def test_qualtrics_with_two_header_rows(tmp_path, first, second):
    rows = [[*first, "Q1"], [*second, "Tell us more."], ["2027-01-02", "2027-01-02", "Cold"]]
    given = read_input([saved(tmp_path / "a.csv", as_csv(rows))])
    assert chosen(given) == {"Q1": ["Cold"]} and given.table.wording(2) == "Tell us more."


def test_survey_monkey(tmp_path):
    other = "Other (please specify)"
    rows = [
        ["Respondent ID", "Your region?", "Used?", "", "Liked?", "", "ZIP code"],
        ["", "Open-Ended Response", "Response", other, "Pool", other, "Open-Ended Response"],
        ["1", "Midwest", "Only the pool and gym", "", "Pool", "Sauna", "00544"],
        ["2", "Midwest", "None of the above", "", "", "", "94305"],
    ]
    given = read_input([saved(tmp_path / "a.csv", as_csv(rows))])
    assert chosen(given) == {"Your region?": ["Midwest"] * 2, other: ["Sauna", ""]}
    assert given.table.place(f"liked? - {other}") == 5
    with pytest.raises(InputError, match=r"2 columns.*'Used\? - Other"):
        given.table.place(other)
