import json
import shutil
import zlib

import numpy as np
import pytest
from corpora import assert_same_coding, assert_valid, complaints
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax

import polytheme as pt
from polytheme.encoding.bert import open_bert
from polytheme.encoding.builder import quantize
from polytheme.encoding.published import MINILM, download, named

FILES = ["config.json", "tokenizer.json", "model.safetensors"]


@pytest.fixture(scope="module")
def published():
    return download(MINILM)[0]


def plain_bert(weights, ids, layers):
    """BERT and mean pooling, written from the definition."""

    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    places = {"word": ids, "position": range(len(ids)), "token_type": 0}
    x = sum(weights[f"embeddings.{part}_embeddings.weight"][at] for part, at in places.items())
    x = norm(x, "embeddings")
    for name in (f"encoder.layer.{n}" for n in range(layers)):
        q, k, v = (
            dense(x, f"{name}.attention.self.{part}").reshape(len(ids), 12, 32).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        seen = (softmax(q @ k.swapaxes(1, 2) / 32**0.5, axis=2) @ v).swapaxes(0, 1).reshape(x.shape)
        x = norm(x + dense(seen, f"{name}.attention.output.dense"), f"{name}.attention.output")
        wide = dense(x, f"{name}.intermediate.dense")
        wide = wide * (1 + erf(wide / 2**0.5)) / 2
        x = norm(x + dense(wide, f"{name}.output.dense"), f"{name}.output")
    return x.mean(axis=0) / np.linalg.norm(x.mean(axis=0))


def lowest_cosine(bert, weights, texts, layers):
    exact = [plain_bert(weights, ids, layers) for ids in bert.tokenizer.ids(texts)]
    return (bert.encode(texts) * exact).sum(axis=1).min()


def test_vectors_are_close_to_float32(published, answers):
    texts = [*answers[:25], "thank you so much", "no", "!!!", "取消闹钟", " ".join(answers[:15])]
    assert lowest_cosine(open_bert(), load_file(published / FILES[2]), texts, 6) >= 0.99


def test_a_vector_does_not_depend_on_its_batch(answers):
    together = open_bert().encode(answers)
    assert np.array_equal(together, np.vstack([open_bert().encode([text]) for text in answers]))


@given(st.integers(0, 2**32), st.floats(-3, 3))
def test_neighbouring_weights_cannot_saturate_sixteen_bits(seed, shift):
    weights = (np.random.default_rng(seed).normal(size=(16, 5)) + shift).astype(np.float32)
    whole, scale = quantize(weights)
    pairs = whole.astype(int).reshape(8, 2, 5)
    assert 255 * pairs.clip(min=0).sum(axis=1).max() < 2**15
    assert 255 * pairs.clip(max=0).sum(axis=1).min() >= -(2**15)
    assert (np.abs(whole * scale - weights) <= 0.501 * scale).all()


def test_the_end_of_a_long_text_counts():
    start = "The parcel was late. " * 150
    texts = [start + "I want a refund. " * 50, start + "The cat purrs. " * 50, "refund"]
    refund, cat, word = open_bert().encode(texts)
    assert refund @ word > cat @ word + 0.1


def test_a_folder_serves_as_the_default_without_the_network(
    published, hotel, answers, tmp_path, monkeypatch
):
    monkeypatch.setenv("POLYTHEME_CACHE", str(tmp_path))
    monkeypatch.setattr("polytheme.encoding.published.download", None)
    assert_same_coding(hotel, pt.find_themes(answers, encoder=published))
    monkeypatch.setenv("POLYTHEME_ENCODER_DIR", str(published))
    assert_same_coding(hotel, pt.find_themes(answers))


def test_another_bert_model_is_built_from_its_folder(published, tmp_path, monkeypatch):
    weights = load_file(published / FILES[2])
    save_file(weights, tmp_path / FILES[2], {"note": "five layers"})
    config = json.loads((published / FILES[0]).read_text()) | {"num_hidden_layers": 5}
    (tmp_path / FILES[0]).write_text(json.dumps(config))
    shutil.copy(published / FILES[1], tmp_path)
    monkeypatch.setenv("POLYTHEME_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("POLYTHEME_ENCODER_DIR", str(published))
    texts, subjects = complaints(80)
    assert lowest_cosine(open_bert(named(str(tmp_path))), weights, texts[:10], 5) >= 0.99
    result = pt.find_themes(texts, 4, encoder=tmp_path)
    assert pt.metrics.kappa(subjects, result.labels) > 0.8


class HashedWords:
    def encode(self, texts):
        vectors = np.zeros((len(texts), 512))
        for row, text in enumerate(texts):
            for word in text.lower().strip(".").split():
                vectors[row, zlib.crc32(word.encode()) % 512] += len(word)
        return vectors.tolist()


def test_an_object_with_encode_fits_saves_and_loads(answers, tmp_path):
    result = pt.find_themes(answers, encoder=HashedWords())
    assert_valid(result, len(answers))
    assert any("Breakfast" in theme.name for theme in result.themes)
    result.model.save(path := tmp_path / "model")
    assert_same_coding(result, pt.load(path, HashedWords()).assign(answers))
    with pytest.raises(pt.EncoderError, match="your own encoder"):
        pt.load(path)
    with pytest.raises(pt.EncoderError, match="another encoder"):
        pt.load(path, MINILM.name)


def test_unusable_encoders_get_a_clear_error(tmp_path):
    class Broken:
        def encode(self, texts):
            return np.full((len(texts), 4), np.nan)

    for encoder, message in [(Broken(), "finite"), (3, "encode method"), (tmp_path, "lacks")]:
        with pytest.raises(pt.EncoderError, match=message):
            pt.find_themes(["Great service"], encoder=encoder)
    for name in FILES:
        (tmp_path / name).write_text('{"model_type": "t5"}')
    with pytest.raises(pt.EncoderError, match="t5"):
        pt.find_themes(["Great service"], encoder=tmp_path)


@given(
    st.lists(st.text(st.sampled_from([*"ab .,\n\x00é\u0301İß한中😀#["]), max_size=30), max_size=4)
)
def test_each_token_starts_where_its_letters_stand(texts):
    tokenizer = open_bert().tokenizer
    ids = tokenizer.ids(texts)
    for text, tokens, starts in zip(texts, ids, tokenizer.starts(texts, ids), strict=True):
        assert len(starts) == len(tokens) - 2 and starts == sorted(starts)
        # What follows a space is cut into the same tokens when it stands alone.
        for n, start in enumerate(starts):
            if text[start - 1 : start] == " " and start not in starts[:n]:
                assert tokenizer.ids([text[start:]])[0][1:] == tokens[n + 1 :]


def test_pieces_of_a_word_start_inside_it():
    tokenizer, texts = open_bert().tokenizer, ["", "Caf\u00e9s  don't 😀😀 unplugged", "[SEP]"]
    starts = tokenizer.starts(texts, tokenizer.ids(texts))
    assert starts == [[], [0, 7, 10, 11, 13, 16, 18, 20, 22], [0, 1, 4]]
