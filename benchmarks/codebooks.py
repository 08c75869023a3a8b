"""Coding to a user's codebook against logistic regression, and what corrections teach.

python benchmarks/codebooks.py DATA
"""

import numpy as np
from sets import FEEDBACK, SEVERAL, encoding_once, heading, labelled, parser, row
from sklearn.linear_model import LogisticRegression

import polytheme as pt
from polytheme.encoding.encoder import open_encoder
from polytheme.language.analysis import analyse
from polytheme.progress import silent

EXAMPLES, CORRECTIONS = 5, 100


def kappa(found: np.ndarray, gold: np.ndarray) -> float:
    """Pooled kappa, with each code matched to itself."""
    chance = found.sum(axis=0) @ gold.sum(axis=0) / len(gold)
    return float(2 * ((found & gold).sum() - chance) / (found.sum() + gold.sum() - 2 * chance))


def table_of(codes: list[list[str]]) -> tuple[list[str], np.ndarray]:
    """Return the codes' names, and a table of texts x codes."""
    names = sorted({code for listed in codes for code in listed})
    return names, np.array([[name in listed for name in names] for listed in codes])


def marks(result: pt.Result, names: list[str] | None = None) -> np.ndarray:
    """Return a result's table of texts x themes, or x the themes with these names."""
    table = result.memberships.toarray() >= 0.4
    return table if names is None else table[:, [*map(result.codeframe.place, names)]]


def regression(
    vectors: np.ndarray, listed: np.ndarray, gold: np.ndarray, test: np.ndarray
) -> float:
    """One classifier a code, at whichever threshold scores best on the test rows."""
    train = listed.any(axis=1)
    fits = (
        LogisticRegression(alpha=0.1, class_weight="balanced").fit(vectors[train], code[train])
        for code in listed.T
    )
    scores = np.array([fit.predict_proba(vectors[test])[:, 1] for fit in fits]).T
    return max(kappa(scores >= threshold, gold[test]) for threshold in np.arange(0.2, 0.8, 0.05))


def measure(texts: list[str], codes: list[list[str]]) -> list[float]:
    (names, gold), rng = table_of(codes), np.random.default_rng(0)
    listed = np.zeros_like(gold)
    for column, has_code in enumerate(gold.T):
        listed[rng.permutation(np.flatnonzero(has_code))[:EXAMPLES], column] = True
    examples = {texts[n] for n in np.flatnonzero(listed.any(axis=1))}
    test = np.array([text not in examples for text in texts])
    book = {name: [texts[n] for n in np.flatnonzero(listed[:, c])] for c, name in enumerate(names)}
    result = pt.find_themes(texts, codebook=book, only_codes=True)
    before, vectors = marks(result), analyse(texts, open_encoder(None), silent).text_vectors
    figures = [kappa(before[test], gold[test]), regression(vectors, listed, gold, test)]

    wrong = rng.permutation(np.flatnonzero(test & (before != gold).any(axis=1)))[:CORRECTIONS]
    corrections = {texts[n]: codes[n] for n in wrong}
    after = marks(result.model.correct(corrections).assign(texts))
    test &= [text not in corrections for text in texts]
    return [*figures, kappa(after[test], gold[test]) - kappa(before[test], gold[test])]


def main() -> None:
    data = parser(__doc__).parse_args().data
    heading("set", "Polytheme", "regression", "gain from corrections")
    for group, names in {"feedback": FEEDBACK, "several themes a text": SEVERAL}.items():
        rows = []
        for name in names:
            with encoding_once():
                rows.append(measure(*labelled(data, name)))
            row(name, *rows[-1])
        row(f"**mean, {group}**", *np.mean(rows, axis=0).tolist())


if __name__ == "__main__":
    main()
