"""Time the statistics, the page and the tables at 100,000 rows, and the page in Chromium.

python benchmarks/report.py DATA [ROWS]

Themes are fitted on 2,000 texts. Their coding is repeated, and each copy gets a number so that no
two rows are the same. Groups, dates, scores and weights are random.
"""

import json
import resource
import shutil
import sys
import time
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import sync_playwright

import polytheme as pt
from polytheme.findings import Column, study
from polytheme.model.coding import stack
from polytheme.output import coded_table, pages, qdpx_file, spss_file, workbook
from polytheme.output.folder import as_writer
from polytheme.reading.packed import Packed
from polytheme.reading.table import Table
from polytheme.reading.values import Rows

FITTED, THEMES = 2000, 30
CHANGE = """([id, value]) => {
    const start = performance.now(), control = document.getElementById(id);
    control.value = value;
    control.dispatchEvent(new Event("input", { bubbles: true }));
    document.body.offsetHeight;  // waits for the layout
    return performance.now() - start;
}"""


def repeated(data: Path, rows: int) -> pt.Result:
    lines = (data / "speed_100k.jsonl").read_bytes().splitlines()[:FITTED]
    fitted = pt.find_themes([json.loads(line)["text"] for line in lines], n_themes=THEMES)
    copies = -(-rows // FITTED)
    firsts = np.arange(copies)[:, None] * fitted.coding.texts.shape[0]
    return replace(
        fitted,
        rows=Rows(
            tuple(f"{fitted.texts[n % FITTED]} #{n}" for n in range(rows)),
            fitted.rows.distinct * copies,
            (firsts + fitted.rows.places).ravel()[:rows],
        ),
        coding=stack([fitted.coding] * copies),
    )


def timed(name, function, *arguments, **keywords):
    start = time.perf_counter()
    value = function(*arguments, **keywords)
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{name:24}{seconds:6.1f} s   peak so far {peak:,.0f} MB")
    return value


def browse(path: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector("#list li")
        print(f"{'load the page':24}{time.perf_counter() - start:6.1f} s")
        for name, change in {
            "first search": ["search", "good"],
            "next search": ["search", "the"],
            "filter by theme": ["filter", "1"],
        }.items():
            print(f"{name:24}{page.evaluate(CHANGE, change):6.0f} ms  {page.inner_text('#tally')}")


def main() -> None:
    rows = int(sys.argv[2]) if len(sys.argv) > 2 else 100_000
    result, rng = (
        timed("fit and repeat", repeated, Path(sys.argv[1]), rows),
        np.random.default_rng(0),
    )
    group = Column("region", [f"region {n}" for n in rng.integers(12, size=rows)])
    day = Column(
        "day", [date(2025, 1, 1) + timedelta(int(n)) for n in rng.integers(365, size=rows)]
    )
    score = Column("stars", rng.integers(1, 6, rows).tolist())
    weight = Column("weight", rng.lognormal(0, 0.5, rows).tolist())
    columns = [Column("text", result.texts), group, day, score, weight]
    cells = Packed(zip(*(column.values for column in columns), strict=True))
    table = Table("benchmark", [column.name for column in columns], cells)
    asked = {"groups": [group], "date": day, "score": score, "weight": weight}
    studied = timed("statistics", study, result, question="text", **asked)
    with TemporaryDirectory() as name:
        folder = Path(name)
        timed("report.html", as_writer(pages.themes_page(studied)), folder / "report.html")
        timed("coded.csv", coded_table.write_coded, folder / "coded.csv", table, studied)
        timed("coded.xlsx", workbook.write_workbook, folder / "coded.xlsx", table, studied)
        timed("coded.sav", spss_file.write_spss, folder / "coded.sav", table, studied)
        timed("coded.qdpx", qdpx_file.write_qdpx, folder / "coded.qdpx", table, studied)
        for path in sorted(folder.iterdir()):
            print(f"{path.name:24}{path.stat().st_size / 1e6:6.1f} MB")
        browse(folder / "report.html")


if __name__ == "__main__":
    main()
