"""Edits, a user's own codes and corrections, in Python."""

import pandas as pd
import polars as pl
import pytest
from corpora import assert_same_coding, assert_valid, complaints, names_of

import polytheme as pt
from polytheme.reading.codebook import Entry, read_codebook

TEXTS, SUBJECTS = complaints(160)


@pytest.fixture(scope="module")
def four():
    return pt.find_themes(TEXTS, 4)


def ids_of(result):
    return {subject: result.labels[SUBJECTS.index(subject)][0] for subject in set(SUBJECTS)}


def reloaded(model, tmp_path):
    model.save(tmp_path / "model")
    return pt.load(tmp_path / "model")


def test_split_shares_out_a_themes_rows_under_new_ids(four, tmp_path):
    ids = ids_of(four)
    merged = four.model.merge([ids["battery"], ids["staff"]]).group([ids["battery"]], "Other")
    result = reloaded(merged.split(ids["battery"], TEXTS), tmp_path).assign(TEXTS)
    assert_valid(result, 160)
    assert result.themes == result.model.themes and pt.metrics.kappa(SUBJECTS, result.labels) == 1
    after = ids_of(result)
    assert {after["battery"], after["staff"]} == {5, 6} == set(result.nets[0].themes)
    assert (after["refund"], after["delivery"]) == (ids["refund"], ids["delivery"])
    with pytest.raises(pt.InputError, match="Too few"):
        four.model.split(1, ["Nothing like it"])


def test_a_net_counts_a_row_once(hotel, answers):
    ids = [theme.id for theme in hotel.themes if theme.name in ("Wifi", "Breakfast")]
    model = hotel.model.group(ids, "Extras")
    rows = sum(bool(set(ids) & set(labels)) for labels in hotel.labels)
    assert model.nets == model.assign(answers).nets == (pt.Net("Extras", tuple(ids), rows),)
    assert rows < sum(theme.count for theme in hotel.themes if theme.id in ids)
    assert model.drop(ids[0]).nets[0].themes == (ids[1],) and model.group(ids, None).nets == ()


def test_a_correction_holds_exactly_and_teaches_texts_like_it(four, tmp_path):
    ids, new = ids_of(four), ["The driver blocked my gate", "The driver blocked our gate", "n/a"]
    assert four.model.assign(new).labels[:2] == ((), ())
    corrections = {new[0]: [ids["delivery"]], TEXTS[0]: [], "n/a": [ids["staff"]]}
    result = reloaded(four.model.correct(corrections), tmp_path).assign([*new, *TEXTS])
    assert_valid(result, 163)
    assert result.labels[:4] == ((ids["delivery"],), (ids["delivery"],), (ids["staff"],), ())
    assert sum(a != b for a, b in zip(result.labels[3:], four.labels, strict=True)) < 12


def test_a_correction_survives_a_merge_and_a_split(four):
    ids, text = ids_of(four), "It smelled of lavender"
    model = four.model.correct({text: [ids["staff"]], TEXTS[SUBJECTS.index("staff")]: []})
    model = model.merge([ids["battery"], ids["staff"]])
    assert model.assign([text]).labels == ((ids["battery"],),)
    given, denied = (
        model.split(ids["battery"], TEXTS).assign([text, TEXTS[SUBJECTS.index("staff")]]).labels
    )
    assert given in ((5,), (6,)) and denied == ()


def test_names_alone_are_coded_and_themes_are_proposed_for_the_rest(tmp_path):
    result = pt.find_themes(TEXTS, codebook=["Battery life", "Rude staff", "Volcanoes"])
    assert_valid(result, 160)
    assert [(t.id, t.name) for t in result.themes[:3]] == [
        (1, "Battery life"),
        (2, "Rude staff"),
        (3, "Volcanoes"),
    ]
    for subject, labels in zip(SUBJECTS, result.labels, strict=True):
        expected = {"battery": (1,), "staff": (2,)}.get(subject)
        assert labels == expected if expected else min(labels) > 3
    model = reloaded(result.model, tmp_path)
    assert_same_coding(result, model.assign(TEXTS))
    assert result.themes[2].count == 0 and model.assign(["The volcano erupted"]).labels == ((3,),)


def test_examples_give_meaning_to_names_that_have_none():
    others = list(zip(*complaints(40, seed=1), strict=True))
    codebook = {
        str(n): [t for t, s in others if s == coded_subject][:3]
        for n, coded_subject in enumerate(sorted({*SUBJECTS}))
    }
    result = pt.find_themes(TEXTS, codebook=codebook)
    names = [names_of(result, row) for row in range(160)]
    assert names == [str(sorted({*SUBJECTS}).index(subject)) for subject in SUBJECTS]


def test_an_example_has_its_code_even_where_the_scorer_disagrees():
    odd = TEXTS[SUBJECTS.index("refund")]
    result = pt.find_themes([*TEXTS, "none"], codebook={"Battery": [odd, "none"], "Refund": []})
    assert_valid(result, 161)
    assert 1 in result.labels[TEXTS.index(odd)] and result.labels[-1] == (1,)


@pytest.mark.parametrize("texts", [[], ["n/a"], ["The battery is flat"]])
def test_a_codebook_works_with_a_handful_of_texts(texts):
    result = pt.find_themes(texts, codebook=["Battery", "17"])
    assert_valid(result, len(texts))
    assert [theme.count for theme in result.themes] == [sum("battery" in t for t in texts), 0]


OWN = [Entry("Price", ("too dear", "cheap")), Entry("Staff", ())]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "name,examples\nPrice,too dear | cheap\nStaff,\n", OWN),
        ("a.csv", 'Our codes\n\nTHEME;Examples\nPrice;"too dear\ncheap"\n;\nStaff\n', OWN),
        ("a.csv", "Code,Example 1,Example 2\r\nPrice,too dear,cheap\r\nStaff,,\r\n", OWN),
        ("a.json", '{"Price": ["too dear", "cheap"], "Staff": null}', OWN),
        ("a.csv", "Price\nStaff\n", [Entry("Price"), Entry("Staff")]),
        ("a.csv", "Price\nCode\n", [Entry("Price"), Entry("Code")]),
        ("a.txt", "Themes\nPrice, value\n", [Entry("Price, value")]),
        (
            "a.csv",
            "id,name,action\n3.0,'=A,Merge into 4\n",
            [Entry("=A", None, 3, None, "merge", 4)],
        ),
    ],
)
def test_a_codebook_is_read_as_people_type_it(name, content, expected, tmp_path):
    (tmp_path / name).write_bytes(content.encode())
    assert read_codebook(tmp_path / name) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n", "no column called 'name'"),
        ("id,name\n1,A\n1,B\n", "id 1 to two names"),
        ("id,name,action\n1,A,explode\n", "The action of 'A'"),
        ("id,name,action\n1,A,merge into 2\n2,B,merge into 1\n", "no row that stays"),
        ("id,name\nx,A\n", "whole number"),
        ("name,examples\n", "0 rows"),
    ],
)
def test_a_faulty_codebook_names_the_cause(content, message, tmp_path):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(pt.InputError, match=message):
        pt.find_themes(TEXTS[:5], codebook=tmp_path / "a.csv")


def test_frames_keep_their_kind_their_index_and_their_columns(four):
    frame = pd.DataFrame({"answer": TEXTS[:3], "status": "old"}, index=[30, 10, 10])
    result = four.model.group([1, 2], "Net").assign(frame["answer"])
    assert result.to_frame().index.tolist() == [30, 10, 10]
    coded = result.to_frame(frame)
    assert [*coded] == [
        "answer",
        "status",
        "status (coded)",
        "themes",
        *(t.name for t in four.themes),
        "Net",
        *(f"{t.name} (sentiment)" for t in four.themes),
    ]
    assert [*frame] == ["answer", "status"]
    for theme in four.themes:
        assert coded[theme.name].tolist() == [int(theme.id in ids) for ids in result.labels]
    polars = four.model.assign(pl.Series("answer", TEXTS[:3])).to_frame()
    assert polars["themes"].to_list() == coded["themes"].tolist()
    assert four.themes[0].name in four._repr_html_()
    with pytest.raises(pt.InputError, match="3 rows"):
        four.to_frame(frame)


def test_a_models_examples_hide_emails_and_phone_numbers(tmp_path):
    texts = [
        f"{text[:-1]} for guest{n}@example.org on 020 7946 01{n:02}"
        for n, text in enumerate(TEXTS[:40])
    ]
    result = pt.find_themes(texts)
    result.model.save(tmp_path / "model")
    shown = (tmp_path / "model").read_bytes() + str(result.summaries()).encode()
    assert b"example.org" not in shown and b"7946" not in shown and b"u2022" in shown
