"""Time and memory from 10,000 texts to a million, and whether a rare theme is found.

python benchmarks/scale.py DATA

Past 100,000, the texts of speed_100k are used again with a distinct number before each.
One text in a thousand is model-written, on wasps.
"""

import csv
import itertools
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from sets import heading, parser, records, row
from speed import run

import polytheme as pt

WASPS = [
    " ".join(parts)
    for parts in itertools.product(
        [
            "Wasps",
            "Hornets",
            "Yellowjackets",
            "Swarms of wasps",
            "Some angry wasps",
            "Huge hornets",
        ],
        ["built a nest in", "keep getting into", "have invaded", "are living in", "swarm around"],
        ["the loft", "our shed", "the chimney", "my porch", "the garage", "the bins", "a wall"],
        ["again", "this summer", "every day", "since June", "at the moment"],
    )
]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    args = options.parse_args()
    source, rng = [record["text"] for record in records(args.data, "speed_100k")], random.Random(0)
    rng.shuffle(source)
    heading(
        "texts", "seconds", "peak MB", "results MB", "themes", "wasp texts in one theme", "its size"
    )
    for size in args.sizes:
        rare = rng.sample(WASPS, min(size // 1000, len(WASPS)))
        texts = (
            f"#{n // len(source)} " * (n >= len(source)) + source[n % len(source)]
            for n in range(size - len(rare))
        )
        with tempfile.TemporaryDirectory() as folder:
            path, out = Path(folder, "texts.csv"), Path(folder, "out")
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("id", "text"), *enumerate([*texts, *rare])])
            seconds, peak = run([sys.executable, "-m", "polytheme", "themes", path, "--out", out])
            disk = sum(entry.stat().st_size for entry in out.rglob("*")) / 1e6
            model = pt.load(out / "themes.polytheme")
        found = Counter(id for labels in model.assign(rare).labels for id in labels)
        id, count = (found.most_common(1) or [(None, 0)])[0]
        members = next((theme.count for theme in model.themes if theme.id == id), 0)
        row(
            f"{size:,}",
            seconds,
            peak,
            disk,
            len(model.themes),
            f"{count} of {len(rare)}",
            members,
            digits=0,
        )


if __name__ == "__main__":
    main()
