"""The second paper's similarities and clusterers beside the default, and the index's speed.

python benchmarks/documents.py DATA
"""

import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median

import numpy as np
from sets import code_count, encoding_once, heading, labelled, parser, row

import polytheme as pt
from polytheme.choices import DOCUMENT_METHODS, SIMILARITIES
from polytheme.clustering.classic import cluster_classic
from polytheme.clustering.points import Points
from polytheme.concepts.counting import read_concepts
from polytheme.concepts.pairs import all_pairs
from polytheme.settings import Settings

SETS = ["docs_20ng", "docs_reuters"]
TIMED = 30


def scores(codes: list[list[str]], labels: list[tuple]) -> tuple[float, float, float]:
    """Return F, entropy and kappa. The first two use only the documents that have one code."""
    single = [
        (gold[0], found[:1]) for gold, found in zip(codes, labels, strict=True) if len(gold) == 1
    ]
    pair = list(zip(*single, strict=True))
    return (
        pt.metrics.class_f_measure(*pair),
        pt.metrics.entropy(*pair),
        pt.metrics.kappa(codes, labels),
    )


def cell(figures: tuple[float, ...]) -> str:
    return ", ".join(f"{figure:.3f}" for figure in figures)


def clusterings(name: str, texts: list[str], codes: list[list[str]]) -> None:
    count, concepts = code_count(codes), list(read_concepts(texts))
    heading(f"{name}: F, entropy, kappa", *DOCUMENT_METHODS[1:])
    for similarity in SIMILARITIES:
        # These methods read only the similarities, so the points need no vectors.
        points = Points.of(np.empty((len(concepts), 0)))
        points = replace(points, similarity=all_pairs(concepts, similarity))
        methods = (Settings(method=method, documents=True) for method in DOCUMENT_METHODS[1:])
        parts = (cluster_classic(points, count, settings) for settings in methods)
        labels = (
            [(n,) for n in partition.memberships.argmax(axis=1).tolist()] for partition in parts
        )
        row(similarity, *(cell(scores(codes, assigned)) for assigned in labels))
    for title, given in (("the default, k given", count), ("the default, automatic", None)):
        runs = [scores(codes, pt.cluster_documents(texts, given, seed).labels) for seed in range(3)]
        row(title, cell(tuple(map(mean, zip(*runs, strict=True)))), "", "", "")


def index_speed(texts: list[str]) -> None:
    """Time `add` and `search` as the index grows.

    The stored documents repeat after about 4,000. The timed ones are new, and their time includes
    parsing.
    """
    heading("stored documents", "add, median ms", "search, median ms", "file MB")
    with tempfile.TemporaryDirectory() as folder, pt.ConceptIndex(Path(folder, "index")) as index:
        fresh, stored = iter(texts[: 4 * TIMED]), cycle(texts[4 * TIMED :])
        for size in (1_000, 10_000):
            index.extend(islice(stored, size - len(index)), range(len(index), size))
            times = {"add": [], "search": []}
            for n in range(TIMED):
                for name, ids in (("add", [f"{size} {n}"]), ("search", [])):
                    # A cache of its own, so that nothing is remembered for this text.
                    with encoding_once():
                        start = time.perf_counter()
                        getattr(index, name)(next(fresh), *ids)
                        times[name].append(1000 * (time.perf_counter() - start))
            row(
                f"{size:,}",
                *map(median, times.values()),
                Path(folder, "index").stat().st_size / 1e6,
                digits=0,
            )


def main() -> None:
    data = parser(__doc__).parse_args().data
    sets = {name: labelled(data, name) for name in SETS}
    with encoding_once():
        for name, (texts, codes) in sets.items():
            clusterings(name, texts, codes)
        index_speed(
            [
                text
                for pair in zip(*(dataset[0] for dataset in sets.values()), strict=True)
                for text in pair
            ]
        )


if __name__ == "__main__":
    main()
