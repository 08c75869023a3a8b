"""Getting the encoder, from a stand-in for the hub that serves the real files."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from polytheme.encoding import store
from polytheme.encoding.published import MINILM, MULTILINGUAL, NEEDED, WEIGHTS, download

EXAMPLE = Path(__file__).parent.parent / "examples" / "hotel.csv"
GERMAN = Path(__file__).parent / "fixtures" / "format-2-german.polytheme"


def files_of(source):
    return download(source)[0]


@pytest.fixture
def hub(tmp_path):
    """`refuse` gives the status for a request, or None to serve the file."""
    files = {name: (files_of(MINILM) / name).read_bytes() for name in NEEDED}
    hub = SimpleNamespace(requests=[], files=files, refuse=lambda request: None)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            hub.requests.append(self)
            name = self.path.rpartition("/")[2]
            if status := hub.refuse(self) or (name not in hub.files and 404):
                return self.send_error(status)
            self.send_response(200)
            self.send_header("X-Repo-Commit", MINILM.revision)
            self.send_header("ETag", hashlib.sha256(name.encode()).hexdigest())
            self.send_header("Content-Length", len(hub.files[name]))
            self.end_headers()
            return self.wfile.write(hub.files[name] * (self.command == "GET"))

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    def run(*arguments, **settings):
        ours = ("ORT_", "POLYTHEME_", "HF_TOKEN", "HF_HUB_DISABLE_TELEMETRY")
        env = {k: v for k, v in os.environ.items() if not k.startswith(ours)} | {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
            "POLYTHEME_CACHE": str(tmp_path / "cache"),
        }
        command = [sys.executable, "-m", "polytheme", *(arguments or ("themes", EXAMPLE))]
        return subprocess.run(command, env=env | settings, capture_output=True, text=True)

    hub.run = run
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield hub
        server.shutdown()


def test_a_failed_download_gives_the_offline_route_and_caches_nothing(hub, tmp_path):
    hub.refuse = lambda request: 403
    done = hub.run()
    assert done.returncode == 2
    assert len(hub.requests) == 1
    assert "POLYTHEME_ENCODER_DIR" in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "cache").exists()


def test_a_busy_hub_and_an_expired_token_do_not_stop_a_download_which_reports_nothing(hub):
    busy = {("HEAD", "config.json"), ("GET", WEIGHTS)}

    def refuse(request):
        if (call := (request.command, request.path.rpartition("/")[2])) in busy:
            return busy.remove(call) or 503
        return 401 if "Authorization" in request.headers else None

    hub.refuse = refuse
    assert "Breakfast" in hub.run(HF_TOKEN="expired", AI_AGENT="some-editor").stdout
    assert not busy
    assert all("/resolve/" in request.path for request in hub.requests)
    assert not any("agent/" in request.headers["User-Agent"] for request in hub.requests)


def test_a_mirror_that_asks_for_the_token_gets_it(hub):
    hub.refuse = lambda request: None if request.headers["Authorization"] == "Bearer mine" else 401
    assert "Breakfast" in hub.run(HF_TOKEN="mine").stdout


def test_damaged_weights_are_refused_and_never_kept(hub, tmp_path):
    whole = hub.files[WEIGHTS]
    hub.files[WEIGHTS] = whole[:-1] + bytes([whole[-1] ^ 1])
    assert "wrong SHA-256" in hub.run().stderr
    assert not any(path.stat().st_size > 10**7 for path in tmp_path.rglob("*") if path.is_file())
    hub.files[WEIGHTS] = whole
    assert "Breakfast" in hub.run().stdout

    # An earlier release built its graph from whatever came.
    [about] = tmp_path.glob("cache/*/about.json")
    about.write_text(json.dumps(json.loads(about.read_text()) | {"sha256": "0"}))
    next(tmp_path.rglob(WEIGHTS)).write_bytes(b"damaged")
    assert "Breakfast" in hub.run().stdout
    assert json.loads(about.read_text())["sha256"] == MINILM.sha256


def test_another_model_does_not_pass_as_the_default(hub):
    done = hub.run(POLYTHEME_ENCODER_DIR=str(files_of(MULTILINGUAL)))
    assert done.returncode == 2 and f"not that of {MINILM.name}" in done.stderr


def test_a_model_of_another_language_works_offline_by_the_route_that_is_advised(hub, tmp_path):
    hub.refuse = lambda request: 403
    (texts := tmp_path / "neu.txt").write_text("Das Zimmer war schmutzig\n", "utf-8")
    assert f"set {MULTILINGUAL.variable} to that folder" in hub.run("apply", GERMAN, texts).stderr
    done = hub.run("apply", GERMAN, texts, POLYTHEME_MULTILINGUAL_DIR=str(files_of(MULTILINGUAL)))
    assert done.returncode == 0, done.stderr


def test_a_warm_run_calls_no_hub_and_starts_no_telemetry(hub, tmp_path):
    cache, home = str(store.prepare(MINILM).parent), str(tmp_path)
    assert hub.run(POLYTHEME_CACHE=cache, HOME=home, XDG_CACHE_HOME=home).returncode == 0
    assert hub.requests == []
    # ONNX Runtime's telemetry would have stored a device id here.
    assert list(tmp_path.iterdir()) == []
