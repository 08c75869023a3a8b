"""The similarity of all pairs of documents, by their concepts or by the tf-idf baseline."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array

from polytheme.arrays import Floats, Ints, runs
from polytheme.concepts.counting import Concepts, inner_phrases
from polytheme.concepts.formulas import Uses, length, normalised, prominence, rarity, uses


def all_pairs(documents: Sequence[Concepts], measure: str) -> Floats:
    """Return documents x documents similarities.

    `measure` is "concepts" (tf and ctf, with df), "tf" or "ctf" alone, or "tfidf".
    """
    names = sorted({concept for document in documents for concept in document})
    place = {concept: n for n, concept in enumerate(names)}
    columns = np.array([place[concept] for document in documents for concept in document], np.int64)
    firsts = np.cumsum([0, *map(len, documents)])
    each = [uses(document) for document in documents]
    used = Uses(*map(np.concatenate, zip(*each, strict=True)))
    lengths = np.array([length(concept) for concept in names], np.int64)
    df = np.bincount(columns, minlength=len(names))
    idf = rarity(df, len(documents))[columns]
    if measure == "tfidf":
        weights = used.tf * idf * (lengths[columns] == 1)
        table = csr_array((weights, columns, firsts), (len(documents), len(names)))
        table = diags_array(np.maximum((table * table).sum(axis=1), 1e-9) ** -0.5) @ table
        return np.asarray((table @ table.T).toarray())
    if measure == "concepts":
        weights = used.strength * idf
    else:
        weights = np.concatenate(
            [normalised(getattr(document_uses, measure)) for document_uses in each]
        )
    matching = _matching(place)
    owners = np.repeat(np.arange(len(documents)), np.diff(firsts))
    postings, starts = np.argsort(columns, kind="stable"), np.cumsum(df) - df
    similarity = np.zeros((len(documents), len(documents)))
    for row, totals in enumerate(similarity):
        pairs = matching[columns[firsts[row] : firsts[row + 1]]].tocoo()
        mine: Ints = np.repeat(firsts[row] + pairs.row, df[pairs.col])
        theirs = postings[runs(starts[pairs.col], df[pairs.col])]
        longer = np.maximum(lengths[columns[mine]], lengths[columns[theirs]])
        scores = prominence(longer, used.span[mine], used.span[theirs])
        totals += np.bincount(owners[theirs], scores * weights[mine] * weights[theirs], len(totals))
    return similarity


def _matching(place: dict[str, int]) -> csr_array:
    """Mark the pairs of concepts that are the same, or of which one contains the other."""
    cells = [(n, n) for n in place.values()]
    for concept, n in place.items():
        for inner in (place[phrase] for phrase in inner_phrases(concept) if phrase in place):
            cells += [(n, inner), (inner, n)]
    places = tuple(np.array(cells, np.int64).reshape(-1, 2).T)
    return csr_array((np.ones(len(cells), bool), places), (len(place), len(place)))
