"""Nothing private is in the files that are made to be sent on. All names here are model-written."""

import json
from pathlib import Path

import pytest
from commands import read_csv, run, write_csv
from mock_llm import reply

import polytheme as pt

pytestmark = pytest.mark.usefixtures("scratch")
SENT_ON = ("report.html", "codebook.csv", "themes.polytheme", "summary.txt")
DETAILS = [
    "Write to quillon@example.org about it.",
    "Mrs Patel sorted it out. Patel was there all night.",
    "Refund GB82 WEST 1234 5698 7654 32 or ring 612 345 678.",
    "I live at 14 Larkspur Close.",
]
SECRETS = ("quillon", "patel", "5698", "612 345", "larkspur")


def leaks(folder, *secrets):
    """Return each secret that a file has, with the file's name."""
    files = [path for name in SENT_ON if (path := Path(folder, name)).exists()]
    assert files
    return [
        (secret, path.name)
        for path in files
        for secret in secrets
        if secret.encode() in path.read_bytes().lower()
    ]


@pytest.fixture
def detailed(answers):
    texts = [f"{text} {DETAILS[n % 4]}".strip() for n, text in enumerate(answers)]
    Path("clients-of-mine").mkdir()
    write_csv(path := Path("clients-of-mine/a.csv").absolute(), [["comment"], *zip(texts)])
    return path


@pytest.mark.parametrize(
    "command",
    ["themes", "themes --by objects", "documents", "summarize --words 400", "mine refund"],
)
def test_no_file_that_is_sent_on_has_a_detail_or_the_inputs_folder(detailed, command):
    run(*command.split(), detailed, "--out", "out")
    assert leaks("out", *SECRETS, "clients-of-mine") == []


def test_the_users_own_tables_are_whole(detailed):
    run("themes", detailed, "--out", "out", "--mask", "breakfast")
    assert sum("quillon@example.org" in row[0] for row in read_csv("out/coded.csv")) == 18


def test_files_of_one_name_are_told_apart_by_their_nearest_folders():
    for year in ("2023", "2024"):
        Path("private", year).mkdir(parents=True)
        Path("private", year, "notes.txt").write_text(f"The lift was broken for most of {year}.")
    run("summarize", Path("private").absolute(), "--out", "out")
    assert leaks("out", "private", "2023/notes.txt") == [("2023/notes.txt", "report.html")]


def test_a_segment_keeps_the_name_that_the_analyst_gave_it(answers):
    rows = [[text, ("Dr Okafor", "12 High Street")[n % 2]] for n, text in enumerate(answers)]
    write_csv("a.csv", [["comment", "branch"], *rows])
    run("themes", "a.csv", "--group", "branch", "--out", "out")
    assert len(leaks("out", "dr okafor", "12 high street")) == 2


def test_a_term_that_is_added_later_leaves_every_file_and_the_next_wave():
    run("themes", "examples/hotel.csv", "--out", "out")
    question = pt.Project("out").questions[0]
    question.define("Beds", examples=["The bed by the beach was lumpy"])
    question.rename("Noise", "Din")
    counts = sorted(theme.count for theme in question.result.themes)
    run("themes", "examples/hotel.csv", "--out", "out", "--mask", "Breakfast", "--mask", "beach")
    assert leaks("out", "breakfast", "beach") == []
    question = pt.Project("out").questions[0]
    assert sorted(theme.count for theme in question.result.themes) == counts
    assert "Din" in [theme.name for theme in question.result.themes]

    steps = len(question.history)
    run("themes", "examples/hotel.csv", "--out", "out")
    assert len(question.history) == steps
    run("apply", "out", "examples/hotel.csv", "--out", "next")
    assert leaks("out", "breakfast", "beach") == leaks("next", "breakfast", "beach") == []


def test_terms_that_are_typed_into_the_folder_reach_summaries_and_a_language_model():
    Path("out").mkdir()
    Path("out/mask.txt").write_text("wifi\r\n\r\n Parking \r\n", "utf-8-sig")
    run("summarize", "examples/hotel.csv", "--out", "out")
    assert "••••" in Path("out/summary.txt").read_text("utf-8")
    assert leaks("out", "wifi", "parking") == []
    prompts = []
    pt.Project("out").find_themes("examples/hotel.csv", llm=lambda p: prompts.append(p) or reply(p))
    assert prompts and "wifi" not in json.dumps(prompts).lower()


def test_a_footer_with_a_term_is_still_set_aside(answers, hotel):
    texts = [f"{text}\nSubmitted through the Zenqo guest portal" for text in answers]
    with pt.masking("zenqo"):
        result = pt.find_themes(texts)
        result.model.save("themes.polytheme")
    assert leaks(".", "zenqo") == []
    assert result.labels == pt.load("themes.polytheme").assign(texts).labels == hotel.labels
