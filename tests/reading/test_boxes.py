"""Several answer boxes of one question."""

from pathlib import Path

import pytest
from commands import read_csv, run, run_json, write_csv
from corpora import complaints
from samples import as_csv, chosen, saved
from spreadsheets import counts, set_cells, themes_of

from polytheme import InputError
from polytheme.reading.inputs import read_input

THINGS = ["bed", "soup", "pool", "lift", "view", "bar", "desk", "bill", "room", "gym"]
ROWS = [[f"The {thing} was {word}" for word in ("cold", "dear", "loud")] for thing in THINGS]
JOINED = ["\n\n".join(row) for row in ROWS]
REASONS = ["Reason 1", "Reason 2", "Reason 3"]
NAME = " + ".join(REASONS)


def qualtrics(wordings):
    ids = [f'{{"ImportId":"QID5_{n}"}}' for n in (1, 2, 3)]
    return [["Q5_1", "Q5_2", "Q5_3"], wordings, ids]


def numbered(pattern):
    return [pattern.format(n) for n in (1, 2, 3)]


@pytest.fixture
def read(tmp_path):
    def table(header, rows=ROWS, *text, **options):
        return read_input([saved(tmp_path / "a.csv", as_csv([*header, *rows]))], text, **options)

    return table


@pytest.mark.parametrize(
    "header",
    [
        [REASONS],
        [numbered("q4_reason{}")],
        [numbered("Suggestion #{}")],
        [numbered("Reason {} for leaving")],
        [["Reason", "Reason 2", "Reason 3"]],
        [["First mention", "Second mention", "Third mention"]],
        [numbered("What went wrong? [{}]")],
        [numbered("List three ideas - Idea {}")],
        qualtrics(numbered("Tell us what went wrong. - {}")),
        qualtrics(numbered("What went wrong? - Click to write Form Field {}")),
        qualtrics(["What went wrong?"] * 3),
    ],
)
def test_boxes_of_one_question_are_joined(read, header):
    given = read(header)
    assert chosen(given) == {" + ".join(header[0]): JOINED}
    assert [list(row[:3]) for row in given.table.rows()] == ROWS
    assert "as the boxes of one question" in given.notices[1]


@pytest.mark.parametrize(
    "header",
    [
        *(
            [numbered(pattern)]
            for pattern in (
                *("Q{}", "Q5_{}", "Question {}", "Answer {}", "Comment {}", "Q{} reason"),
                *("Day {} feedback", "Reason for score {}", "Feedback on suggestion {}"),
                *("What did you think of advert {}?", "Feedback on day - {}"),
            )
        ),
        [["Likes", "Dislikes", "Suggestions"]],
        [["Reason", "Reason.1", "Reason.2"]],
        [["Why?"] * 3],
        qualtrics([f"What do you think of these? - {thing}" for thing in THINGS[:3]]),
        qualtrics(numbered("What do you think of these? - Idea {}")),
        qualtrics(["Please tell us what you think of each of ..."] * 3),
    ],
)
def test_different_questions_are_not(read, header):
    assert read(header).questions == [0, 1, 2]


def test_survey_monkey_with_two_questions_of_boxes(read):
    first = ["Respondent ID", "What was bad?", "", "", "What was good?", "", ""]
    rows = [[100 + n, *row, *row[::-1]] for n, row in enumerate(ROWS)]
    header = [first, ["", *"123123"]]
    good = {"What was good? + 2 + 3": ["\n\n".join(row[::-1]) for row in ROWS]}
    assert chosen(read(header, rows)) == {"What was bad? + 2 + 3": JOINED, **good}
    assert chosen(read(header, rows, usual=next(iter(good)))) == good


def test_two_questions_whose_boxes_have_the_same_headings(read):
    header, rows = [REASONS * 2], [[*row, *row[::-1]] for row in ROWS]
    for given in (read(header, rows), read(header, rows, NAME, NAME)):
        first, second = map(given.table.column, given.questions)
        assert first == JOINED and second[0] == "\n\n".join(ROWS[0][::-1])


def test_empty_skipped_and_repeated_boxes(read):
    rows = [[n, *row[:2], ""] for n, row in enumerate(ROWS)]
    rows += [[10, "-99", " Slow ", "-99"], [11, "-99", "-99", "-99"], [12, "n/a", "n/a", ""]]
    texts = [*("\n\n".join(row[:2]) for row in ROWS), "Slow", "", "n/a"]
    assert chosen(read([["id", *REASONS]], rows)) == {NAME: texts}


def test_boxes_of_a_word_each(read):
    rows = [[THINGS[(n + box) % 10] for box in range(3)] for n in range(40)]
    assert read([numbered("Why us? - {}")], rows).questions == [3]


def test_boxes_in_another_order(read):
    assert chosen(read([REASONS[::-1]], [row[::-1] for row in ROWS])) == {NAME: JOINED}


def test_numbered_choices_are_no_open_question(read):
    rows = [["Price", "Place", ["Pool", "Bar"][n % 2], row[0]] for n, row in enumerate(ROWS * 2)]
    assert read([[*REASONS, "comment"]], rows).table.columns == [*REASONS, "comment"]


def test_columns_named_together_or_apart(read):
    header = [["a", "C++ & b", "c"]]
    assert chosen(read(header, ROWS, "A + c++ & b + c")) == {"a + C++ & b + c": JOINED}
    assert [*chosen(read(header, ROWS, "a+c", "C++ & b"))] == ["a + c", "C++ & b"]
    assert read([REASONS], ROWS, *REASONS).questions == [0, 1, 2]
    wordings = numbered("What went wrong? - {}")
    assert [*chosen(read(qualtrics(wordings), ROWS, "What went wrong?")).values()] == [JOINED]
    with pytest.raises(InputError, match=r"no column called 'a \+ x'"):
        read(header, ROWS, "a + x")


def test_a_box_that_the_wave_before_lacked_is_named(read):
    given = read([REASONS], usual="Reason 1 + Reason 2")
    assert "did not analyse 'Reason 3'" in given.notices[1]


def survey(path, seed):
    """Save 90 respondents with up to three complaints each, and return their subjects."""
    texts, subjects = complaints(270, seed)
    rows, said = [], []
    for n in range(90):
        filled = slice(3 * n, 3 * n + 1 + n % 3)
        rows.append([n, *[*(text.rstrip(".") for text in texts[filled]), "n/a", ""][:3]])
        said.append({*subjects[filled]})
    write_csv(path, [["id", *REASONS], *rows, [90, "n/a", "none", "-"]])
    return said


@pytest.mark.usefixtures("scratch")
def test_boxes_share_themes_edits_and_the_next_wave():
    said = survey("one.csv", 0)
    output = run_json("themes", "one.csv", "--out", "out")
    for subject in ("Staff", "Delivery", "Battery"):
        (count,) = (count for name, count in counts(output).items() if subject in name)
        assert count == sum(subject.lower() in its for its in said)
    assert output["rows"][-1]["status"] == "non-answer"
    assert read_csv("out/coded.csv")[0][:5] == ["id", *REASONS, NAME]
    assert NAME in Path("out/report.html").read_text()

    for record, table in enumerate(("coded.csv", "coded.xlsx"), 3):
        before = themes_of(output, record)
        added = min({*counts(output)} - before)
        set_cells(f"out/{table}", {(record, added): 1})
        output = run_json("themes", "one.csv", "--out", "out")
        assert themes_of(output, record) == {*before, added}

    said = survey("two.csv", 1)
    wave = run_json("apply", "out", "two.csv", "--out", "two")
    (count,) = (count for name, count in counts(wave).items() if "Staff" in name)
    assert wave["question"] == NAME and abs(count - sum("staff" in its for its in said)) <= 2


@pytest.mark.usefixtures("scratch")
def test_a_box_that_most_fill_alike_is_no_footer():
    texts, _ = complaints(80)
    rows = [
        [n, *["Friendly helpful people", text][:: 1 if n % 4 else -1]]
        for n, text in enumerate(texts)
    ]
    write_csv("one.csv", [["id", *REASONS[:2]], *rows])
    assert "Set aside" not in run("themes", "one.csv").stderr


@pytest.mark.usefixtures("scratch")
def test_a_folder_with_the_boxes_as_questions_keeps_them_and_their_edits():
    survey("one.csv", 0)
    apart = [word for name in REASONS for word in ("--text", name)]
    run("themes", "one.csv", "--out", "out", *apart)
    header, first, *_ = read_csv("out/Reason-1/coded.csv")
    added = header[first.index("0", 6)]
    set_cells("out/Reason-1/coded.csv", {(0, added): 1})
    assert "stay separate questions" in run("themes", "one.csv", "--out", "out").stderr
    header, first, *_ = read_csv("out/Reason-1/coded.csv")
    assert first[header.index(added)] == "1" and not Path("out/coded.csv").exists()
    survey("two.csv", 1)
    run("apply", "out", "two.csv", "--out", "two")
    assert Path("two/Reason-3/coded.csv").exists()
