"""SetFit beside Polytheme, on the same checked answers. It needs `setfit` installed.

python benchmarks/peer_setfit.py DATA

SetFit tunes all-MiniLM-L6-v2 for one epoch on 20 pairs of each kind for each answer, and gets
whichever of eight thresholds scores best. Seconds include learning, and coding all the answers.
"""

import tempfile
import time

import numpy as np
from checking import checked
from codebooks import kappa, marks, table_of
from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments
from sets import heading, labelled, parser, row

import polytheme as pt

SETS = ["multi_oats_hotels", "multi_sad_stressors", "multi_semeval16_laptop", "multi_sentihood"]
THRESHOLDS = [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5]


def setfit(texts: list[str], gold: np.ndarray, rows: list[int]) -> np.ndarray:
    seen = gold[rows].any(axis=0)  # its head cannot fit a code that no checked answer has
    data = {"text": [texts[n] for n in rows], "label": gold[rows][:, seen].astype(int).tolist()}
    model = SetFitModel.from_pretrained(
        "sentence-transformers/all-MiniLM-L6-v2", multi_target_strategy="one-vs-rest"
    )
    with tempfile.TemporaryDirectory() as folder:
        quiet = {"report_to": "none", "save_strategy": "no", "show_progress_bar": False}
        settings = TrainingArguments(folder, num_iterations=20, **quiet)
        Trainer(model, settings, Dataset.from_dict(data)).train()
    chances = np.zeros(gold.shape)
    chances[:, seen] = model.predict_proba(texts, as_numpy=True)
    return chances


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--checked", type=int, default=100)
    args, rows = options.parse_args(), []
    heading("set", "Polytheme", "seconds", "SetFit", "seconds")
    for name in SETS:
        texts, codes = labelled(args.data, name)
        (names, gold), start = table_of(codes), time.perf_counter()
        draft = pt.find_themes(texts, codebook=names, only_codes=True)
        result, rest = checked(draft, codes, args.checked)
        ours, middle = kappa(marks(result, names)[rest], gold[rest]), time.perf_counter()
        chances = setfit(texts, gold, draft.to_check(args.checked))
        theirs = max(kappa(chances[rest] >= threshold, gold[rest]) for threshold in THRESHOLDS)
        rows.append([ours, middle - start, theirs, time.perf_counter() - middle])
        row(name, *rows[-1])
    row("**mean**", *np.mean(rows, axis=0).tolist())


if __name__ == "__main__":
    main()
