"""Drive an ordinary Firefox by WebDriver BiDi. Playwright drives only its own build."""

import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.call("session.new", capabilities={})
        self.tab = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv(60))
        assert reply["type"] == "success", reply
        return reply["result"]

    def send(self, method, **params):
        return self.call(method, context=self.tab, **params)

    def run(self, code):
        target = {"context": self.tab}
        done = self.call("script.evaluate", expression=code, target=target, awaitPromise=True)
        return done["result"].get("value")

    def type(self, text):
        keys = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self.send("input.performActions", actions=[{"type": "key", "id": "keys", "actions": keys}])

    def wait_for(self, selector, text):
        for _ in range(100):
            if (shown := self.run(f"document.querySelector('{selector}').textContent")) == text:
                return
            time.sleep(0.1)
        raise AssertionError(f"{selector} shows {shown!r}, and not {text!r}")


@contextmanager
def open_firefox(folder):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    assert path, "This test needs Firefox on the PATH."
    command = [path, "--headless", "--remote-debugging-port=0", "--profile", str(folder)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = (re.search(r"ws://\S+", line) for line in process.stderr)
            with connect(f"{next(filter(None, found))[0]}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
