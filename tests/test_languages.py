import pytest
from corpora import CHINESE, GERMAN, assert_same_coding, assert_valid, names_of

import polytheme as pt
from polytheme.language.english import foreign_language


def test_german_gets_its_own_names_and_statements_from_punctuation(tmp_path):
    result = pt.find_themes(GERMAN, 3)
    assert_valid(result, len(GERMAN))
    assert {theme.name for theme in result.themes} == {"Frühstück", "Personal", "Parkplatz"}
    assert all(theme.objects == theme.behaviours == () for theme in result.themes)
    shown = {GERMAN[-1][start:end] for _, start, end, _ in result.evidence(12)}
    assert shown == set(GERMAN[-1].split(", "))
    result.model.save(tmp_path / "model")
    assert_same_coding(result, pt.load(tmp_path / "model").assign(GERMAN))


def test_chinese_is_named_in_words():
    result = pt.find_themes(CHINESE, 2)
    assert [names_of(result, row) for row in range(8)] == ["早餐"] * 4 + ["停车"] * 4


@pytest.mark.parametrize(
    "texts",
    [
        ["ibuprofen dosage", "paracetamol overdose", "amoxicillin rash", "warfarin and bleeding"],
        ["wfii dosnt wrok", "the staf wer rood", "brekfast was cold agen"],
        ["kubectl apply fails with CrashLoopBackOff", "nginx ingress returns 502"],
        ["Peugeot", "Hyundai", "Citroen", "Skoda", "Dacia", "Mitsubishi", "Daihatsu"],
        ["The room was clean"] * 9 + GERMAN[:1],
    ],
)
def test_jargon_and_typing_mistakes_are_english(texts):
    assert foreign_language(texts) is None


@pytest.mark.parametrize(
    "call",
    [
        lambda: pt.find_themes(GERMAN, by="objects"),
        lambda: pt.find_themes(GERMAN, method="frecca"),
        lambda: pt.cluster_documents(GERMAN, method="ward"),
        lambda: pt.summarize(GERMAN, method="frecca"),
        lambda: pt.compare(*GERMAN[:2]),
    ],
)
def test_what_needs_the_parser_says_so(call):
    with pytest.raises(pt.InputError, match="English parser"):
        call()


def test_the_user_can_overrule_the_language():
    assert pt.compare(GERMAN[0], GERMAN[0], language="english").overall == pytest.approx(3)
