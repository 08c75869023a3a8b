"""FRECCA beside a literal loop over clusters with networkx's PageRank, and all-pairs similarity.

python benchmarks/frecca_speed.py DATA
"""

import json
import random
import sys
import time
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
from sets import records

import polytheme as pt
from polytheme.clustering.frecca import SENTENCE_DAMPING, run_starts
from polytheme.encoding.encoder import open_encoder
from polytheme.similarity.aspects import Measure, read_bags

ITEMS, CLUSTERS, ROUNDS = 1000, 5, 3


def literal(similarity: np.ndarray, p: np.ndarray) -> np.ndarray:
    priors = np.full(CLUSTERS, 1 / CLUSTERS)
    for _ in range(ROUNDS):
        graphs = (nx.from_numpy_array(similarity * np.outer(column, column)) for column in p.T)
        ranks = np.array([list(nx.pagerank(graph, tol=1e-8).values()) for graph in graphs]).T
        p = priors * ranks / (priors * ranks).sum(axis=1, keepdims=True)
        priors = p.mean(axis=0)
    return p


def timed(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def main() -> None:
    rng = np.random.default_rng(0)
    groups, noise = rng.integers(CLUSTERS, size=ITEMS), rng.random((ITEMS, ITEMS))
    similarity = (noise + noise.T) / 5 + (groups[:, None] == groups) / 2
    similarity *= (similarity >= np.median(similarity)) * (1 - np.eye(ITEMS))
    first = rng.dirichlet(np.ones(CLUSTERS), ITEMS)
    (ours,), fast = timed(run_starts, similarity, first[None], 0.85, ROUNDS, 1e-4)
    theirs, slow = timed(literal, similarity, first)
    print(
        f"{ROUNDS} rounds on {ITEMS:,} items: {fast:.3f} s against {slow:.1f} s, "
        f"{slow / fast:.0f}x; memberships differ by {np.abs(ours.memberships - theirs).max():.0e}"
    )
    answers = {r["text"] for r in records(Path(sys.argv[1]), "multi_anes_important_issues")}
    similarity = pt.compare_all(random.Random(0).sample(sorted(answers), ITEMS))
    result, seconds = timed(partial(pt.frecca, damping=SENTENCE_DAMPING), similarity, 30)
    print(f"{ITEMS:,} answers in 30 clusters: {seconds:.1f} s, {result.rounds} rounds")
    lines = (Path(sys.argv[1]) / "speed_100k.jsonl").read_bytes().splitlines()[:5000]
    encoder = open_encoder(None)
    bags, parsing = timed(read_bags, [json.loads(line)["text"] for line in lines], encoder)
    _, pairing = timed(Measure(encoder.encode_words).overall, bags)
    print(f"5,000 sentences: {parsing:.1f} s to parse, then {pairing:.1f} s for all pairs")


if __name__ == "__main__":
    main()
