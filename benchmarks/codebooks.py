"""Coding to a user's codebook against logistic regression, and what corrections teach.

python benchmarks/codebooks.py DATA
"""

import numpy as np
from sets import SEVERAL, encoding_once, heading, labelled, parser, row
from sklearn.linear_model import LogisticRegression

import polytheme as pt
from polytheme.encoding.encoder import open_encoder
from polytheme.language.analysis import analyse
from polytheme.progress import silent

EXAMPLES, CORRECTIONS, SEEDS = 5, 100, 3


def kappa(found: np.ndarray, gold: np.ndarray) -> float:
    """Pooled kappa, with each code matched to itself."""
    chance = found.sum(axis=0) @ gold.sum(axis=0) / len(gold)
    return float(2 * ((found & gold).sum() - chance) / (found.sum() + gold.sum() - 2 * chance))


def regression(
    vectors: np.ndarray, listed: np.ndarray, gold: np.ndarray, test: np.ndarray
) -> float:
    """One classifier a code, at whichever threshold scores best on the test rows."""
    train = listed.any(axis=1)
    fits = (
        LogisticRegression(C=10, class_weight="balanced").fit(vectors[train], own[train])
        for own in listed.T
    )
    scores = np.array([fit.predict_proba(vectors[test])[:, 1] for fit in fits]).T
    return max(kappa(scores >= threshold, gold[test]) for threshold in np.arange(0.2, 0.8, 0.05))


def measure(texts: list[str], codes: list[list[str]], seed: int) -> list[float]:
    names, rng = sorted({code for own in codes for code in own}), np.random.default_rng(seed)
    gold = np.array([[name in own for name in names] for own in codes])
    listed = np.zeros_like(gold)
    for column, own in enumerate(gold.T):
        listed[rng.permutation(np.flatnonzero(own))[:EXAMPLES], column] = True
    examples = {texts[n] for n in np.flatnonzero(listed.any(axis=1))}
    test = np.array([text not in examples for text in texts])
    vectors = analyse(texts, open_encoder(None), silent).text_vectors

    def marks(result: pt.Result) -> np.ndarray:
        return result.memberships.toarray()[:, : len(names)] >= 0.4

    figures, results = [], []
    for given in (listed, gold & listed.any(axis=1, keepdims=True)):
        book = {
            n: [texts[i] for i in np.flatnonzero(own)]
            for n, own in zip(names, given.T, strict=True)
        }
        results.append(pt.find_themes(texts, codebook=book))
        figures += [
            kappa(marks(results[-1])[test], gold[test]),
            regression(vectors, given, gold, test),
        ]
    before = marks(results[0])
    wrong = rng.permutation(np.flatnonzero(test & (before != gold).any(axis=1)))[:CORRECTIONS]
    corrections = {texts[n]: (1 + np.flatnonzero(gold[n])).tolist() for n in wrong}
    after = marks(results[0].model.correct(corrections).assign(texts))
    test &= [text not in corrections for text in texts]
    return [*figures, kappa(after[test], gold[test]) - kappa(before[test], gold[test])]


def main() -> None:
    data = parser(__doc__).parse_args().data
    heading(
        "set",
        "Polytheme",
        "regression",
        "Polytheme, all codes",
        "regression, all codes",
        "gain from corrections",
    )
    rows = []
    for name in SEVERAL:
        with encoding_once():
            runs = [measure(*labelled(data, name), seed) for seed in range(SEEDS)]
        rows.append(np.mean(runs, axis=0))
        row(name, *rows[-1].tolist())
    row("**mean**", *np.mean(rows, axis=0).tolist())


if __name__ == "__main__":
    main()
