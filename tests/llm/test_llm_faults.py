"""Faults of a language model's server, against a mock on loopback."""

import threading
import time
from email.utils import formatdate
from pathlib import Path

import pytest
from commands import run
from mock_llm import chat_server, completion, listed, reply

import polytheme as pt
from polytheme.llm import asking
from polytheme.llm import chat_server as client

pytestmark = pytest.mark.usefixtures("scratch")


@pytest.fixture
def question(scratch, monkeypatch):
    monkeypatch.setenv(client.KEY, "sk-hidden")
    return pt.Project("out").find_themes("examples/hotel.csv")[0]


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """Record how long the client would wait."""

    class Clock:
        waited = []  # noqa: RUF012
        sleep, monotonic, time = waited.append, time.monotonic, time.time

    monkeypatch.setattr(client, "time", Clock)
    return Clock.waited


def error(status, message, **headers):
    return status, {"error": {"message": message}}, headers


def coded(question):
    return len(question.result.codeframe.coder.by_llm)


def size(request):
    return len(listed(request["prompt"], "Answers:\n"))


def test_passing_faults_are_waited_out_for_as_long_as_the_server_asks(question, waits):
    faults = [
        error(429, "Slow down", **{"Retry-After": "7"}),
        error(503, "Loading", **{"Retry-After": formatdate(time.time() + 60, usegmt=True)}),
        (502, "<html>Bad gateway</html>"),
        None,
        (0, ""),
        None,
    ]
    with chat_server(lambda _, number: faults[number - 1]) as server:
        question.ask_llm(server.address)
    assert coded(question) == 67 and waits == [7, pytest.approx(55, abs=6), 4, 1]


@pytest.mark.parametrize(
    ("fault", "message", "requests"),
    [
        (error(401, "Incorrect key sk-hidden"), r"Incorrect key \*\*\*.*POLYTHEME_LLM_KEY", 1),
        (error(404, "No such model"), "No such model", 1),
        (error(429, "insufficient_quota"), "429", 1),
        (error(429, "Later", **{"Retry-After": "3600"}), "wait 3,600 s", 1),
        (error(500, "Oops"), "500", 5),
        ((0, ""), "cannot be reached", 2),
        ((200, "<html>Sign in</html>"), "not a chat completion", 3),
        (completion("I would rather chat."), "not JSON", 3),
        (completion(None), "empty", 3),
        (completion(None, refusal="No."), "refused", 3),
        (completion("{", "length"), "cut off", 7),
    ],
)
def test_a_lasting_fault_stops_early_with_one_error_and_changes_nothing(
    question, fault, message, requests
):
    with (
        chat_server(lambda *_: fault) as server,
        pytest.raises(pt.LanguageModelError, match=message),
    ):
        question.ask_llm(server.address)
    assert len(server.requests) == requests and len(question.history) == 1


def test_a_server_that_goes_down_while_it_is_busy_is_called_unreachable(question):
    with (
        chat_server(lambda _, n: error(503, "Busy") if n < 3 else (0, "")) as server,
        pytest.raises(pt.LanguageModelError, match="cannot be reached"),
    ):
        question.ask_llm(server.address)
    assert len(server.requests) == 3


def test_a_redirect_is_not_followed(question):
    with chat_server() as other:
        moved = 307, "", {"Location": f"{other.address}/chat/completions"}
        with (
            chat_server(lambda *_: moved) as server,
            pytest.raises(pt.LanguageModelError, match="redirects"),
        ):
            question.ask_llm(server.address)
    assert other.requests == []


def test_a_local_server_gets_neither_a_proxy_nor_openais_key(question, monkeypatch):
    monkeypatch.delenv(client.KEY)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-other")
    with chat_server() as proxy, chat_server() as server:
        for name in ("http_proxy", "HTTP_PROXY", "no_proxy", "NO_PROXY"):
            monkeypatch.setenv(name, proxy.address * name.lower().startswith("http"))
        question.ask_llm(server.address.removesuffix("/v1"))
    assert proxy.requests == [] and "Authorization" not in server.requests[0]["headers"]
    assert server.requests[0]["path"] == "/v1/chat/completions"


@pytest.mark.parametrize("part", ["response_format", "temperature"])
def test_a_part_of_the_request_that_the_server_rejects_is_left_out(question, part):
    with chat_server(lambda r, _: part in r and error(400, f"Unsupported: '{part}'")) as server:
        question.ask_llm(server.address)
    assert coded(question) == 67 and len(server.requests) == 3


@pytest.mark.parametrize(
    "fault",
    [
        lambda prompt: error(400, "the request exceeds the available context size"),
        lambda prompt: error(400, "This model's maximum context length is 512 tokens."),
        lambda prompt: completion(reply(prompt)[:30], "length"),
        lambda prompt: completion(reply(prompt), tokens=2050),
    ],
)
def test_a_small_window_gets_shorter_prompts(question, fault):
    def small(request, _):
        return len(request["prompt"]) > (3000 if size(request) == 0 else 1500) and fault(
            request["prompt"]
        )

    with chat_server(small) as server:
        question.ask_llm(server.address)
    assert coded(question) == 67 and len(question.result.themes) == 3
    assert max(map(size, server.requests[-3:])) == 16


def test_a_reply_that_takes_too_long_is_asked_for_in_smaller_pieces(question, monkeypatch):
    monkeypatch.setattr(client, "REPLY_SECONDS", 1)
    done = threading.Event()
    with chat_server(lambda request, _: size(request) > 40 and (done.wait(20) and 0, "")) as server:
        question.ask_llm(server.address)
        done.set()
    assert coded(question) == 67 and [*map(size, server.requests)] == [0, 67, 33, 33, 1]


def test_refused_answers_are_left_to_the_learner_and_not_sent_again(question, monkeypatch):
    monkeypatch.setattr(asking, "BATCH_ANSWERS", 20)
    refusal = completion("", "content_filter")
    with chat_server(lambda _, number: number == 3 and refusal) as server:
        question.ask_llm(server.address)
        assert question.ask_llm(server.address) is None
    assert coded(question) == 47 and len(server.requests) == 5


def test_a_run_that_fails_halfway_resumes_without_asking_anything_twice(monkeypatch):
    monkeypatch.setattr(asking, "BATCH_ANSWERS", 20)
    with chat_server(lambda _, number: number == 4 and error(401, "Expired")) as server:
        fit = "themes", "examples/hotel.csv", "--out", "out", "--llm", server.address
        failed = run(*fit, status=2)
        assert failed.stderr.count("Error:") == 1 and not Path("out/coded.csv").exists()
        assert "Food" in run(*fit).stdout
    assert [*map(size, server.requests)] == [0, 20, 20, 20, 20, 7]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--llm", "localhost:1"], "must be like"),
        (["--llm", "http://me:sk-hidden@localhost:1"], "no password"),
        (["--llm-model", "mock"], "with llm= or --llm"),
        (["--llm", "http://localhost:1", "--llm-sample", -1], "whole number"),
    ],
)
def test_a_mistake_in_the_options_is_refused_before_the_work(options, message):
    errors = run("themes", "examples/hotel.csv", *options, status=2).stderr
    assert message in errors and "sk-hidden" not in errors and "rows" not in errors


def test_an_error_in_the_users_function_keeps_its_cause(answers):
    with pytest.raises(pt.LanguageModelError) as raised:
        pt.find_themes(answers, llm=lambda prompt: 1 / 0)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)
