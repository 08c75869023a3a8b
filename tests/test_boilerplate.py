"""Only what a person said is read. The templates and the non-answers are model-written."""

import csv
import json
from pathlib import Path

import pytest
from commands import run, write_csv
from corpora import assert_same_coding, assert_valid, cluttered, complaints
from hypothesis import given
from hypothesis import strategies as st

import polytheme as pt
from polytheme.cleaning.boilerplate import Cleaner
from polytheme.language.non_answers import is_non_answer

FIXTURES = Path(__file__).parent / "fixtures"
TEMPLATES = [row["template"] for row in json.loads((FIXTURES / "clutter.json").read_text())]
LETTER = "Hi team,\n\n{answer}\n\nKind regards,\n{name}\nSent from my iPhone"
with (FIXTURES / "non-answers.tsv").open(encoding="utf-8", newline="") as file:
    SHORT = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.fixture(scope="module")
def said(answers):
    return [text for text in answers if len(text) > 15 and not is_non_answer(text)]


@pytest.fixture(scope="module")
def plain(said):
    return pt.find_themes(said)


def evidence_of(result):
    rows = enumerate(result.texts)
    return [[text[item.start : item.end] for item in result.evidence(n)] for n, text in rows]


@pytest.mark.parametrize("number", range(len(TEMPLATES)))
def test_clutter_leaves_the_themes_as_they_were(said, plain, number):
    result = pt.find_themes(cluttered(said, TEMPLATES[number]))
    assert_valid(result, len(said))
    assert pt.metrics.kappa(plain.labels, result.labels) >= 0.8


def test_offsets_point_into_the_untouched_text(said, plain):
    assert evidence_of(pt.find_themes(cluttered(said, LETTER))) == evidence_of(plain)
    text = "<p>The breakfast wasn&#39;t <b>fresh</b>&nbsp;<br></p>"
    result = plain.model.assign([text])
    assert evidence_of(result) == [["The breakfast wasn&#39;t <b>fresh"]]
    assert result.themes[result.codeframe.place("breakfast")].examples == (
        "The breakfast wasn't fresh",
    )


def test_a_model_keeps_the_footer_that_it_learnt_whatever_the_date(said, plain, tmp_path):
    footer = "{answer} Stayed with Parkway Hotels in room {number} on {date}"
    pt.find_themes(cluttered(said, footer)).model.save(tmp_path / "model")
    later = [f"{text} Stayed with Parkway Hotels in room 7 on May 1, 2031" for text in said]
    assert_same_coding(plain, pt.load(tmp_path / "model").assign(later))


@pytest.mark.parametrize(
    "template",
    [
        "&ldquo;{answer}&rdquo;",
        "Q: What is the main reason for your score?\nA: {answer}",
        "First name\n{first}\n\nHow can we help?\n{answer}",
        "{answer}\n\nHi {first}, I am marking this request as solved in our system.",
        "{answer}  I look forward to your reply.  Many thanks  {name}  Registered in England.",
    ],
)
def test_nothing_of_a_form_or_a_footer_is_left(said, template):
    texts = cluttered(said, template)
    cleaner = pt.find_themes(texts).codeframe.coder.cleaner
    assert [cleaner.own_words(text).text for text in texts] == [text.strip() for text in said]


def test_a_released_model_no_longer_codes_signatures(said):
    model = pt.load(FIXTURES / "format-1.polytheme")
    assert model.assign(cluttered(said, LETTER)).labels == model.assign(said).labels


@pytest.mark.parametrize("addition", ["", " {answer}"])
def test_a_complaint_that_many_paste_is_still_an_answer(said, addition):
    pasted = "The lift has been broken for weeks and nobody repairs it."
    texts = [*said, *cluttered(said * 8, pasted + addition)]
    shown = evidence_of(pt.find_themes(texts))
    assert all(any("lift" in words for words in row) for row in shown[len(said) :])


def test_a_label_that_is_the_subject_stays():
    verdicts = ["great", "awful", "fine", "so-so", "superb", "poor", "lovely"]
    texts = [f"Comments: {a} stay\nFood: {a}\nStaff: {b}" for a in verdicts for b in verdicts]
    cleaner = pt.find_themes(texts).codeframe.coder.cleaner
    assert cleaner.own_words(texts[1]).text == "great stay\nFood: great\nStaff: awful"


@pytest.mark.parametrize(
    "text",
    [
        "Thank you",
        "Good evening meal, nice staff",
        "Hello Fresh boxes arrive late",
        "How do I centre a <div> in a <span>?",
        "Things to fix:\n> the wifi\n> the beds",
        "Thanks!\nThe room was dirty though.",
        "With regards to parking, it was fine",
        "The email was sent from my phone twice",
        "R&D is slow; fish & chips",
    ],
)
def test_what_only_looks_like_boilerplate_stays(text):
    assert Cleaner().own_words(text).text == text


def test_words_after_a_signature_or_between_quotations_stay():
    text = "Fine.\n\nRegards,\nAda Stone\n\nPS the wifi was down\n> Was it quiet?\nNo, very loud"
    words = Cleaner().own_words(text).text.split()
    assert " ".join(words) == "Fine. PS the wifi was down No, very loud"


PIECES = ["<p>", "</p>", "&amp;", "&#39;", "Hi,", "\n", "Regards,", "> ", "a b", "Ada", " ", "7"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_every_kept_character_comes_from_its_place_in_the_source(source):
    words, last = Cleaner(("a b:", "\n\ufffc ada\n")).own_words(source), 0
    for place, character in enumerate(words.text):
        start, end = words.in_source(place, place + 1)
        assert last <= start < end <= len(source)
        assert source[start:end] == character or character in "\n&'"
        last = start


def test_summaries_and_mining_quote_no_signature(said):
    texts = cluttered([f"<p>{text}</p>" for text in said], LETTER)
    summary, mined = pt.summarize(texts), pt.mine("breakfast", texts)
    cited = [
        *summary.sentences,
        *(s for lead in mined.related + mined.novel for s in lead.sentences),
    ]
    for citation in cited:
        assert texts[citation.document][citation.start : citation.end] == citation.text
        assert citation.text in said[citation.document]
    assert "regards" not in str(pt.find_themes(texts).summaries()).lower()


@pytest.mark.usefixtures("scratch")
def test_a_notice_says_what_was_set_aside(said):
    write_csv("in.csv", [["comment"], *zip(cluttered(said, LETTER))])
    told = " ".join(run("themes", "in.csv").stderr.split())
    assert f'greetings in {len(said)} rows (such as "Hi team,")' in told and "signatures" in told
    assert "Set aside" not in run("themes", "examples/hotel.csv").stderr


def test_english_non_answers_are_known_by_their_meaning(plain):
    rows = [row for row in SHORT if row["language"] == "en"]
    statuses = plain.model.assign([row["text"] for row in rows]).status
    for answer, least, most in (("no", 0.85, 1), ("yes", 0, 0.02)):
        found = [
            s == "non-answer" for row, s in zip(rows, statuses, strict=True) if row["is"] == answer
        ]
        assert least <= sum(found) / len(found) <= most


def test_non_answers_in_other_languages():
    rows = [row for row in SHORT if row["language"] != "en"]
    assert not [row for row in rows if row["is"] == "yes" and is_non_answer(row["text"])]
    declined = [is_non_answer(row["text"]) for row in rows if row["is"] == "no"]
    assert sum(declined) > 0.8 * len(declined)
    assert all(map(is_non_answer, ["Nichts", "k. A.", "R.A.S.", "nada más", "特になし"]))


def test_a_misspelt_word_joins_its_subject_and_is_quoted_as_typed():
    typos = ["ecomony", "the econmy", "economey", "ecnomy", "the ecomony", "econnomy"]
    subjects = ["the economy", "immigration", "education", "terrorism"]
    forms = ["{}", "{} I think", "probably {}", "{} of course", "it is {}", "mostly {}"]
    texts = [form.format(subject) for subject in subjects for form in forms]
    result = pt.find_themes([*texts, *typos])
    assert set(result.labels[-len(typos) :]) == {result.labels[0]} != {()}
    assert evidence_of(result)[-1] == [typos[-1]]


def test_redactions_make_no_theme():
    texts = [text.replace(" ", " XXXX XXXX ", n % 2) for n, text in enumerate(complaints(300)[0])]
    assert pt.metrics.kappa([[s] for s in complaints(300)[1]], pt.find_themes(texts).labels) > 0.9
