"""How much of a run the encoder takes, and how near it comes to this processor's int8 rate.

python benchmarks/encoder.py DATA
"""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import numpy as np
from onnx import TensorProto
from sets import heading, parser, row
from speed import run

from polytheme.cores import thread_count
from polytheme.encoding.builder import Builder
from polytheme.encoding.runtime import open_session

WIDTH, INNER, LAYERS = 384, 768, 4  # of the student, which reads this many texts
# The command, with a clock on each run of the encoder's graph.
TIMED = """
import atexit, sys, time
from pathlib import Path
from polytheme.cli import run
from polytheme.encoding.bert import open_bert
from polytheme.encoding.published import STUDENT

session, log, calls = open_bert(STUDENT)._session, Path(sys.argv.pop(1)), []

def timed(names, feed, plain=session.run):
    start, outputs = time.perf_counter(), plain(names, feed)
    calls.append(f"{time.perf_counter() - start} {len(feed['ids'])} {feed['ids'].size}")
    return outputs

session.run = timed
atexit.register(lambda: log.write_text(" ".join(calls)))
run()
"""


def bare_rate(size: int = 1024, rounds: int = 60) -> float:
    """Return the multiply-adds a second of each core, in large int8 products and nothing else."""
    graph, matrix = Builder({}), np.ones((size, size), np.int8)
    graph.op("MatMulInteger", "x", matrix, output="y")
    model = graph.model({"x": TensorProto.UINT8}, {"y": TensorProto.INT32})
    session, feed = open_session(model.SerializeToString()), {"x": matrix.astype(np.uint8)}

    def timed(_: int) -> float:
        start = time.perf_counter()
        session.run(None, feed)
        return time.perf_counter() - start

    with ThreadPoolExecutor(thread_count()) as pool:
        return size**3 / median(pool.map(timed, range(rounds)))


def main() -> None:
    path = parser(__doc__).parse_args().data / "speed_10k.jsonl"
    with tempfile.NamedTemporaryFile() as log:
        seconds, _ = run([sys.executable, "-c", TIMED, log.name, "themes", path])
        busy, texts, tokens = np.array(log.read().split(), float).reshape(-1, 3).sum(axis=0)
    # Only the last layer reads each text's first token.
    products = WIDTH * (4 * WIDTH + 2 * INNER) * (LAYERS * tokens - (LAYERS - 1) * texts)
    rate, best, cores = products / busy, bare_rate(), thread_count()
    heading("10,000 texts", "")
    row("seconds in all", seconds, digits=1)
    row("in the encoder", busy / cores, digits=1)
    row("share outside it", f"{1 - busy / cores / seconds:.0%}")
    row("the encoder's billion multiply-adds a second, on each core", rate / 1e9, digits=0)
    row("a bare int8 product's", best / 1e9, digits=0)
    row(
        "seconds that its products alone would take at that rate", products / best / cores, digits=1
    )


if __name__ == "__main__":
    main()
