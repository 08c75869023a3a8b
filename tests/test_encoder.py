import json
import os
import shutil
import subprocess
import sys
import threading
import zlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
from corpora import assert_same_coding, assert_valid, complaints
from huggingface_hub import snapshot_download
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax

import polytheme as pt
from polytheme.encoding import store
from polytheme.encoding.bert import open_bert
from polytheme.encoding.builder import quantize

FILES = ["config.json", "tokenizer.json", "model.safetensors"]


@pytest.fixture(scope="module")
def published():
    name, revision = store.DEFAULT_NAME, store.DEFAULT_REVISION
    return Path(snapshot_download(name, revision=revision, allow_patterns=FILES))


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
    monkeypatch.setattr(store, "_download", None)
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
    assert lowest_cosine(open_bert(str(tmp_path)), weights, texts[:10], 5) >= 0.99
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
        pt.load(path, store.DEFAULT_NAME)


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


@pytest.fixture
def refusing_hub():
    requests = []

    class Refuse(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(403)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Refuse) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def run_demo(**settings):
    example = Path(__file__).parent.parent / "examples" / "hotel.csv"
    command = [sys.executable, "-m", "polytheme", "themes", example]
    env = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "POLYTHEME_"))}
    return subprocess.run(command, env=env | settings, capture_output=True, text=True)


def test_a_failed_download_gives_the_offline_route_and_caches_nothing(refusing_hub, tmp_path):
    cache, hub = tmp_path / "cache", str(tmp_path / "hub")
    run = run_demo(HF_ENDPOINT=refusing_hub[0], HF_HUB_CACHE=hub, POLYTHEME_CACHE=str(cache))
    assert run.returncode == 2
    assert "POLYTHEME_ENCODER_DIR" in run.stderr and "Traceback" not in run.stderr
    assert not cache.exists()


def test_a_warm_run_calls_no_hub_and_starts_no_telemetry(refusing_hub, tmp_path):
    address, requests = refusing_hub
    cache, home = str(store.prepare(store.DEFAULT_NAME).parent), str(tmp_path)
    run = run_demo(HF_ENDPOINT=address, POLYTHEME_CACHE=cache, HOME=home, XDG_CACHE_HOME=home)
    assert run.returncode == 0
    assert requests == []
    # ONNX Runtime's telemetry would have stored a device id here.
    assert list(tmp_path.iterdir()) == []
