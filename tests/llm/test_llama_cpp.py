"""The protocol, against a real llama.cpp server. Its model is far too small to code well."""

import shutil
import socket
import subprocess

import pytest
from small_model import write_gguf

import polytheme as pt
from polytheme.llm.chat_server import KEY, ChatServer
from polytheme.llm.faults import TooLarge
from polytheme.llm.prompts import Prompt

pytestmark = pytest.mark.skipif(not shutil.which("llama-server"), reason="needs llama-server")


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    write_gguf(model := tmp_path_factory.mktemp("llama") / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = [
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--api-key",
        "sk-test",
        "--parallel",
        "1",
    ]
    command = ["llama-server", "--model", model, "--ctx-size", "1024", *options]
    log = model.with_suffix(".log")
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            while "listening" not in log.read_text():
                with pytest.raises(subprocess.TimeoutExpired):
                    server.wait(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def test_a_wrong_key_is_named(address, answers, monkeypatch):
    monkeypatch.setenv(KEY, "sk-wrong")
    with pytest.raises(pt.LanguageModelError, match=f"401.*{KEY}"):
        pt.find_themes(answers, llm=address)


@pytest.mark.parametrize(("words", "fault"), [(2000, "too long"), (900, "cut off")])
def test_a_prompt_or_a_reply_past_the_window_is_recognised(address, monkeypatch, words, fault):
    monkeypatch.setenv(KEY, "sk-test")
    schema = {"type": "array", "items": {"type": "boolean"}, "minItems": 500}
    with pytest.raises(TooLarge, match=fault):
        ChatServer(address, None, print).ask(Prompt("word " * words, schema))


def test_the_schemas_make_even_this_model_give_a_codeframe_and_labels(
    address, answers, monkeypatch
):
    """Neither prompt fits the window at first."""
    monkeypatch.setenv(KEY, "sk-test")
    result = pt.find_themes(answers, 3, llm=address, llm_model="small")
    assert 1 <= len(result.themes) <= 3 and result.codeframe.llm == ("small", True)
    assert result.reliability().llm.checked == result.answers
