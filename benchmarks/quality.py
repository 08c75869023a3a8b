"""Agreement with human coders, as pooled Cohen's kappa.

python benchmarks/quality.py DATA

DATA holds the sets as JSON Lines of {"text", "labels"}.
"""

import argparse
import json
import random
from pathlib import Path
from statistics import mean

import polytheme as pt

GROUPS = {
    "several themes a text": [
        "multi_anes_candidate_likes",
        "multi_anes_important_issues",
        "multi_mams_acsa",
        "multi_nlupp_banking",
        "multi_semeval14_rest",
    ],
    "one theme a text": [
        "single_banking77",
        "single_clinc150",
        "single_massive_en",
        "single_snips",
        "single_stackoverflow",
        "single_tweet",
    ],
}


def measure(records: list[dict], seed: int, sample: int | None) -> tuple[float, float, int]:
    """Return kappa with the number of codes given, kappa without, and the themes then found."""
    if sample:
        records = random.Random(seed).sample(records, min(sample, len(records)))
    texts, codes = [r["text"] for r in records], [r["labels"] for r in records]
    automatic = pt.find_themes(texts, seed=seed)
    # A small sample can have more codes than answers.
    answers = {t for t, s in zip(texts, automatic.status, strict=True) if s.endswith("coded")}
    count = min(len({code for own in codes for code in own}), len(answers))
    given = pt.find_themes(texts, count, seed)
    kappa = pt.metrics.kappa
    return kappa(codes, given.labels), kappa(codes, automatic.labels), len(automatic.themes)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--seeds", type=int, default=3)
    options.add_argument("--sample", type=int, help="use this many texts of each set")
    args = options.parse_args()
    print("| set | kappa, k given | kappa, automatic | themes found |\n|---|---|---|---|")
    for group, names in GROUPS.items():
        rows = []
        for name in names:
            lines = (args.data / f"{name}.jsonl").read_bytes().splitlines()
            records = [json.loads(line) for line in lines]
            runs = [measure(records, seed, args.sample) for seed in range(args.seeds)]
            rows.append([mean(column) for column in zip(*runs, strict=True)])
            print("| {} | {:.3f} | {:.3f} | {:.0f} |".format(name, *rows[-1]), flush=True)
        given, automatic, _ = map(mean, zip(*rows, strict=True))
        print(f"| **mean, {group}** | **{given:.3f}** | **{automatic:.3f}** | |")


if __name__ == "__main__":
    main()
