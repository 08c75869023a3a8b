"""Rows that are not respondents, and respondents that take several lines."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import as_csv, chosen, saved

from polytheme.reading.inputs import read_input

THINGS = ["bed", "soup", "pool", "lift", "view", "bar", "desk", "bill", "room", "gym", "tea", "tap"]
TEXTS = [f"The {thing} was not what we had hoped" for thing in THINGS]


@pytest.fixture
def read(tmp_path):
    def table(content, *text):
        content = content if isinstance(content, str) else as_csv(content)
        return read_input([saved(tmp_path / "a.csv", content)], text)

    return table


@pytest.mark.parametrize("wordings", [[["ResponseID", "Why?", "Anything else?"]], []])
def test_qualtrics_ids_in_single_quotes(read, wordings):
    ids = [f"{{'ImportId': '{id}'}}" for id in ("responseId", "QID1-TEXT", "QID2-1-TEXT")]
    given = read([["V1", "Q1", "Q2"], *wordings, ids, ["R_1", "Cold", ""], ["R_2", "Loud", "No"]])
    assert chosen(given) == {"Q1": ["Cold", "Loud"], "Q2": ["", "No"]}


@pytest.mark.parametrize("title", [[], [["Guest survey", "", "", ""], []], [["Guest survey"]]])
def test_parts_under_merged_headings(read, title):
    header = [["Did you use these?", "", "Your verdict", ""], ["Spa", "Bar", "Value", "Remarks"]]
    rows = [["Yes", ["Yes", "No"][n % 2], ["Low", "High"][n % 2], t] for n, t in enumerate(TEXTS)]
    given = read([*title, *header, *rows])
    assert chosen(given) == {"Remarks": TEXTS}
    assert given.table.wording(3) == "Your verdict - Remarks"


@pytest.mark.parametrize(
    ("header", "first"),
    [
        ([["Q1", "Q2"], ["How do you rate us?", "Tell us why."]], lambda n: n % 5),
        ([["Q1", "Q2"], ["Rating", "Why is that?"]], lambda n: n % 5),
        ([["again", "why"], ["Would you come again?", "Why?"]], lambda n: ["Yes", "No"][n % 2]),
        ([["id", "Q2"], ["Response ID", "What went wrong?"]], lambda n: f"R_{n}x"),
    ],
)
def test_wordings_under_short_names(read, header, first):
    given = read([*header, *([first(n), text] for n, text in enumerate(TEXTS))])
    assert chosen(given) == {header[0][1]: TEXTS} and given.table.wording(1) == header[1][1]


@pytest.mark.parametrize("names", [["Q1", "Q2"], ["rating", "comment"]])
@pytest.mark.parametrize("rating", ["3", "", "n/a", "Don't know"])
def test_a_first_respondent_who_asks_or_gives_no_rating_is_kept(read, names, rating):
    rows = [[rating, "Why was the room so cold?"], *([n % 5, t] for n, t in enumerate(TEXTS))]
    assert read([names, *rows]).table.size == len(rows)


@pytest.mark.parametrize(
    "lines",
    [
        ["Excellent", *TEXTS],
        ["Nothing", *TEXTS],
        ["Parking.", *TEXTS],
        ["Parking", *TEXTS, "parking"],
        ["wifi", *THINGS],
        ["房间很冷服务也很慢", "早餐很好吃但是太贵", "前台的态度非常好"],
    ],
)
def test_a_first_answer_of_one_word_is_no_heading(read, lines):
    assert chosen(read("\n".join(lines))) == {"text": lines}


@pytest.mark.parametrize("heading", ["Q7", "open_end", "Description", "Likes", "评论", "Facility"])
@pytest.mark.parametrize("lines", [TEXTS, THINGS])
def test_a_heading_of_one_word(read, heading, lines):
    given = read("\n".join([heading, *lines]))
    assert chosen(given) == {heading: lines}
    assert ("as the heading" in given.notices[-1]) == (heading == "Facility")


def test_one_column_under_a_title_or_in_a_fence(read):
    for lines in (["Our stay", "", "Remarks", *TEXTS], ["```csv", "Remarks", *TEXTS, "```"]):
        assert chosen(read("\n".join(lines))) == {"Remarks": TEXTS}


PIECES = st.sampled_from(["Cold eggs", "and nobody told us why", "Weak tea.", "\nLate again"])
BROKEN = st.dictionaries(st.integers(0, 11), st.lists(PIECES, min_size=1, max_size=3), max_size=4)


@given(BROKEN, st.booleans())
def test_line_breaks_without_quotes(tmp_path_factory, broken, rated):
    broken.pop(11, None)
    texts = ["\n".join([text, *broken.get(n, [])]) for n, text in enumerate(TEXTS)]
    rows = [[str(n), text, *["4"] * rated] for n, text in enumerate(texts)]
    lines = map(",".join, [["id", "comment", *["rating"] * rated], *rows])
    given = read_input([saved(tmp_path_factory.getbasetemp() / "lines.csv", "\n".join(lines))])
    assert [*map(list, given.table.rows())] == rows
    assert ("line breaks had split" in given.notices[-1]) == bool(broken)


def test_the_rest_of_the_last_answer_is_told_from_a_note(read):
    lines = ["id,comment", *(f"{n},{text}" for n, text in enumerate(TEXTS))]
    assert read("\n".join([*lines, "at all"])).table.column(1)[-1] == f"{TEXTS[-1]}\nat all"
    for note in ("Source: front desk", "Collected in March", "\nall collected in March"):
        assert chosen(read("\n".join([*lines, note]))) == {"comment": TEXTS}
    lines = ["id,comment,rating", *(f"{line},4" for line in lines[1:]), "12,Cold", "Weak tea,2"]
    assert [*read("\n".join(lines)).table.rows()][-1] == ("12", "Cold\nWeak tea", "2")


@pytest.mark.parametrize("first", [str, lambda n: THINGS[n].title()])
def test_rows_whose_last_cells_are_left_off_stay_rows(read, first):
    lines = [f"{first(n)},{text}" + ",4" * (n % 3 == 0) for n, text in enumerate(TEXTS)]
    given = read("\n".join(["who,comment,rating", *lines]))
    assert chosen(given) == {"comment": TEXTS} and len(given.notices) == 1


def test_a_line_that_may_be_half_an_answer_is_named(read):
    lines = ["comment,rating", *(f"{text},4" for text in TEXTS)]
    lines.insert(3, "The pool was closed")
    given = read("\n".join(lines))
    assert given.table.size == 13 and "short of cells: line 4." in given.notices[1]
