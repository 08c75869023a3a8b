"""The first paper's experiment: do three aspects cluster sentences better than one bag?

python benchmarks/first_paper.py DATA

Settings are chosen on three sets, and the table is measured on three others.
"""

import json
import random
import sys
import warnings
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import mean

import numpy as np
from scipy.stats import spearmanr

import polytheme as pt
from polytheme.clustering.rivals import RIVALS
from polytheme.encoding.encoder import open_encoder
from polytheme.similarity.aspects import Measure, read_bags

DATA = Path(sys.argv[1])
TUNING, HELD_OUT = ["banking77", "snips", "tweet"], ["clinc150", "massive_en", "stackoverflow"]
CLASSES, SEEDS, SIZES = 5, range(3), (50, 150)
ENCODER = open_encoder(None)
VECTORS = {"centred": ENCODER.encode_words, "raw": ENCODER.encode}
MEASURES = [getattr(pt.metrics, name) for name in ("accuracy", "f_measure", "purity", "entropy")]


@dataclass(frozen=True)
class Setting:
    weights: tuple | str | None  # per aspect; "size" for the bags' sizes; None for one bag
    vectors: str = "centred"
    theta: float = 0.2
    narrow: bool = False
    damping: float = 0.85
    prune: float = 0.5
    starts: int = 5


OPTIONS = {
    "damping": [0.85, 0.95, 0.99],
    "weights": [(1, 1, 1), (2, 1, 1), (4, 1, 2), "size"],
    "narrow": [False, True],
    "theta": [0.1, 0.2, 0.35, 0.5],
    "vectors": list(VECTORS),
    "prune": [0.5, 0.75],
    "starts": [5, 10],
}


@cache
def records(name):
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_bytes().splitlines()]


@cache
def sample(name, size, seed):
    """Return up to `size` distinct texts, evenly from five classes, and their classes."""
    by_class = {}
    for text, label in {r["text"]: r["labels"][0] for r in records(f"single_{name}")}.items():
        by_class.setdefault(label, []).append(text)
    rng, each = random.Random(seed), size // CLASSES
    chosen = rng.sample(
        sorted(c for c, members in by_class.items() if len(members) >= each), CLASSES
    )
    return tuple(zip(*((t, c) for c in chosen for t in rng.sample(by_class[c], each)), strict=True))


@cache
def similarity(texts, weights, vectors, theta, narrow):
    bags, measure = parsed(texts, narrow), Measure(word_vectors(vectors), theta)
    if weights is None:
        return measure.plain(bags)
    if weights == "size":
        sizes = np.array([[len(bag) for bag in text_bags[:3]] for text_bags in bags]).T + 1e-3
        weights = sizes[:, None] + sizes[:, :, None]
    return np.average(measure.aspects(bags), axis=0, weights=weights)


@cache
def parsed(texts, narrow):
    return read_bags(texts, ENCODER, narrow)


def word_vectors(kind):
    return lambda words: encoded(kind, tuple(words))


@cache
def encoded(kind, words):
    return VECTORS[kind](words) if words else ENCODER.encode_words([])


def cluster(system, texts, seed):
    if isinstance(system, str):
        return [ids[:1] for ids in pt.find_themes(texts, CLASSES, seed, method=system).labels]
    s = system
    matrix = similarity(texts, s.weights, s.vectors, s.theta, s.narrow)
    result = pt.frecca(
        matrix, CLASSES, damping=s.damping, prune=s.prune, starts=s.starts, seed=seed
    )
    return [0] * len(texts) if result.collapsed else result.labels.tolist()


@cache
def scores(system, names, size):
    """Return the means of the measures. A collapse counts as one cluster."""
    runs = []
    for name in names:
        for seed in SEEDS:
            texts, classes = sample(name, size, seed)
            found = cluster(system, texts, seed)
            runs.append([measure(classes, found) for measure in MEASURES])
    return [mean(column) for column in zip(*runs, strict=True)]


def tune(setting):
    """Try each option in turn, keeping the best F-measure on the tuning sets."""
    for field, values in OPTIONS.items():
        if setting.weights is not None or field not in ("weights", "narrow"):
            tries = [replace(setting, **{field: value}) for value in values]
            setting = max(tries, key=lambda s: scores(s, tuple(TUNING), 100)[1])
    return setting


def correlation(name, s):
    pairs, found = records(name), []
    for start in range(0, len(pairs), 250):
        texts = tuple(pair[side] for pair in pairs[start : start + 250] for side in "ab")
        if s is None:
            matrix = (vectors := ENCODER.encode(texts)) @ vectors.T
        else:
            matrix = similarity(texts, s.weights, s.vectors, s.theta, s.narrow)
        found += matrix.diagonal(1)[::2].tolist()
    return spearmanr(found, [pair["score"] for pair in pairs]).statistic


def main():
    warnings.simplefilter("ignore", pt.CollapseWarning)
    aspects, one_bag = Setting((1, 1, 1)), Setting(None)
    systems = {
        "aspects, the paper's narrow properties": replace(aspects, narrow=True),
        "aspects": aspects,
        "aspects, damping 0.95": replace(aspects, damping=0.95),
        "aspects, tuned": tune(aspects),
        "one bag": one_bag,
        "one bag, damping 0.95": replace(one_bag, damping=0.95),
        "one bag, tuned": tune(one_bag),
    }
    print(systems["aspects, tuned"], systems["one bag, tuned"], sep="\n", flush=True)
    print("| system | sentences | accuracy | F | purity | entropy |\n|---|---|---|---|---|---|")
    for label, system in (systems | {name: name for name in (*RIVALS, "auto")}).items():
        for size in SIZES:
            cells = " | ".join(f"{score:.3f}" for score in scores(system, tuple(HELD_OUT), size))
            print(f"| {label} | {size} | {cells} |", flush=True)
    print("\n| similarity | STS-B dev | SICK test |\n|---|---|---|")
    for label, system in (systems | {"the encoder's sentence vectors": None}).items():
        if "damping" in label:
            continue
        cells = (correlation(name, system) for name in ("sts_stsb_dev", "sts_sick_test"))
        print(f"| {label} | {' | '.join(f'{cell:.3f}' for cell in cells)} |", flush=True)


if __name__ == "__main__":
    main()
