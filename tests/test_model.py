import json
import os
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from corpora import assert_same_coding, assert_valid

import polytheme as pt

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_fitted_texts_get_the_fitted_memberships_after_save_and_load(
    hotel, answers, size, tmp_path
):
    hotel.model.save(tmp_path / "model")
    for model in (hotel.model, pt.load(tmp_path / "model")):
        assert model.themes == hotel.themes
        for start in range(0, len(answers), size):
            rows = slice(start, start + size)
            assert_same_coding(hotel, model.assign(answers[rows]), rows)


def test_the_file_holds_no_text_but_its_examples(hotel, answers, tmp_path):
    hotel.model.save(tmp_path / "model")
    data = (tmp_path / "model").read_bytes()
    examples = {quote for theme in hotel.themes for quote in theme.examples}
    for text in answers:
        if len(text) > 20 and text.encode() in data:
            assert text in examples
    assert sum(text.encode() in data for text in answers if len(text) > 20) < len(answers) / 2


def test_edits_return_a_new_model_whose_counts_agree(hotel, answers):
    ids = {theme.name: theme.id for theme in hotel.themes}
    breakfast, wifi, parking = ids["Breakfast"], ids["Wifi"], ids["Parking"]
    edited = hotel.model.merge([wifi, breakfast]).rename(wifi, "Extras").drop(parking)
    result = edited.assign(answers)
    assert_valid(result, len(answers))
    assert result.themes == edited.themes
    assert {t.id: t.name for t in result.themes}[wifi] == "Extras"
    for before, after in zip(hotel.labels, result.labels, strict=True):
        assert set(after) == {wifi if id == breakfast else id for id in before} - {parking}
    assert hotel.model.themes == hotel.themes


def test_bad_edits_are_refused(hotel):
    with pytest.raises(pt.InputError, match="No theme has the id 99"):
        hotel.model.drop(99)
    with pytest.raises(pt.InputError, match="Another theme"):
        hotel.model.rename(1, hotel.themes[1].name)
    with pytest.raises(pt.InputError, match="two or more"):
        hotel.model.merge([1, 1])


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.polytheme")), ids=lambda path: path.stem)
def test_a_released_model_opens_whole_and_codes_as_it_did(path, saved_again, tmp_path):
    """The fixtures stand for the files that users keep. Never write them again."""
    expected = json.loads(path.with_suffix(".json").read_text())
    model = pt.load(path)
    if saved_again:
        model.save(tmp_path / "model")
        model = pt.load(tmp_path / "model")
    assert [[n.name, list(n.themes), n.count] for n in model.nets] == expected.get("nets", [])
    themes = [{"general": False, **theme} for theme in expected["themes"]]
    assert json.loads(json.dumps([asdict(theme) for theme in model.themes])) == themes
    assert model.question == expected["question"]
    result = model.assign([row["text"] for row in expected["rows"]])
    for number, row in enumerate(expected["rows"]):
        assert sorted(result.labels[number]) == row["themes"]
        assert sorted(list(item[:3]) for item in result.evidence(number)) == row["evidence"]
        assert (
            len(result.sentiment(number)) == len(row["themes"]) * model.codeframe.coder.reads_tone
        )
        for id, label in row.get("sentiment", []):
            assert result.sentiment(number)[id].label == label
    # Another processor may round the encoder's last bits differently.
    memberships = [row["memberships"] for row in expected["rows"]]
    assert np.allclose(result.memberships.toarray(), memberships, atol=0.05)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: b"id,text\n1,hello\n", "not a Polytheme model"),
        (lambda data: b"", "not a Polytheme model"),
        (lambda data: data.replace(b'format\\": 1', b'format\\": 9'), "Upgrade"),
    ],
)
def test_a_file_that_cannot_be_opened_says_why(damage, message, tmp_path):
    (path := tmp_path / "model").write_bytes(damage((FIXTURES / "format-1.polytheme").read_bytes()))
    with pytest.raises(pt.ModelFileError, match=message):
        pt.load(path)


def test_a_released_model_goes_on_learning_from_its_checks():
    model = pt.load(FIXTURES / "format-4-taught.polytheme")
    rows = json.loads((FIXTURES / "format-4-taught.json").read_text())["rows"]
    result = model.correct({"We saw a heron": ["Battery"]}).assign([row["text"] for row in rows])
    assert [sorted(labels) for labels in result.labels] == [row["themes"] for row in rows]


@pytest.mark.parametrize(
    "path", sorted(FIXTURES.glob("format-[123]*.polytheme")), ids=lambda p: p.stem
)
def test_a_model_of_an_earlier_format_takes_checks(path):
    texts = [row["text"] for row in json.loads(path.with_suffix(".json").read_text())["rows"]]
    before = pt.load(path).assign(texts)
    row = before.status.index("coded")
    after = before.model.correct({texts[row]: []}).assign(texts)
    assert after.labels[row] == ()
    assert (
        sum(a != b for a, b in zip(before.labels, after.labels, strict=True)) <= 1 + len(texts) / 4
    )


def test_a_failed_save_leaves_the_earlier_file(hotel, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "model").write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(pt.OutputError, match="No space left"):
        hotel.model.save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"earlier"
