"""How long the review page keeps an analyst waiting, in Chromium and against the real server.

python benchmarks/review.py DATA [INPUT...]

Each figure is the time from a key or a click until the page has drawn the outcome.
"""

import json
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright
from sets import heading, parser, records, row

CHECKS = 100
# A page draws in the frame after its script has run.
TIMED = """async ([action, done]) => {
  const frame = () => new Promise(requestAnimationFrame), start = performance.now();
  await action();
  while (!done()) await frame();
  await frame();
  return (performance.now() - start) / 1000;
}"""
PRESS = "byId('card').dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', code: 'Enter'}))"
CURRENT = "state.coding.revision === state.revision"


def inputs(data: Path) -> dict[str, list[str]]:
    def texts(*names: str) -> list[str]:
        return [record["text"] for name in names for record in records(data, name)]

    reviews = texts("multi_oats_hotels", "multi_oats_coursera")
    return {
        "requests": texts("speed_10k"),
        "feedback": reviews[:10_000],
        "reviews": texts("plain_clothing", "opinions_dmaste", "plain_app_reviews")[:10_000],
        "100k": texts("speed_100k"),
    }


def timed(page: Page, action: str, done: str = "true") -> float:
    return page.evaluate(f"({TIMED})([async () => {{ {action} }}, () => {done}])")


def check(page: Page, number: int) -> float:
    if number % 3 == 0:
        page.keyboard.press("2")
    return timed(page, f"window.was = card.row; {PRESS}", "card.row !== window.was")


def measure(page: Page, address: str) -> dict[str, float]:
    start = time.perf_counter()
    page.goto(address)
    page.wait_for_selector(".answers li")
    times = {"open the page": time.perf_counter() - start}
    page.click("#to-check")
    page.wait_for_selector("#card-text")
    # At this pace the model is still learning from one check when the next comes.
    waits = sorted((page.wait_for_timeout(250), check(page, n))[1] for n in range(CHECKS))
    times |= {"next answer, median": median(waits), "next answer, slowest": waits[-1]}
    learnt, measured = [], []
    for number in range(3):
        timed(page, "", f"{CURRENT} && state.accuracy.revision === state.revision")
        learnt.append(check(page, number * 3) + timed(page, "", CURRENT))
        measured.append(learnt[-1] + timed(page, "", "state.accuracy.revision === state.revision"))
    times |= {"a check is learnt": median(learnt), "its accuracy is shown": median(measured)}
    page.click("#to-codeframe")
    split = "{id: 5, n_themes: 2}"
    edits = {
        "rename": "edit('rename', {id: 1, name: 'Renamed'})",
        "merge": "edit('merge', {ids: [2, 3]})",
        "move": "edit('group', {ids: [1, 2], name: 'Net'})",
        "drop": "edit('drop', {ids: [4]})",
        "define by words": "edit('define', {id: 2, always: ['time']})",
        "preview a split": f"ask('preview', {{numbering: state.coding.numbering, with: {split}}})",
        "split": f"edit('split', {split})",
        "search": "ask('answers?search=waiting')",
        "add": "edit('add', {name: 'Waiting', examples: ['I had to wait for ages'], rows: [7]})",
        "undo": "stepBack('undo')",
        "redo": "stepBack('redo')",
        "export": "send('export', {})",
    }
    for name, call in edits.items():
        page.wait_for_timeout(500)
        times[name] = timed(page, f"await {call}")
    return times


def main() -> None:
    options = parser(__doc__)
    options.add_argument("names", nargs="*", help="requests, feedback, reviews or 100k")
    args, columns = options.parse_args(), {}
    chosen = {n: texts for n, texts in inputs(args.data).items() if n in (args.names or [n])}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, texts in chosen.items():
            path = Path(folder, f"{name}.jsonl")
            path.write_text("\n".join(json.dumps({"text": text}) for text in texts))
            command = [sys.executable, "-m", "polytheme", "review", path, "--no-browser"]
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
                try:
                    page = browser.new_page(bypass_csp=True)
                    page.set_default_timeout(300_000)
                    times = measure(page, server.stdout.readline())
                    status = Path(f"/proc/{server.pid}/status").read_text()
                    times["peak memory, GB"] = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1e6
                    themes = page.evaluate("state.coding.themes.length")
                    page.close()
                finally:
                    server.send_signal(signal.SIGINT)
            length = sum(map(len, texts)) // len(texts)
            columns[f"{len(texts):,} of {length} characters, {themes} themes"] = times
    heading("seconds", *columns)
    for action in times:
        row(action, *(float(times[action]) for times in columns.values()), digits=2)


if __name__ == "__main__":
    main()
