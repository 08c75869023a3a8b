import csv
import shutil
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

import polytheme as pt
from polytheme.api import find
from polytheme.encoding.bert import Bert
from polytheme.settings import Settings

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

EXAMPLE = Path(__file__).parent.parent / "examples" / "hotel.csv"


@pytest.fixture(scope="session")
def answers():
    with EXAMPLE.open(encoding="utf-8", newline="") as file:
        return [row[1] for row in csv.reader(file)][1:]


@pytest.fixture(scope="session")
def hotel(answers):
    return pt.find_themes(answers)


@pytest.fixture(autouse=True)
def usual_width(monkeypatch):
    """Listings follow the terminal's width, which the test runner may have narrowed."""
    monkeypatch.setenv("COLUMNS", "120")


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Work in an empty folder that has the examples."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(EXAMPLE.parent, "examples")


@pytest.fixture
def use_settings(monkeypatch):
    """Return a function that makes `find_themes` use other numbers than the defaults."""
    return lambda **changes: monkeypatch.setattr(find, "Settings", partial(Settings, **changes))


@pytest.fixture
def encoded(monkeypatch):
    """Count the texts that go through the encoder."""
    sizes, run = [], Bert.run
    monkeypatch.setattr(
        Bert, "run", lambda self, ids, use: sizes.append(len(ids)) or run(self, ids, use)
    )
    return sizes


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "These tests need chromium on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser, tmp_path):
    """Open a page from a file. An error, a breach of its policy or a request fails the test."""
    context = browser.new_context(offline=True)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request))

    def open_page(html):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []
