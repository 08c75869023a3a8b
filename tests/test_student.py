"""The student: the smaller encoder that a large corpus gets."""

import pickle

import numpy as np
import pytest
from corpora import assert_same_coding, assert_valid, complaints

import polytheme as pt
from polytheme.encoding.bert import open_bert
from polytheme.encoding.encoder import open_encoder
from polytheme.encoding.published import MINILM, STUDENT, download
from polytheme.language.parsing import read_sentences
from polytheme.progress import silent

TEXTS, SUBJECTS = complaints(120)


def encoder_of(result):
    return result.codeframe.coder.encoder.origin["name"]


@pytest.fixture(scope="module")
def found(answers):
    return pt.find_themes(answers, encoder="student")


def test_only_a_large_corpus_of_english_answers_gets_it(use_settings):
    distinct = len({*TEXTS})
    use_settings(most_without_student=distinct)
    assert encoder_of(pt.find_themes(TEXTS * 2)) == MINILM.name
    use_settings(most_without_student=distinct - 1)
    result = pt.find_themes(TEXTS, 4)
    assert encoder_of(result) == "student" and pt.metrics.kappa(SUBJECTS, result.labels) > 0.9
    assert encoder_of(pt.find_themes(TEXTS, encoder=MINILM.name)) == MINILM.name
    assert encoder_of(pt.find_themes(TEXTS, method="kmeans")) == MINILM.name
    assert encoder_of(pt.cluster_documents(TEXTS)) == MINILM.name
    assert encoder_of(pt.find_themes(TEXTS, language="other")) == "multilingual"


def test_a_fit_allows_for_its_higher_cosines(found, hotel):
    floors = [result.codeframe.coder.layers[0].scorer.floor for result in (hotel, found)]
    assert floors[1] == pytest.approx(floors[0] + 0.02)


def test_it_finds_the_themes_and_tones_that_minilm_does(found, hotel, answers):
    assert_valid(found, len(answers))
    assert pt.metrics.kappa(hotel.labels, found.labels) > 0.8
    names = {theme.id: theme.name for theme in found.themes}
    tones = {names[id]: mention.label for id, mention in found.sentiment(0).items()}
    assert tones == {"Breakfast": "positive", "Wifi": "negative"}


def test_its_vectors_and_parse_are_near_those_of_minilm(answers):
    assert (open_bert(STUDENT).encode(answers) * open_bert().encode(answers)).sum(1).mean() > 0.94
    read = [read_sentences({*answers}, open_encoder(name), silent) for name in (None, "student")]
    theirs, mine = (np.vstack([sentence.tree for sentence in sentences]) for sentences in read)
    assert ((theirs == mine).mean(axis=0) > 0.9).all()


def test_a_vector_does_not_depend_on_its_batch(answers):
    student = open_bert(STUDENT)
    alone = np.vstack([student.encode([text]) for text in answers])
    assert np.array_equal(student.encode(answers), alone)


def test_a_model_keeps_its_encoder_whatever_it_codes(found, hotel, answers, tmp_path, use_settings):
    use_settings(most_without_student=0)
    for result, other in ((found, MINILM.name), (hotel, "student")):
        result.model.save(path := tmp_path / "model")
        assert_same_coding(result, pt.load(path).assign(answers))
        with pytest.raises(pt.EncoderError, match="another encoder"):
            pt.load(path, other)


def test_a_worker_gets_the_encoder_that_was_sent():
    for source in (STUDENT, MINILM):
        assert pickle.loads(pickle.dumps(open_bert(source))) is open_bert(source)


def test_it_is_built_from_minilms_folder_without_the_network(found, answers, tmp_path, monkeypatch):
    monkeypatch.setenv("POLYTHEME_ENCODER_DIR", str(download(MINILM)[0]))
    monkeypatch.setenv("POLYTHEME_CACHE", str(tmp_path))
    monkeypatch.setattr("polytheme.encoding.published.download", None)
    assert_same_coding(found, pt.find_themes(answers, encoder="student"))
