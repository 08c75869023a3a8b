"""How much of the agreement with human coders is owed to choosing settings on the same sets.

python benchmarks/leave_out.py DATA

Each variant changes one setting. For each set, the variant that is best on the other ten is taken.
"""

import random
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
from quality import fit_both, kappa
from sets import SEVERAL, SINGLE, encoding_once, heading, labelled, parser, row

NO_ANCHORS = {"clustering.fit._SHAPELESS": 2}
NO_CUES = {"clustering.cues._NEAR": 2}
VARIANTS = {
    "the default": {},
    "no anchors or cues": NO_ANCHORS | NO_CUES,
    "no anchors": NO_ANCHORS,
    "no cues": NO_CUES,
    "rare anchors alike": {"clustering.anchors._RARITY": 0},
    "anchors and cues everywhere": {"clustering.fit._BLURRED": 2, "clustering.fit._DISTINCT": 3},
    "weaker cues": {"clustering.cues._STRENGTHS": (0.3, 0.48)},
    "stronger cues": {"clustering.cues._STRENGTHS": (0.3, 0.68)},
}


def measure(texts: list, codes: list, settings: dict, draws: int) -> np.ndarray:
    """Return kappa with k given and automatic. Samples even out the luck of one partition."""
    scores = []
    with ExitStack() as stack:
        for name, value in settings.items():
            stack.enter_context(patch(f"polytheme.{name}", value))
        for seed in range(draws):
            rows = random.Random(seed).sample(range(len(texts)), len(texts) * 8 // 10)
            results = fit_both(
                [texts[n] for n in rows], wanted := [codes[n] for n in rows], seed, None
            )
            scores.append([kappa(wanted, result.labels) for result in results])
    return np.mean(scores, axis=0)


def means(scores: np.ndarray) -> list[float]:
    return [*scores[: len(SEVERAL)].mean(axis=0), *scores[len(SEVERAL) :].mean(axis=0)]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--draws", type=int, default=2)
    args = options.parse_args()
    sets = [labelled(args.data, name) for name in SEVERAL + SINGLE]
    heading("settings", "several, k given", "several, automatic", "one, k given", "one, automatic")
    scores = np.empty((len(VARIANTS), len(sets), 2))
    with encoding_once():
        for n, (name, settings) in enumerate(VARIANTS.items()):
            scores[n] = [measure(*own, settings, args.draws) for own in sets]
            row(name, *means(scores[n]))
    best = [np.delete(scores, n, axis=1).sum(axis=(1, 2)).argmax() for n in range(len(sets))]
    row("**chosen without the set**", *means(scores[best, range(len(sets))]))
    print("\nChosen:", ", ".join([*VARIANTS][n] for n in best))


if __name__ == "__main__":
    main()
