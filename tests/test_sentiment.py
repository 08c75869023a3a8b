"""Sentiment for each mention: in the library, the tables and the choice of quotes."""

import numpy as np
import pandas as pd
import pytest
from commands import read_csv, run, run_json, write_csv
from corpora import GERMAN, articles, assert_same_coding, assert_valid, names_of
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from synthetic import make_result

import polytheme as pt
from polytheme.findings import Column, study
from polytheme.language.remarks import NEGATIVE, POSITIVE
from polytheme.selection.balance import turns

pytestmark = pytest.mark.usefixtures("scratch")
BOTH = "The breakfast was delicious but the wifi kept dropping."
PRAISE = [
    f"The {who} {verb} {how}."
    for who in ("staff", "receptionists", "waiters", "porters")
    for verb in ("were", "seemed")
    for how in ("friendly", "very kind", "so helpful", "lovely and polite")
]
BLAME = [
    f"The {who} were {how}." for who in ("staff", "porters") for how in ("rude", "unkind", "surly")
]
REQUESTS = [
    f"{ask} {what}"
    for ask in ("What is", "Tell me", "Can you check", "Show me")
    for what in ("my balance", "the weather in Leeds", "the time in Oslo", "my next meeting")
]


def tones(result, row):
    names = {theme.id: theme.name for theme in result.themes}
    return {names[id]: found.label for id, found in result.sentiment(row).items()}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (BOTH, {"Breakfast": "positive", "Wifi": "negative"}),
        ("The bed was not comfortable at all.", {"Beds": "negative"}),
        ("No problems with the wifi.", {"Wifi": "positive"}),
        ("more parking please", {"Parking": "negative"}),
        ("We waited an hour to check in.", {"Check-in": "negative"}),
        ("Breakfast is served from seven.", {"Breakfast": "neutral"}),
        (
            "The breakfast was superb on Monday. The breakfast on Tuesday was awful.",
            {"Breakfast": "mixed"},
        ),
        ("n/a", {}),
    ],
)
def test_each_label_has_the_tone_of_its_own_words(hotel, text, wanted):
    assert tones(hotel.model.assign([text]), 0) == wanted


def test_scores_agree_with_labels(hotel):
    for row, labels in enumerate(hotel.labels):
        assert tuple(hotel.sentiment(row)) == labels
        for label, score in hotel.sentiment(row).values():
            assert -1 <= score <= 1
            assert {"positive": score > 0, "negative": score < 0}.get(label, True)


def test_nothing_is_guessed_for_requests_other_languages_or_documents():
    requests = pt.find_themes(REQUESTS)
    assert {s.label for row in range(16) for s in requests.sentiment(row).values()} == {"neutral"}
    german, documents = pt.find_themes(GERMAN), pt.cluster_documents(articles(12)[0])
    assert german.labels[0] and german.sentiment(0) == documents.sentiment(0) == {}
    for result in (requests, german, documents):
        assert not any("sentiment" in name for name in result.to_frame())
    write_csv("in.csv", [["text"], *zip(REQUESTS)])
    assert "sentiment" not in run("themes", "in.csv", "--json").stdout.lower()
    with pytest.raises(pt.InputError, match="only for English"):
        german.model.limit(1, "negative")


def test_every_output_has_the_same_sentiment(hotel, answers):
    write_csv("in.csv", [["text", "floor"], *((text, n % 2) for n, text in enumerate(answers))])
    output = run_json("themes", "in.csv", "--group", "floor", "--out", "out")
    wifi, heading = hotel.themes[hotel.codeframe.place("wifi")], "Wifi (sentiment)"
    wanted = [tones(hotel, row).get("Wifi", "") for row in range(len(answers))]
    assert hotel.to_frame()[heading].fillna("").tolist() == wanted
    for table in (pd.read_csv("out/coded.csv"), pd.read_excel("out/coded.xlsx", engine="openpyxl")):
        assert table[heading].fillna("").tolist() == wanted
    rows = ({s["theme"]: s["label"] for s in row["sentiment"]} for row in output["rows"])
    assert [row.get(wifi.id, "") for row in rows] == wanted
    place, complaints = wifi.id - 1, wanted.count("negative") + wanted.count("mixed")
    assert output["themes"][place]["sentiment"]["complaints"]["count"] == complaints
    segments = output["breakdowns"][0]["segments"]
    assert (
        sum(segment["shares"][place]["complaints"]["count"] for segment in segments) == complaints
    )
    header, *themes = load_workbook("out/coded.xlsx")["Themes"].values
    assert themes[place][header.index("negative")] == wanted.count("negative")


def test_a_corrected_sentiment_is_saved_and_survives_a_merge(hotel):
    hotel.model.correct_sentiment({BOTH: {"wifi": "Neutral"}}).save("model")
    model = pt.load("model")
    assert tones(model.assign([BOTH]), 0) == {"Breakfast": "positive", "Wifi": "neutral"}
    assert tones(model.merge(["wifi", "noise"]).assign([BOTH]), 0)["Wifi"] == "neutral"
    with pytest.raises(pt.InputError, match="Write one of negative, positive"):
        model.correct_sentiment({BOTH: {"wifi": "grumpy"}})


def test_a_sentiment_that_is_edited_in_the_table_holds_in_later_runs():
    run("themes", "examples/hotel.csv", "--out", "out")
    before = read_csv("out/coded.csv")
    before[1][before[0].index("Wifi (sentiment)")] = "positive"
    write_csv("out/coded.csv", before)
    for _ in range(2):
        run("themes", "examples/hotel.csv", "--out", "out")
        assert [row[:-1] for row in read_csv("out/coded.csv")] == [row[:-1] for row in before]


def test_a_code_can_be_limited_to_one_tone(answers):
    texts, codes = [*PRAISE, *BLAME, *answers], ["Staff: complaints", "Staff: praise", "Parking"]
    result = pt.find_themes(texts, codebook=codes, only_codes=True)
    assert_valid(result, len(texts))
    assert set(result.labels[:8]) == {(2,)} and set(result.labels[: len(PRAISE)]) <= {(), (2,)}
    assert set(result.labels[len(PRAISE) :][:3]) == {(1,)}


def test_a_limit_can_be_set_and_lifted(hotel, answers):
    limited = hotel.model.limit("breakfast", "complaints")
    result = limited.assign(answers)
    assert_valid(result, len(answers))
    assert {tones(result, row).get("Breakfast") for row in range(len(answers))} == {
        "negative",
        None,
    }
    assert_same_coding(hotel, limited.limit("breakfast", None).assign(answers))


def test_a_code_of_complaints_does_not_fill_with_praise_until_checks_say_otherwise(answers):
    texts = [*PRAISE, *BLAME, *answers]
    codebook = {"Rude staff": ["The receptionist was rude", "Staff ignored us"], "Parking": []}
    result = pt.find_themes(texts, codebook=codebook, only_codes=True)
    assert not any(result.labels[: len(PRAISE)]) and all(result.labels[len(PRAISE) :][:3])
    checked = result.model.correct(dict.fromkeys(PRAISE[:3], "Rude staff"))
    assert checked.assign(PRAISE[3:]).themes[0].count > len(PRAISE) / 2


def test_the_codebook_splits_by_tone_and_shows_limits():
    before = {
        t["name"]: t for t in run_json("themes", "examples/hotel.csv", "--out", "out")["themes"]
    }
    header, *rows = read_csv("out/codebook.csv")
    by_name = {row[1]: row for row in rows}
    by_name["Breakfast"][header.index("action")] = "Split by tone"
    by_name["Beds"][header.index("tone")] = "praise"
    write_csv("out/codebook.csv", [header, *rows])
    for _ in range(2):
        output = run_json("themes", "examples/hotel.csv", "--out", "out")
        counts = {theme["name"]: theme["count"] for theme in output["themes"]}
        for name, old, side in (
            ("Breakfast: praise", "Breakfast", "praise"),
            ("Breakfast: complaints", "Breakfast", "complaints"),
            ("Beds", "Beds", "praise"),
        ):
            assert counts[name] == before[old]["sentiment"][side]["count"] > 0
        assert [(n["name"], n["count"]) for n in output["nets"]] == [
            ("Breakfast", before["Breakfast"]["count"])
        ]
        assert [row[-2] for row in read_csv("out/codebook.csv") if row[1] == "Beds"] == ["positive"]


def test_a_theme_that_was_split_by_tone_still_learns(hotel):
    model = hotel.model.split_by_tone("wifi", hotel.texts).correct({BOTH: ["Wifi: praise"]})
    model.save("model")
    result = pt.load("model").assign([BOTH, "The wifi was far too slow."])
    assert [names_of(result, row) for row in (0, 1)] == ["wifi: praise", "wifi: complaints"]


def test_quotes_and_summaries_give_the_smaller_side_a_voice(hotel, answers):
    texts = [*PRAISE, *BLAME]
    for result in (pt.find_themes([*texts, *answers[:8]]), hotel.model.assign(texts)):
        staff = max(result.themes, key=lambda theme: theme.count)
        for shown in (" ".join(staff.examples), result.summary(staff.id)):
            assert any(text[:-1] in shown for text in PRAISE)
            assert any(word in shown for word in ("rude", "unkind", "surly", "not care"))
    assert {sentence.text for sentence in pt.summarize(texts, sentences=3).sentences} & {*BLAME}


def test_a_summary_of_complaints_has_complaints():
    texts = [
        *PRAISE,
        *BLAME,
        "No complaints at all.",
        "I have no complaints.",
        "The soup was cold.",
    ]
    for query, wanted in (
        ("complaints", {*BLAME, texts[-1]}),
        ("Complaints about staff", {*BLAME}),
    ):
        assert set() < {s.text for s in pt.summarize(texts, query=query).sentences} <= wanted


@given(st.lists(st.integers(0, 50), min_size=3, max_size=3), st.integers(1, 12))
def test_each_side_gets_about_its_share_of_turns(counts, size):
    order, opinions = turns(np.array(counts), size), counts[NEGATIVE] + counts[POSITIVE]
    assert len(order) == size * (opinions > counts[1])
    for side in (NEGATIVE, POSITIVE) if order else ():
        assert abs(order.count(side) - size * counts[side] / opinions) < 1.5
        assert side in order or size == 1 or counts[side] < 0.12 * opinions


@pytest.mark.parametrize("direction", [1, -1])
def test_a_complaint_that_only_comes_with_another_is_not_blamed_for_the_score(direction):
    rng = np.random.default_rng(0)
    dirt = rng.random(800) < 0.2
    parking = (dirt & (rng.random(800) < 0.8)) | (rng.random(800) < 0.2)
    rows = [
        (f"awful superb {n}", {1: "awful" if a else "superb"} | ({2: "awful"} if b else {}))
        for n, (a, b) in enumerate(zip(dirt, parking, strict=True))
    ]
    result = make_result(
        {1: "dirt", 2: "parking"},
        [(t, {k: v for k, v in m.items() if v == "awful"}) for t, m in rows],
    )
    scores = direction * (4 - 2 * dirt + rng.normal(0, 0.5, 800))
    studied = study(result, question="q", score=Column("stars", scores.tolist()))
    first, second = studied.rating.drivers
    assert first.subject.name == "dirt" and first.low < -2 * direction < first.high
    assert second.low < 0 < second.high
    assert [subject.name for subject, _ in studied.to_fix] == ["dirt", "parking"]
    assert [subject.name for subject, _ in study(result, question="q").to_fix] == [
        "parking",
        "dirt",
    ]


def test_waves_are_named_and_compared_with_their_weights(answers):
    for name, weight in (("may.csv", 1), ("june.csv", 8)):
        rows = [(text, weight if "wifi" in text.lower() else 1) for text in answers] * 4
        write_csv(name, [["text", "w"], *rows])
    run("themes", "may.csv", "--weight", "w", "--out", "out")
    told = " ".join(run("apply", "out", "june.csv").stdout.split())
    assert "No theme moved by more than chance would give, from may.csv to june.csv." in told
    output = run_json("apply", "out", "june.csv", "--weight", "w")
    assert '"Wifi" has risen since the earlier wave' in [f["text"] for f in output["findings"]]
    shares = [theme["weighted_share"] for theme in output["themes"]]
    assert [move["value"] for move in output["moved"]] == shares


def test_a_theme_that_is_nearly_all_complaints_is_not_listed_as_praised(hotel):
    praised = [subject.name for subject in study(hotel, question="q").praised]
    assert praised[0] == "Location" and "Beds" in praised and "Wifi" not in praised
