import textwrap
from pathlib import Path

import pytest
from commands import run, run_json
from corpora import CHINESE, TOPICS, UNRELATED, articles, complaints
from hypothesis import given, settings
from hypothesis import strategies as st

import polytheme as pt
from polytheme.language.analysis import analyse
from polytheme.language.whole_sentences import whole_sentences
from polytheme.selection.repeats import letters, said_once
from polytheme.summaries import relevance, summarize

STORY = (
    "The city council closed the harbour bridge on Monday after engineers found deep cracks. "
    "He also said that the council closed the harbour bridge late. "
    "Repairs to the bridge will take six months and cost nine million pounds. "
    "But they would not say more. "
    "Ferries will carry commuters across the harbour until the bridge reopens."
)
REVIEWS = [
    "The battery drains in two hours. The screen is bright and sharp.",
    "Battery life is far too short. I love the bright screen.",
    "The battery dies by noon. The charger gets dangerously hot.",
    "Poor battery life. The charger overheats when it is plugged in.",
    *TOPICS["baking"],
]


def assert_cited(sentences, documents):
    for sentence in sentences:
        assert (
            documents[sentence.document][sentence.start : sentence.end].split()
            == sentence.text.split()
        )


def test_a_story_keeps_its_order_and_leaves_out_dangling_sentences():
    summary = pt.summarize(STORY, 40)
    assert summary.text.startswith("The city council closed")
    assert [sentence.text.split()[0] for sentence in summary.sentences] == [
        "The",
        "Repairs",
        "Ferries",
    ]
    assert_cited(summary.sentences, [STORY])


def test_it_says_which_themes_it_covered_and_left_out(answers):
    summary = pt.summarize(answers, sentences=4)
    assert len(summary.sentences) == 4 and len(summary.covered) >= 4 and summary.omitted
    assert {t.id for t in summary.covered} == {
        id for sentence in summary.sentences for id in sentence.themes
    }
    assert not {t.id for t in summary.covered} & {t.id for t in summary.omitted}


@pytest.mark.parametrize("method", ["auto", "frecca"])
@pytest.mark.parametrize("change", [str, str.upper])
@pytest.mark.filterwarnings("ignore::polytheme.CollapseWarning")
def test_copies_do_not_crowd_out_other_subjects(change, method):
    three = ["The delivery was very late.", "The battery died at once.", "The staff were rude."]
    documents = [change(text) for text in [three[0]] * 10 + three[1:] * 3]
    summary = pt.summarize(documents, 15, method=method)
    assert sorted(sentence.text for sentence in summary.sentences) == sorted(map(change, three))


def test_four_sentences_are_all_kept_but_a_repeat_is_not():
    assert pt.summarize(" ".join(UNRELATED[:4])).text == " ".join(UNRELATED[:4])
    rewordings = ["The staff were very friendly.", "The staff was very friendly!", UNRELATED[0]]
    assert len(pt.summarize(rewordings).sentences) == 2


@pytest.mark.parametrize("method", ["auto", "frecca"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a b c. . . a b c. . . a b c.", "a b c."),
        ("Too slow, too slow, TOO SLOW!", "Too slow"),
        ("bad service bad service bad service", "bad service"),
        ("Help help help me reset my password.", "help me reset my password."),
        ("the soup was cold; the soup was cold", "the soup was cold"),
        ("awful... awful... awful...", "awful."),
        ("So so, like Bora Bora.", "So so, like Bora Bora."),
        ("It is what it is.", "It is what it is."),
        ("The U. S. team met the U. S. president.", "The U. S. team met the U. S. president."),
    ],
)
@pytest.mark.filterwarnings("ignore::polytheme.CollapseWarning")
def test_a_sentence_that_repeats_itself_is_said_once(text, expected, method):
    summary = pt.summarize(text, method=method)
    assert summary.text == expected
    assert_cited(summary.sentences, [text])


def test_what_stands_between_repeats_is_kept():
    text = pt.summarize("the soup was cold... the waiter was rude... the soup was cold...").text
    assert text == "the soup was cold. the waiter was rude."
    text = pt.summarize("the soup was cold, the waiter was rude, the soup was cold").text
    assert text == "the soup was cold\nthe waiter was rude"


@pytest.mark.parametrize("method", ["auto", "frecca"])
@pytest.mark.filterwarnings("ignore::polytheme.CollapseWarning")
def test_punctuation_spacing_and_case_do_not_make_a_new_sentence(method):
    copies = ["The lift is broken.", "T-H-E L-I-F-T I-S B-R-O-K-E-N", "Theliftisbroken!!!"]
    assert len(pt.summarize(copies, method=method, language="english").sentences) == 1


@given(st.text("ab1好 .,;!…", max_size=30))
def test_the_parts_of_a_sentence_are_in_order_and_lose_no_word(text):
    parts = said_once(text, 0, len(text))
    edges = [edge for part in parts for edge in part]
    assert edges == sorted(edges) and 0 <= edges[0] <= edges[-1] <= len(text)
    assert {c for a, b in parts for c in letters(text[a:b])} == set(letters(text))


def test_a_theme_summary_does_not_repeat_itself(hotel):
    result = hotel.model.assign(["the wifi is slow. . . the wifi is slow. . . the wifi is slow."])
    assert "the wifi is slow." in result.summaries(40).values()


@pytest.fixture(scope="module")
def large():
    """Many sentences of a few patterns, and one that has no word of the query that finds it."""
    texts = [f"In week {n}: {text}" for n, text in enumerate(complaints(100)[0] * 15)]
    return [*texts, "A physician came to treat my fever."]


def test_a_large_collection_is_searched_without_reading_all_of_it(large, monkeypatch):
    whole = pt.mine("doctor", large)
    read = []
    monkeypatch.setattr(relevance, "READ_WHOLE", 1000)
    monkeypatch.setattr(
        relevance, "analyse", lambda texts, *rest: read.extend(texts) or analyse(texts, *rest)
    )
    assert pt.mine("doctor", large) == whole and whole.documents[0][0] == len(large) - 1
    assert len(read) < len(large) / 2


def test_a_large_collection_is_summarised_from_a_sample_and_a_shortlist(
    large, monkeypatch, encoded
):
    monkeypatch.setattr(summarize, "READ_WHOLE", 1000)
    point = "The airport shuttle never came"
    texts = large + [f"{point} {when}." for when in map("on day {}".format, range(300))]
    summary = pt.summarize(texts, 40)
    assert sum(encoded) < len(texts) / 2 and summary.text.count(point) == 1
    assert pt.summarize(texts[::-1], 40).text == summary.text
    assert_cited(summary.sentences, texts)


def test_where_no_sentence_fits_it_takes_a_statement():
    text = "The  pasta was\tsuperb, but the waiter forgot our drinks twice."
    summary = pt.summarize([text], 4)
    assert summary.text == "The pasta was superb"
    assert_cited(summary.sentences, [text])


def test_a_query_focuses_the_summary(answers):
    summary = pt.summarize(answers, 30, "parking the car")
    assert summary.sentences and all(
        "park" in sentence.text.lower() for sentence in summary.sentences
    )
    assert pt.summarize(answers, 30, "quantum chromodynamics").sentences == ()


def test_a_script_without_spaces_has_a_budget_too():
    assert 0 < len(pt.summarize(CHINESE, 8).text) < 20


PIECES = st.sampled_from([*complaints(6)[0], "", "n/a", "🙂", "and", "OK\n", " \ud83d", "A, b; c"])


@settings(max_examples=25)
@given(st.lists(st.lists(PIECES, max_size=4).map(" ".join), max_size=5), st.integers(1, 25))
def test_any_summary_keeps_its_budget_cites_exactly_and_repeats_nothing(documents, words):
    summary = pt.summarize(documents, words)
    assert len(summary.text.split()) <= words
    assert summary.sentences or not any(len(text) > 60 for text in documents)
    assert len({sentence.text for sentence in summary.sentences}) == len(summary.sentences)
    assert_cited(summary.sentences, documents)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Some parts (e.g. the lid) broke. Dr. Lee paid 3.50 for item no. 4.", 2),
        (textwrap.fill(STORY, 60), 5),
        (
            "The port said it has\nshut two docks as the storm damaged the cranes and the\nroad.",
            1,
        ),
        ("PORT CLOSES\nThe port closed two docks because the storm had damaged the\ncranes.", 2),
        ("Texaco said it lowered the\nprice by a\nquarter.", 1),
        ("cold food\nslow service\nrude staff", 3),
        ("love it.battery dies", 2),
        ("The firm sold " + "ships, planes, " * 40 + "and trains. It thrived.", 2),
        ("My orders...[" + "204 318 552 " * 5 + "] never came", 1),
    ],
)
def test_quoted_sentences_are_whole(text, count):
    spans = whole_sentences(text)
    assert len(spans) == count
    assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())


def test_each_theme_gives_its_own_summary(hotel, answers):
    summaries = hotel.summaries(20)
    for theme in hotel.themes:
        assert 0 < len(summaries[theme.id].split()) <= 20
    (wifi,) = (theme for theme in hotel.themes if theme.name == "Wifi")
    assert hotel.summary(wifi.id, 20) == summaries[wifi.id] and "wifi" in summaries[wifi.id].lower()


def said(leads):
    return " ".join(sentence.text for lead in leads for sentence in lead.sentences).lower()


def test_mining_parts_what_restates_the_query_from_what_adds_to_it():
    mined = pt.mine("battery life", REVIEWS)
    assert {document for document, _ in mined.documents} == {0, 1, 2, 3}
    assert said(mined.related).count("battery") == 4 and "screen" not in said(mined.related)
    assert "screen" in said(mined.novel) and "charger" in said(mined.novel)
    assert [lead.score for lead in mined.novel] == sorted(
        (t.score for t in mined.novel), reverse=True
    )
    assert_cited([sentence for lead in mined.novel for sentence in lead.sentences], REVIEWS)


def test_what_is_known_is_not_new():
    mined = pt.mine("battery life", REVIEWS, "Reviewers find the display bright.")
    assert "screen" in said(mined.known) and "screen" not in said(mined.novel)
    assert "charger" in said(mined.novel)


@pytest.mark.parametrize(
    "call",
    [lambda: pt.mine(" ?", REVIEWS), lambda: pt.summarize(STORY, 0), lambda: pt.summarize(5)],
)
def test_a_mistake_is_an_input_error(call):
    with pytest.raises(pt.InputError):
        call()


@pytest.mark.usefixtures("scratch")
def test_the_commands_cite_their_sources_and_write_a_page():
    Path("reviews.txt").write_text("\n".join(REVIEWS))
    Path("story.md").write_text(f"# Bridge\n\n{STORY}")
    Path("known.txt").write_text("The screen is bright and sharp.")
    page = run("summarize", "story.md", "--words", 30, "--out", "out").stdout
    assert "[1] story.md, " in page and "Covered: " in page and "Left out: " in page
    assert "The city council" in Path("out/report.html").read_text("utf-8")
    assert run_json("summarize", "-", stdin=articles(1)[0][0])["sentences"][0]["source"] == "stdin"
    mined = run_json("mine", "battery life", "reviews.txt", "--known", "known.txt", "--out", "out")
    assert mined["known"][0]["sentences"][0]["source"] in ("reviews.txt:1", "reviews.txt:2")
    assert "charger" in Path("out/report.html").read_text("utf-8")
    assert run("mine", "mortgage rates", "reviews.txt").stdout.startswith("Nothing matches")
