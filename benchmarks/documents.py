"""The second paper's similarities and clusterers beside the default.

python benchmarks/documents.py DATA
"""

from dataclasses import replace
from statistics import mean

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


def main() -> None:
    data = parser(__doc__).parse_args().data
    sets = {name: labelled(data, name) for name in SETS}
    with encoding_once():
        for name, (texts, codes) in sets.items():
            clusterings(name, texts, codes)


if __name__ == "__main__":
    main()
