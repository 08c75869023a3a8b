"""The review server answers only its own page, and refuses what that would never send."""

import json
import os
import socket
import sys
from contextlib import chdir
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from commands import run
from conftest import EXAMPLE
from serving import serving

import polytheme as pt


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("review")), serving(EXAMPLE, "--out", "out") as served:
        state = {"version": -1}
        while not state.get("coding"):
            state = json.loads(served.request(f"/api/state?after={state['version']}")[2])
        served.numbering, served.folder = state["coding"]["numbering"], Path("out").resolve()
        yield served
        assert len(pt.Project(served.folder).questions[0].history) == 1


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Token": None},
        {"X-Token": "wrong"},
        {"X-Token": "é"},
        {"Host": "example.org"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_request_needs_the_secret_and_this_host_and_origin(server, headers):
    drop = {"numbering": server.numbering, "with": {"ids": [1]}}
    asked = {
        "/": None,
        "/api/state": None,
        "/api/1/files/coded.csv": None,
        "/api/1/edit/drop": drop,
    }
    for path, body in asked.items():
        status, _, content = server.request(path, body, **headers)
        assert status == 403 and b"reakfast" not in content and server.token.encode() not in content


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's table of sockets")
def test_it_listens_on_loopback_only(server):
    lines = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines())
    listening = [f[1] for f in lines if f[1].endswith(f":{server.port:04X}") and f[3] == "0A"]
    assert listening == [f"0100007F:{server.port:04X}"]


def test_the_page_may_load_nothing_from_elsewhere_and_sets_no_cookie(server):
    status, headers, _ = server.request("/", Host=f"localhost:{server.port}")
    assert status == 200 and "default-src 'none'" in headers["Content-Security-Policy"]
    assert "Set-Cookie" not in headers and headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("1/files/project.sqlite", None, 404),
        ("1/files/..%2Fout%2Fcoded.csv", None, 404),
        ("9/history", None, 409),
        ("1/answers?theme=99", None, 409),
        ("1/edit/take_edits", {"with": {"codebook": "codes.csv"}}, 404),
        ("1/edit/rename", {"with": {"id": 1}}, 400),
        ("1/edit/rename", {"with": {"id": 1, "name": 5}}, 409),
        ("1/edit/drop", {"with": {"ids": [1]}, "numbering": "older"}, 409),
        ("1/check", {"row": 10**9, "offered": [1]}, 409),
        ("1/check", {"row": 0, "given": [99], "offered": [99]}, 409),
        ("1/check", {"row": 0, "given": ["1"], "offered": [1]}, 400),
        ("1/check", {"row": 0, "given": [1], "offered": [1], "tones": {"1": "odd"}}, 409),
        ("1/check", {"row": 0, "offered": [1], "numbering": "older"}, 409),
    ],
)
def test_a_bad_request_gets_a_message_and_changes_nothing(server, path, body, status):
    answer = server.request(f"/api/{path}", body and {"numbering": server.numbering} | body)
    assert answer[0] == status and json.loads(answer[2])["error"]


def test_the_address_that_a_browser_is_started_with_works_once(server, tmp_path, monkeypatch):
    os.mkfifo(opened := tmp_path / "opened")
    monkeypatch.setenv("BROWSER", f"sh -c 'echo $0 > {opened}' %s")
    with serving(server.folder, options=()) as own:
        ticket = opened.read_text().strip()
        with urlopen(ticket) as page:
            assert page.url == own.address and own.token not in ticket
        with pytest.raises(HTTPError, match="403"):
            urlopen(ticket)


def test_a_taken_port_and_options_that_do_not_fit_are_named(server):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "another --port" in run("review", server.folder, "--port", port, status=2).stderr
    assert "are for an input" in run("review", server.folder, "--text", "a", status=2).stderr
    assert "Cannot read" in run("review", "missing.csv", status=2).stderr
    assert not Path("missing-results").exists()
