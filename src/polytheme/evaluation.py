"""Score methods against known labels.

Each method runs in a fresh process, so that its time and peak memory are measured separately.
"""

import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any

from polytheme import metrics
from polytheme.api.find import cluster_documents, find_themes
from polytheme.api.model import Result
from polytheme.choices import DOCUMENT_METHODS, METHODS, MOST_THEMES
from polytheme.errors import CollapseError, InputError, check_choice
from polytheme.progress import Progress


def evaluate(
    texts: Sequence[object],
    codes: Sequence[Sequence[str]],
    methods: Sequence[str],
    progress: Progress,
    documents: bool = False,
    similarity: str = "concepts",
    n_themes: int | None = None,
    **settings: Any,
) -> list[dict[str, Any]]:
    """Return each method's measures on the rows that have codes. `settings` go to each run."""
    rows = [row for row, row_codes in enumerate(codes) if row_codes]
    texts, codes = [texts[row] for row in rows], [codes[row] for row in rows]
    count = len({code for row_codes in codes for code in row_codes})
    if not 2 <= count <= min(len(rows) - 1, MOST_THEMES):
        raise InputError(
            f"The labels have {count:,} distinct values in {len(rows):,} rows. "
            "Name a column of categories with --labels."
        )
    for method in methods:
        check_choice("method", method, DOCUMENT_METHODS if documents else METHODS)
    scores = []
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for done, method in enumerate(methods):
            progress("Evaluating", done, len(methods))
            paper: dict[str, Any] = (
                {"similarity": similarity} if documents and method != "auto" else {}
            )
            task = cluster_documents if documents else find_themes
            run = partial(task, texts, n_themes or count, method=method, **settings, **paper)
            scores.append(pool.submit(_measure, run, codes).result())
    return scores


def _measure(run: partial[Result], codes: Sequence[Sequence[str]]) -> dict[str, Any]:
    method = run.keywords["method"]
    # Load the encoder before the clock starts.
    find_themes([], encoder=run.keywords.get("encoder"))
    wall, cpu = time.perf_counter(), time.process_time()
    try:
        result = run()
    except CollapseError:
        return {"method": method, "collapsed": True}
    cost = {
        "seconds": time.perf_counter() - wall,
        "cpu_seconds": time.process_time() - cpu,
        "peak_mb": _peak_megabytes(),
        "similarities": result.partition and result.partition.similarities,
    }
    # The paper's measures need one class and one cluster a row. Uncoded rows are one cluster.
    single = [
        (row_codes[0], found[:1])
        for row_codes, found in zip(codes, result.labels, strict=True)
        if len(row_codes) == 1
    ]
    classes, clusters = [c for c, _ in single], [w for _, w in single]
    hard = (
        metrics.accuracy,
        metrics.f_measure,
        metrics.class_f_measure,
        metrics.purity,
        metrics.entropy,
        metrics.v_measure,
    )
    return {
        "method": method,
        "collapsed": False,
        "themes": len(result.themes),
        **{f.__name__: f(classes, clusters) if len(single) > 1 else None for f in hard},
        "kappa": metrics.kappa(codes, result.labels),
        "partition_entropy": result.partition
        and metrics.partition_entropy(result.partition.memberships),
        **cost,
    }


def _peak_megabytes() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6
