"""Agreement with human coders as pooled Cohen's kappa, and how steady and well calibrated it is.

python benchmarks/quality.py DATA
"""

import random
from itertools import combinations
from statistics import mean

import numpy as np
from scipy.optimize import linear_sum_assignment
from sets import GROUPS, code_count, encoding_once, heading, labelled, parser, row

import polytheme as pt

OTHER_LANGUAGES = {"other languages": ["single_xsid_de", "single_xsid_zh"]}
BANDS = [0.2, 0.4, 0.6, 0.8, 1.001]
kappa = pt.metrics.kappa


def fit_both(texts: list, codes: list, seed: int, encoder: str | None) -> list[pt.Result]:
    automatic = pt.find_themes(texts, seed=seed, encoder=encoder)
    # A small sample can have more codes than answers.
    answers = {t for t, s in zip(texts, automatic.status, strict=True) if s.endswith("coded")}
    count = min(code_count(codes), len(answers))
    return [pt.find_themes(texts, count, seed, encoder=encoder), automatic]


def on_samples(texts: list, codes: list, size: int, seeds: int, encoder: str | None) -> list:
    scores = []
    for seed in range(seeds):
        rows = random.Random(seed).sample(range(len(texts)), size)
        drawn, wanted = [texts[n] for n in rows], [codes[n] for n in rows]
        scores.append([kappa(wanted, r.labels) for r in fit_both(drawn, wanted, seed, encoder)])
    return np.mean(scores, axis=0).tolist()


def calibration(result: pt.Result, codes: list) -> np.ndarray:
    """Return, per band of memberships, how many there are and how many the matched code holds."""
    names = sorted({code for listed in codes for code in listed})
    gold = np.array([[name in listed for name in names] for listed in codes], float)
    memberships = result.memberships.toarray()
    found = memberships >= 0.4
    surplus = gold.T @ found - np.outer(gold.sum(axis=0), found.sum(axis=0)) / len(gold)
    matched, themes = linear_sum_assignment(surplus, maximize=True)
    given = memberships[:, themes].ravel()
    return np.array(
        [np.histogram(given, BANDS, weights=w)[0] for w in (None, gold[:, matched].ravel())]
    )


def measure(texts: list, codes: list, seeds: int, encoder: str | None) -> tuple[list, np.ndarray]:
    runs = [fit_both(texts, codes, seed, encoder) for seed in range(seeds)]
    kept = random.Random(0).sample(range(len(texts)), len(texts) * 9 // 10)
    most = pt.find_themes([texts[n] for n in kept], encoder=encoder)
    between = [kappa(a[1].labels, b[1].labels) for a, b in combinations(runs, 2)]
    figures = [
        *(mean(kappa(codes, pair[n].labels) for pair in runs) for n in (0, 1)),
        mean(len(pair[1].themes) for pair in runs),
        mean(between or [np.nan]),
        kappa([runs[0][1].labels[n] for n in kept], most.labels),
    ]
    return figures, calibration(runs[0][0], codes)


def off_topic(data, encoder: str | None) -> None:
    texts, codes = labelled(data, "single_clinc150")
    strangers = labelled(data, "single_clinc150_oos")[0]
    heading("clinc150 and off-topic texts", "on-topic coded", "off-topic uncoded")
    count = code_count(codes)
    for name, result in {
        "assigned to a model of the on-topic ones": pt.find_themes(
            texts, count, encoder=encoder
        ).model.assign(texts + strangers),
        "fitted together, k given": pt.find_themes(texts + strangers, count, encoder=encoder),
        "fitted together, automatic": pt.find_themes(texts + strangers, encoder=encoder),
    }.items():
        coded = [bool(labels) for labels in result.labels]
        row(name, mean(coded[: len(texts)]), 1 - mean(coded[len(texts) :]))


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--seeds", type=int, default=3)
    options.add_argument("--samples", type=int, nargs="*", default=[100, 300])
    options.add_argument("--encoder")
    args = options.parse_args()
    heading("set", "k given", "automatic", "themes found", "between seeds", "90% sample")
    small, bands = {}, {}
    with encoding_once():
        for group, names in (GROUPS | OTHER_LANGUAGES).items():
            rows, bands[group] = [], 0
            for name in names:
                texts, codes = labelled(args.data, name)
                figures, counts = measure(texts, codes, args.seeds, args.encoder)
                rows.append(figures)
                bands[group] += counts
                row(name, *figures[:2], round(figures[2]), *figures[3:])
                for size in args.samples:
                    scores = on_samples(texts, codes, size, args.seeds, args.encoder)
                    small.setdefault((group, size), []).append(scores)
            means = np.mean(rows, axis=0).tolist()
            row(f"**mean, {group}**", *means[:2], "", *means[3:])
        heading("samples", "texts", "k given", "automatic")
        for (group, size), scores in small.items():
            row(group, size, *np.mean(scores, axis=0).tolist())
        heading("share that holds, by membership", *(f"{low} up" for low in BANDS[:-1]))
        for group, (counts, right) in bands.items():
            row(group, *(right / counts).tolist(), digits=2)
        off_topic(args.data, args.encoder)


if __name__ == "__main__":
    main()
