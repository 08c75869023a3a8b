"""Run `polytheme review` in a process of its own, and use it as a person or a program would."""

import json
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect


class Served:
    def __init__(self, process):
        self.process, self.address = process, process.stdout.readline().strip()
        assert self.address, process.stderr.read()
        parts = urlsplit(self.address)
        self.port, self.token = parts.port, parse_qs(parts.query)["token"][0]

    def request(self, path, body=None, **headers):
        """Return a response's status, headers and content."""
        headers = {"X-Token": self.token, "Content-Type": "application/json"} | headers
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            sent = {name: value for name, value in headers.items() if value is not None}
            connection.request("POST" if body else "GET", path, body and json.dumps(body), sent)
            response = connection.getresponse()
            return response.status, response.headers, response.read()

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        return self.process.communicate()[1]


@contextmanager
def serving(*arguments, options=("--no-browser",)):
    command = [sys.executable, "-m", "polytheme", "review", *map(str, arguments), *options]
    # A shell without a terminal starts its jobs with Ctrl-C switched off.
    process = subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with process:
        try:
            yield Served(process)
        finally:
            process.kill()


def press(page, name):
    scope = page.locator("dialog") if page.locator("dialog[open]").count() else page
    scope.get_by_role("button", name=name, exact=True).click()


def submit(page, name, said):
    """Press a dialog's button, and wait until the page says that its edit is saved."""
    press(page, name)
    expect(page.locator("#status")).to_contain_text(said)
    expect(page.locator("dialog[open]")).to_have_count(0)


def open_theme(page, name):
    page.locator("#themes").get_by_role("button", name=name, exact=True).click()
    expect(page.locator("#detail-title")).to_have_text(name)


def check(page, *keys):
    """Press some keys and Enter in the card, wait for the next one, and return its row's name."""
    expect(page.locator("#card")).to_be_focused()
    where = page.inner_text("#card-where")
    for key in (*keys, "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#status")).to_contain_text(f"Saved the check of {where.split(',')[0]}.")
    return where
