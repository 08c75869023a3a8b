"""The peers' agreement with human coders, by the measure of quality.py.

python benchmarks/peer_quality.py DATA

For each set, a peer gets the best of its variants and of several thresholds on its scores.
"""

import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from sets import GROUPS, heading, labelled, parser, row
from speed import HERE, VENV, install_peers

import polytheme as pt

# Of a text's strongest score, and of the sum of its scores.
SHARES = [(1, 0), (0.8, 0), (0.6, 0), (0.4, 0), (0, 0.1), (0, 0.2), (0, 0.3), (0, 0.4)]


def best_kappa(codes: list, scores: np.ndarray) -> float:
    top, total = scores.max(axis=1, keepdims=True), scores.sum(axis=1, keepdims=True)
    tables = ((scores > 0) & (scores >= a * top + b * total) for a, b in SHARES)
    return max(pt.metrics.kappa(codes, [np.flatnonzero(r).tolist() for r in t]) for t in tables)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--peers", type=Path, default=VENV)
    args = options.parse_args()
    sets = {name: labelled(args.data, name) for names in GROUPS.values() for name in names}
    kappas = defaultdict(lambda: defaultdict(float))
    with tempfile.TemporaryDirectory() as out:
        paths = [Path(out, f"{name}.json") for name in sets]
        for path, texts_and_codes in zip(paths, sets.values(), strict=True):
            path.write_text(json.dumps(texts_and_codes))
        command = [install_peers(args.peers), HERE / "peer_themes.py", out, *paths]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        for name, (_, codes) in sets.items():
            with np.load(Path(out, f"{name}.npz")) as tables:
                for key in tables:
                    peer = kappas[tuple(key.split("|")[:2])]
                    peer[name] = max(peer[name], best_kappa(codes, tables[key]))
    heading("set", *(", ".join(key) for key in sorted(kappas)))
    columns = [kappas[key] for key in sorted(kappas)]
    for title, group in GROUPS.items():
        for name in group:
            row(name, *(peer[name] for peer in columns))
        row(f"**mean, {title}**", *(np.mean([peer[name] for name in group]) for peer in columns))


if __name__ == "__main__":
    main()
