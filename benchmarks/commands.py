"""The time of every command and library call, on a small and a large input.

python benchmarks/commands.py DATA
"""

import json
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from statistics import median

from sets import heading, parser, records, row
from speed import run

import polytheme as pt

PAIR = "Young people like running.", "Old people like walking."


def timed(call, *arguments, **settings) -> float:
    start = time.perf_counter()
    call(*arguments, **settings)
    return time.perf_counter() - start


def command(*arguments: str) -> float:
    return run([sys.executable, "-m", "polytheme", *arguments])[0]


def measure(answers: list[dict], documents: list[dict]) -> dict[str, float]:
    """Run everything in the current folder, which is empty."""
    for name, rows in (("a.jsonl", answers), ("d.jsonl", documents)):
        Path(name).write_text("\n".join(map(json.dumps, rows)))
    texts, long = [record["text"] for record in answers], [record["text"] for record in documents]
    lines = [
        "themes a.jsonl",
        "themes a.jsonl --out out",
        "themes a.jsonl --out out --seed 1",
        "apply out a.jsonl",
        "documents d.jsonl",
        "similar index d.jsonl --add",
        "similar index d.jsonl",
        "summarize a.jsonl",
        "mine prices a.jsonl",
        "evaluate a.jsonl --labels labels --method auto",
    ]
    times = {f"`{line}`": command(*line.split()) for line in lines}
    model = pt.load("out/themes.polytheme")
    result, first = model.assign(texts), model.themes[0].id
    calls = {
        "find_themes": lambda: pt.find_themes(texts),
        "find_themes(codebook=)": lambda: pt.find_themes(texts, codebook=["food", "service"]),
        "model.assign": lambda: model.assign(texts),
        "model.split": lambda: model.split(first, texts),
        "result.to_check": lambda: result.to_check(100),
        "model.correct, a tenth": lambda: model.correct(dict.fromkeys(texts[::10], (first,))),
        "model.save and load": lambda: model.save("m") or pt.load("m"),
        "result.summaries": result.summaries,
        "result.to_frame": result.to_frame,
        "cluster_documents": lambda: pt.cluster_documents(long),
        "cluster_documents, ward": lambda: pt.cluster_documents(long, method="ward"),
        "ConceptIndex.extend": lambda: pt.ConceptIndex().extend(long, range(len(long))),
        "summarize": lambda: pt.summarize(texts),
        "mine": lambda: pt.mine("prices", texts),
        "compare_all": lambda: pt.compare_all(texts),
    }
    return times | {f"`{name}`": timed(call) for name, call in calls.items()}


def main() -> None:
    data = parser(__doc__).parse_args().data.resolve()
    answers, documents = records(data, "multi_semeval14_rest"), records(data, "docs_reuters")
    model = pt.find_themes([record["text"] for record in answers[:300]]).model
    heading("fixed cost", "median seconds")
    row("`--help`", median(command("--help") for _ in range(9)))
    row(
        "`import polytheme`",
        median(run([sys.executable, "-c", "import polytheme"])[0] for _ in range(9)),
    )
    row("`compare`", median(command("compare", *PAIR) for _ in range(5)))
    row(
        "one warm `assign`",
        median(timed(model.assign, [record["text"]]) for record in answers[300:400]),
        digits=4,
    )
    columns = []
    for size in (100, 3000):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            columns.append(measure(answers[:size], documents[: size // 5]))
    heading("seconds", "100 answers, or 20 documents", "3,000 answers, or 600 documents")
    for name in columns[0]:
        row(name, *(timings[name] for timings in columns), digits=2)


if __name__ == "__main__":
    main()
