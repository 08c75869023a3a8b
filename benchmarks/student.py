"""What the student costs in agreement with human coders and in sentiment, against MiniLM.

python benchmarks/student.py DATA

The student learnt from none of these sets, but for the texts of massive_en and snips, and a few of
app_reviews.
"""

import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import sentiment
from checking import checked
from codebooks import kappa, marks, table_of
from quality import fit_both
from sets import FEEDBACK, GROUPS, encoding_once, heading, labelled, parser, records, row

import polytheme as pt
from polytheme.encoding.published import MINILM, STUDENT_NAME

# Every row of these is used, as they are large enough to get the student by default.
WHOLE = ["multi_oats_coursera", "multi_oats_finefood", "multi_oats_hotels", "single_nhs_phase1"]
CHECKED = (100, 300)


def measure(data: Path, encoder: str, case: tuple[str, bool]) -> list[float]:
    """Return kappa with k given, automatic, and after each number of checks."""
    name, whole = case
    texts, codes = labelled(data, name)
    if whole:
        texts, codes = ([r[key] for r in records(data, name)] for key in ("text", "labels"))
    with encoding_once():
        seeds = range(3 if len(texts) < 3500 else 1)
        runs = [fit_both(texts, codes, seed, encoder) for seed in seeds]
        scores = [[pt.metrics.kappa(codes, result.labels) for result in pair] for pair in runs]
        figures = np.mean(scores, axis=0).tolist()
        if name not in FEEDBACK:
            return [*figures, np.nan, np.nan]
        names, gold = table_of(codes)
        draft = pt.find_themes(texts, codebook=names, only_codes=True, encoder=encoder)
        results = (checked(draft, codes, size) for size in CHECKED)
        return figures + [kappa(marks(r, names)[rest], gold[rest]) for r, rest in results]


def tone_f1(data: Path, encoder: str, name: str) -> float:
    texts, gold = sentiment.one_toned(records(data, name))
    tones = sentiment.ours(texts, encoder)
    return sentiment.two_classes(gold, tones[:, 2] - tones[:, 0])


def beside(figures: np.ndarray) -> list[str]:
    """Turn encoders x measures into one cell for each measure."""
    return ["" if np.isnan(two[0]) else ", ".join(map("{:.3f}".format, two)) for two in figures.T]


def main() -> None:
    data, encoders = parser(__doc__).parse_args().data, (MINILM.name, STUDENT_NAME)
    groups = {group: [(name, False) for name in names] for group, names in GROUPS.items()}
    groups["whole feedback sets"] = [(name, True) for name in WHOLE]
    # A set on each core is quicker than threads inside a set.
    os.environ |= {"POLYTHEME_THREADS": "1", "OMP_NUM_THREADS": "1"}
    heading("MiniLM, the student", "k given", "automatic", *(f"{n} checked" for n in CHECKED))
    with ProcessPoolExecutor() as pool:
        for group, cases in groups.items():
            runs = [pool.map(partial(measure, data, encoder), cases) for encoder in encoders]
            figures = np.array([[*run] for run in runs])
            for n, (name, _) in enumerate(cases):
                row(name, *beside(figures[:, n]))
            row(f"**mean, {group}**", *beside(figures.mean(axis=1)))
        runs = [pool.map(partial(tone_f1, data, encoder), sentiment.SETS) for encoder in encoders]
        heading("sentiment", "MiniLM", "the student")
        row("macro F1, two classes", *(float(np.mean([*run])) for run in runs))


if __name__ == "__main__":
    main()
