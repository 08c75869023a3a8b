"""What each stage of the default method adds to the agreement with human coders.

python benchmarks/ablation.py DATA

Each variant switches one stage off through `Settings`. To try a change, add it as a variant: the
last row scores each set with the variant that is best on all the other sets.
"""

import numpy as np
from sets import GROUPS, code_count, heading, labelled, parser, row

import polytheme as pt
from polytheme.encoding.encoder import open_encoder
from polytheme.fitting.cluster import cluster_sample
from polytheme.fitting.sample import Sample, draw_sample
from polytheme.model.coder import Coder
from polytheme.model.scoring import Rule
from polytheme.progress import silent
from polytheme.reading.values import read_rows
from polytheme.settings import Settings

VARIANTS = {
    "the default": {},
    "no diffusion map": {"diffusion_weight": 0},
    "one rate of clusters": {"rate_range": (1.2, 1.2)},
    "no EM": {"em_rounds": 0},
    "no ridge regression": {"ridge_points": np.inf},
    "no cues": {"least_blur": 2},
    "no subject space": {"opinion_share": 2},
    "no general theme or background": {"no_subject": 2},
    "no rewordings, islands or outliers": {
        "rewording_range": (2, 2),
        "island_shares": (0, 0),
        "outlier_cosine": -9,
    },
}


def agreement(coder: Coder, sample: Sample, coded: list, settings: Settings) -> list[float]:
    """Return kappa with k given and automatic. `coded` has each row's text and its codes."""
    index = {text: n for n, text in enumerate(sample.segments.texts)}
    rows, codes = zip(*((index[t], codes) for t, codes in coded if t in index), strict=True)
    if sample.segments.are_feedback(settings):
        sample = Sample(sample.segments.in_subject_space(), sample.copies)
    figures = []
    for count in (code_count(codes), None):
        fitted, _ = cluster_sample(coder, sample, count, settings, silent)
        labels = (fitted.score(sample.segments).texts >= fitted.rule.threshold).tolil().rows
        figures.append(pt.metrics.kappa(codes, labels[list(rows)]))
    return figures


def measure(texts: list[str], codes: list[list[str]], seeds: int) -> np.ndarray:
    coder, rows = Coder(open_encoder(None), rule=Rule(crowding=Settings.crowding)), read_rows(texts)
    sample = draw_sample(coder, rows.distinct, rows.copies, Settings())
    coded = list(zip(texts, codes, strict=True))
    runs = [
        [agreement(coder, sample, coded, Settings(seed, **v)) for v in VARIANTS.values()]
        for seed in range(seeds)
    ]
    return np.mean(runs, axis=0)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--seeds", type=int, default=3)
    args = options.parse_args()
    sets = [(group, name) for group, names in GROUPS.items() for name in names]
    groups = np.array([group for group, _ in sets])
    scores = np.array([measure(*labelled(args.data, name), args.seeds) for _, name in sets])

    def show(name: str, figures: np.ndarray) -> None:
        means = (figures[groups == group].mean(axis=0) for group in GROUPS)
        row(name, *(f"{given:.3f}, {automatic:.3f}" for given, automatic in means), figures.mean())

    heading("k given, automatic", *GROUPS, "all")
    for n, name in enumerate(VARIANTS):
        show(name, scores[:, n])
    best = [np.delete(scores, n, axis=0).sum(axis=(0, 2)).argmax() for n in range(len(sets))]
    show("**chosen without the set**", scores[range(len(sets)), best])


if __name__ == "__main__":
    main()
